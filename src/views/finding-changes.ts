// A comparison's section on the findings of both sides.
import type { ComparisonRecord, FindingChanges } from '../formats/comparison-record.js';
import type { MotionSettings } from '../game/config.js';
import { FINDING_KINDS } from '../motion/finding.js';
import { MOTION_NAMES, motionFlag } from '../motion/settings.js';
import { tableOf, tag } from './cells.js';
import { count, shorten } from './format-value.js';
import type { Section } from './result-view.js';
import { analyzeWords } from './run-commands.js';

export function findingChanges(comparison: ComparisonRecord): Section | undefined {
  const { findings, a, b } = comparison;
  if (!findings || a.finished + b.finished === 0) return undefined;
  const section = { title: 'Findings, A → B', weight: 'main' as const };
  if (findings.incomparable) return { ...section, note: whyIncomparable(comparison) };
  const sizes = `${a.finished} ${a.finished === b.finished ? 'on each side' : `in A and ${b.finished} in B`}`;
  const gaps = describeUnchecked(findings);
  if (findings.groups.length === 0) {
    const unseen = gaps.length > 0 ? ', as far as the scan could look' : '';
    return { ...section, note: [`None in any run (${sizes})${unseen}.`, ...gaps].join(' ') };
  }
  return {
    ...section,
    note: [`Runs counted: ${sizes}.`, ...gaps].join(' '),
    table: tableOf(findings.groups, [
      ['Kind', ({ kind }) => tag(kind, 'warn')],
      ['Task', ({ task }) => shorten(task ?? '(no task)', 60)],
      [
        'A → B',
        (group) => {
          const [inA, inB] = (['a', 'b'] as const).map((side) =>
            findings.unchecked[side][group.kind] ? 'at least ' : '',
          );
          return `${inA}${count(group.a, 'run')} → ${inB}${group.b}`;
        },
      ],
      [
        '',
        ({ examples }) => {
          const side = examples.b ? 'b' : 'a';
          const { id, tick } = examples[side] as { id: string; tick: number };
          const label = `Open ${side.toUpperCase()}'s run`;
          return {
            kind: 'command',
            words: analyzeWords(id, tick, comparison[side].scan?.changed ?? {}),
            link: { page: 'run', id, query: { tick }, label },
          };
        },
      ],
    ]),
  };
}

function whyIncomparable({ a, b }: ComparisonRecord): string {
  if (!a.scan || !b.scan)
    return `Not compared: only ${a.scan ? 'A' : 'B'} was scanned. Play both with --motion.`;
  const [inA, inB] = [a.scan.settings, b.scan.settings] as [MotionSettings, MotionSettings];
  const differences = MOTION_NAMES.filter((name) => inA[name] !== inB[name]).map(
    (name) => `${motionFlag(name)} ${inA[name]} in A, ${inB[name]} in B`,
  );
  return `Not compared: the sides were scanned with different thresholds (${differences.join('; ')}).`;
}

/** Kinds that were missed in the same numbers of runs share a sentence. */
function describeUnchecked({ unchecked: { a, b } }: FindingChanges): string[] {
  const kindsBy = new Map<string, string[]>();
  for (const kind of FINDING_KINDS.filter((it) => a[it] || b[it])) {
    const where = `${count(a[kind] ?? 0, 'run')} of A and ${b[kind] ?? 0} of B`;
    kindsBy.set(where, [...(kindsBy.get(where) ?? []), kind]);
  }
  return [...kindsBy].map(([where, kinds]) => `Not looked for in ${where}: ${kinds.join(', ')}.`);
}
