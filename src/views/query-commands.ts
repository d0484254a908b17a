// These are the queries that explain a symptom, a fault, a finding or a difference.

import type { Fault } from '../formats/run-record.js';
import type { Symptom } from '../formats/symptom.js';
import type { AnalyzeResult } from '../jobs/analyze/types.js';
import type { DiffResult } from '../jobs/diff/diff.js';
import type { ReplayResult } from '../jobs/replay.js';
import type { Finding } from '../motion/finding.js';
import type { Divergence } from '../play/divergence.js';
import { stepsOf } from '../state/paths.js';
import type { Remark } from './result-view.js';

const MAX_FINDINGS = 5;

type Cause = Pick<Symptom, 'kind' | 'tick' | 'path' | 'approximate'>;
type Step = Required<Pick<Remark, 'text' | 'words'>>;

export function writesWords(target: string, path: string | undefined, to: number, from = to) {
  const ticks = from === to ? ['--tick', to] : ['--from', from, '--to', to];
  return ['query', target, ...(path ? ['--path', path] : []), ...ticks.map(String), '--writes'];
}

/** The earliest NaN is the nearest to the cause. */
export function nanSteps(target: string, symptoms: Cause[] = []): Step[] {
  const nan = symptoms.find(({ kind }) => kind === 'nan');
  if (!nan) return [];
  const words = writesWords(target, nan.path, nan.tick, nan.approximate ? 0 : nan.tick);
  return [{ text: 'Find what wrote the NaN', words }];
}

/** With no tick, a query is about the last, at which the invariant broke. */
export const invariantStep = (target: string): Step => ({
  text: 'Find what broke the invariant',
  words: ['query', target, '--writes'],
});

export function causeSteps(target: string, run: { fault?: Fault; symptoms?: Symptom[] }): Step[] {
  const broken = run.fault?.kind === 'invariant' ? [invariantStep(target)] : [];
  return [...broken, ...nanSteps(target, run.symptoms)];
}

/** Only a difference in the state has a path that a query can follow. */
function differenceSteps(
  target: string,
  { kind = 'state', tick, exact, lastGoodTick, differences = [] }: Partial<Divergence>,
  text = 'Find what wrote the first difference',
  flags: string[] = [],
): Step[] {
  const [first] = differences;
  if (kind !== 'state' || tick === undefined) return [];
  // Both sides have the parent of a path that only one has.
  const isShared = first?.kind === 'changed' || first?.kind === 'order';
  const path = isShared
    ? first.path
    : stepsOf(first?.path ?? '')
        .slice(0, -1)
        .join('.');
  const from = exact === false ? Math.min(tick, (lastGoodTick ?? -1) + 1) : tick;
  return [{ text, words: [...writesWords(target, path, tick, from), ...flags] }];
}

export function replaySteps({ run, replay, build }: ReplayResult): Step[] {
  if (build === run.build) return differenceSteps(run.id, replay);
  return differenceSteps(run.id, replay, "Find what writes it in today's code", ['--current']);
}

export function diffSteps(result: DiffResult): Step[] {
  const found = result.beyond ?? result;
  if (result.same) return [];
  return [
    ...differenceSteps(result.a.id, found, 'Find what wrote it in A'),
    ...differenceSteps(result.b.id, found, 'Find what wrote it in B'),
  ];
}

function agentStep(target: string, { kind, agents }: Finding, tick: number): Step {
  return {
    text: `Follow agent ${agents[0]} (${kind})`,
    words: ['query', target, '--agent', String(agents[0]), '--tick', String(tick), '--writes'],
  };
}

/** Gives a query for each kind of thing that an analysis found. */
export function analysisSteps(result: AnalyzeResult): Step[] {
  const { replay, recorded, tick, run, build } = result;
  const target = result.file ?? (run as string);
  const findings = result.findings.filter(
    ({ kind, agents }, index, all) =>
      all.findIndex((it) => it.kind === kind || it.agents[0] === agents[0]) === index,
  );
  const differences = replay.first?.differences ?? replay.differences;
  const steps = [
    ...causeSteps(target, { fault: recorded.fault, symptoms: result.symptoms }),
    ...(replay.result === 'fail' ? differenceSteps(target, { ...replay, differences }) : []),
    ...findings
      .slice(0, MAX_FINDINGS)
      .map((it) => agentStep(target, it, Math.min(tick, recorded.tick))),
  ];
  const flags = result.file === undefined && build !== recorded.build ? ['--current'] : [];
  return steps.map(({ text, words }) => ({ text, words: [...words, ...flags] }));
}
