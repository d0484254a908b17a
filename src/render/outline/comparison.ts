import type {
  ComparisonRecord,
  Flip,
  MetricChange,
  SideResult,
} from '../../formats/comparison-record.js';
import { isForeign } from '../../formats/imported.js';
import { VERDICTS } from '../../formats/run-record.js';
import {
  confidence,
  faultExamples,
  faultsOfB,
  leadSentence,
  methodSentence,
  optionsOf,
  outcomePhrase,
  points,
  pValue,
  rateSentence,
  runsPhrase,
  signed,
} from '../../views/comparison-wording.js';
import { count, decimal, percent, span } from '../../views/format-value.js';
import { seedRange } from '../../views/seed-wording.js';
import type { Commands } from '../text.js';
import {
  cautionsOf,
  code,
  factsOf,
  type OutlineCell,
  type ReportOutline,
  rateEntries,
  type Section,
  verdictTag,
  withContent,
} from './outline.js';

const TONES = { better: 'good', worse: 'bad', equivalent: 'plain', inconclusive: 'warn' } as const;
const SHOWN_FLIPS = 20;

export function outlineComparison(comparison: ComparisonRecord, command: Commands): ReportOutline {
  const { a, b, verdict, difference, interval, margin, pairs, method, trace } = comparison;
  const level = confidence(comparison.alpha);
  const band = `The band is the margin: within ${decimal(margin * 100)} points is equivalent.`;
  const early =
    method === 'sequential' && pairs < comparison.total
      ? ' An early stop tends to overstate the dot, so read the interval.'
      : '';
  const caption = `B's success rate minus A's, in points, and its ${level} interval. ${band}${early}`;
  return {
    title: `${comparison.game} ${comparison.scenario}`,
    status: {
      text: outcomePhrase(comparison),
      tone: faultsOfB(comparison) > 0 ? 'bad' : TONES[verdict],
    },
    lead: `${leadSentence(comparison)} ${rateSentence(comparison)}`.trim(),
    cautions: cautionsOf(comparison, `${pairs} of ${count(comparison.total, 'pair')} counted`),
    gauge:
      difference === null || interval === null || method === 'identical'
        ? undefined
        : { value: difference, interval, margin, caption },
    sections: withContent([
      faults(comparison, command),
      sides(comparison),
      {
        title: 'The interval as the pairs came in',
        note: 'It holds at every look, so the test may stop as soon as it knows.',
        trace: trace.length > 1 ? { points: trace, margin } : undefined,
      },
      flips('broke', comparison.broke, comparison.losses, comparison, command),
      flips('fixed', comparison.fixed, comparison.wins, comparison, command),
      shares(
        'Verdicts',
        'Verdict',
        comparison,
        VERDICTS,
        verdictTag,
        (side, name) => side.verdicts[name],
      ),
      shares(
        'Milestones reached',
        'Milestone',
        comparison,
        [...new Set([...b.funnel, ...a.funnel].map(({ name }) => name))],
        String,
        (side, name) => side.funnel.find((step) => step.name === name)?.reached,
      ),
      metrics(comparison),
    ]),
    facts: factsOf('Comparison', comparison, {
      Method: methodSentence(comparison),
      Seeds: a.planId === undefined && pairs > 0 && seedRange(comparison, pairs),
      Runs: runsPhrase(comparison),
      'Shared options': optionsOf(b, a, true),
    }),
  };
}

function faults(comparison: ComparisonRecord, command: Commands): Section {
  const { title, examples } = faultExamples(comparison);
  const rows = examples.map(({ kind, seed, reason, run }) => [
    verdictTag(kind),
    String(seed),
    reason,
    code(command(isForeign(comparison.b) ? 'show' : 'replay', run)),
  ]);
  const head = ['Verdict', 'Seed', 'Reason', 'To see why'];
  return { title, open: true, table: { head, right: [1], rows } };
}

function sides({ a, b }: ComparisonRecord): Section {
  const row = (name: string, side: SideResult, other: SideResult): OutlineCell[] => [
    `${name}: ${[side.label, optionsOf(side, other, false)].filter(Boolean).join(', ')}`,
    `${side.successes} of ${side.finished}`,
    ...rateEntries(side),
  ];
  const head = ['Side', 'Succeeded', 'Rate', '95% interval', ''];
  const rows = [row('A', a, b), row('B', b, a)];
  return { title: 'Both sides', open: true, table: { head, right: [1, 2, 3], rows } };
}

function flips(
  did: string,
  all: Flip[],
  total: number,
  sides: ComparisonRecord,
  command: Commands,
): Section {
  // Imported runs have no build to play on.
  const playable = sides.a.build && sides.b.build;
  const rows = all
    .slice(0, SHOWN_FLIPS)
    .map(({ seed, a, b }) => [
      String(seed),
      verdictTag(a.verdict),
      verdictTag(b.verdict),
      code(playable ? command('diff', a.id, b.id) : command('show', b.id)),
    ]);
  const head = ['Seed', 'A', 'B', 'To see why'];
  return {
    title: `${count(total, 'seed')} that B ${did}`,
    table: { head, right: [0], rows, more: total - rows.length },
  };
}

function shares<Name extends string>(
  title: string,
  column: string,
  { a, b }: ComparisonRecord,
  names: readonly Name[],
  label: (name: Name) => OutlineCell,
  runsOf: (side: SideResult, name: Name) => number | undefined,
): Section {
  const rows = names
    .filter((name) => [a, b].some((side) => side.finished > 0 && runsOf(side, name) !== undefined))
    .map((name): OutlineCell[] => {
      const [before = 0, after = 0] = [a, b].map(
        (side) => (runsOf(side, name) ?? 0) / Math.max(1, side.finished),
      );
      const both = [before, after].flatMap((share): OutlineCell[] => [
        percent(share),
        { kind: 'bar', share, tone: 'plain' },
      ]);
      return [label(name), ...both, points(after - before)];
    });
  return { title, table: { head: [column, 'A', '', 'B', '', 'Points'], right: [1, 3, 5], rows } };
}

function metrics({ metrics, length }: ComparisonRecord): Section {
  const changes: [string, MetricChange][] = Object.entries(metrics);
  if (length) changes.push(['(ticks in a success)', length]);
  const tested = changes.some(([, { p }]) => p !== null);
  const rows = changes.map(([name, { a, b, difference, interval, p }]) => [
    name,
    decimal(a),
    decimal(b),
    signed(difference),
    ...(tested ? [interval ? span(interval, signed) : '', p === null ? '' : pValue(p)] : []),
  ]);
  const head = ['Metric', 'A', 'B', 'Change', ...(tested ? ['Interval', 'p'] : [])];
  return {
    title: 'Metrics at the end of a run',
    note: tested
      ? 'Means. Each p is adjusted for the number of metrics, and the intervals are not.'
      : 'Means, not tested: for that, compare with --fixed.',
    table: { head, right: [1, 2, 3, 4, 5], rows },
  };
}
