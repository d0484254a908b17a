import type { ComparisonRecord, Flip, SideResult } from '../formats/comparison-record.js';
import { isForeign } from '../formats/imported.js';
import { isNumeric, measureOf } from '../formats/measure.js';
import { VERDICTS } from '../formats/run-record.js';
import {
  type ColumnOf,
  EXTRA,
  FIGURE,
  intervalColumns,
  linked,
  openResult,
  openRun,
  rateColumns,
  runsOf,
  tableOf,
  verdictTag,
} from './cells.js';
import {
  changeFormat,
  changeRange,
  confidence,
  faultExamples,
  marginSentence,
  points,
  pValue,
  signed,
  toleranceOf,
} from './comparison-wording.js';
import { count, decimal, optionWords, percent, shorten, span, wordValue } from './format-value.js';
import { amount, directionOf, figureName, formatOf } from './measure-wording.js';
import type { Cell, Charts, Section } from './result-view.js';
import { seedName } from './seed-wording.js';
import { statusOf, type Tone, verdictTone } from './status.js';
import { allowLine } from './symptom-wording.js';

const FIRST_FLIPS = 10;

export function faults(comparison: ComparisonRecord): Section {
  const { title, examples } = faultExamples(comparison);
  const allowed = examples.flatMap(({ allow }) => allow ?? []);
  return {
    title,
    weight: 'main',
    ...(allowed.length > 0 && {
      note: 'If a symptom is by design, add its line to the adapter:',
      code: allowLine(allowed),
    }),
    table: tableOf(examples, [
      [allowed.length > 0 ? 'Kind' : 'Verdict', ({ kind }) => verdictTag(kind)],
      ['Seed', ({ seed }) => seedName(seed)],
      ['Tick', ({ tick }) => (tick === undefined ? '' : `tick ${tick}`)],
      [
        'Reason',
        ({ reason, site }) =>
          site
            ? [shorten(reason, 300), { kind: 'aside', text: `at ${site}` }]
            : shorten(reason, 300),
      ],
      [
        '',
        ({ run, allow }) => openRun(comparison.b, run, allow === undefined ? undefined : 'show'),
      ],
    ]),
  };
}

export function sides(comparison: ComparisonRecord): Section {
  const { id, a, b, played, difference, method, verdict, tests, p, regressions } = comparison;
  const row = (name: string, side: SideResult, other: SideResult) => {
    const others: Record<string, unknown> = { ...other.limits, ...other.options };
    const own = Object.entries({ ...side.limits, ...side.options }).filter(
      ([key, value]) => wordValue(value) !== wordValue(others[key]),
    );
    return { ...side, name, own: optionWords(Object.fromEntries(own)) };
  };
  const stoppedEarly =
    !comparison.measured &&
    method === 'sequential' &&
    !regressions?.length &&
    ['better', 'worse'].includes(verdict);
  const notes = [
    stoppedEarly &&
      `An early stop tends to inflate the gap (${points(difference ?? 0)}). Quote the interval.`,
    tests > 1 && p !== undefined && "The interval is unadjusted: Holm's p decides.",
  ];
  return {
    title: 'Succeeded',
    weight: 'main',
    note: notes.filter(Boolean).join(' '),
    link: played > 0 ? { ...runsOf(id), label: 'The runs that it played' } : undefined,
    table: tableOf(
      [row('A', a, b), row('B', b, a)],
      [
        ['Side', ({ name }) => name],
        ...rateColumns(),
        ...intervalColumns(EXTRA),
        [
          'Plays',
          ({ label, planId, own }) => [
            linked(label, planId === undefined ? undefined : { page: 'plan', id: planId }),
            own,
          ],
        ],
      ],
    ),
  };
}

export function scenarios(comparisons: ComparisonRecord[]): Section {
  const measure = measureOf(comparisons[0] as ComparisonRecord);
  const rate = (name: 'a' | 'b'): ColumnOf<ComparisonRecord> => [
    name.toUpperCase(),
    ({ [name]: side, measured }) => {
      const value = measured ? measured[name].mean : side.rate;
      return value === null ? '' : formatOf(measure)(value);
    },
    FIGURE,
  ];
  return {
    title:
      measure.kind === 'rate'
        ? 'Each scenario'
        : `Each scenario, by the ${figureName(measure)}: ${directionOf(measure)}`,
    weight: 'main',
    table: tableOf(comparisons, [
      ['Scenario', ({ scenario }) => scenario],
      ['Verdict', (it) => ({ kind: 'tag', ...statusOf(it) })],
      [isNumeric(measure) ? 'Change' : 'Change in points', changeRange, FIGURE],
      rate('a'),
      rate('b'),
      ['Pairs', ({ pairs }) => String(pairs), FIGURE],
      ['In full', ({ id }) => openResult('comparison', id)],
    ]),
  };
}

export function trace(comparison: ComparisonRecord, charts: Charts): Section | undefined {
  const { method, alpha, pairs, interval } = comparison;
  const measure = measureOf(comparison);
  const difference = `B's ${figureName(measure)} minus A's`;
  const looks = charts.trace ?? comparison.trace;
  if (looks.length < 2 || !interval) return undefined;
  const why =
    method === 'sequential'
      ? 'It holds at every look, so the test may stop as soon as it knows.'
      : 'This one holds at every look, so it is wider than that of the test, which looks once.';
  const label = `${difference}: ${changeRange(comparison)}${changeFormat(measure)[1]} after ${count(pairs, 'pair')}`;
  return {
    title: 'The interval as the pairs came in',
    weight: 'extra',
    note: `The ${confidence(alpha)} interval of ${difference}. ${why} ${marginSentence(comparison)}`,
    trace: { points: looks, margin: toleranceOf(comparison), label, measure },
  };
}

export function flips(comparison: ComparisonRecord, did: 'fixed' | 'broke'): Section {
  const total = did === 'fixed' ? comparison.wins : comparison.losses;
  const playable = !isForeign(comparison.a) && !isForeign(comparison.b);
  const measure = measureOf(comparison);
  const side = ({ id, verdict, value }: Flip['a']) => {
    const link = { page: 'run', id };
    if (value === undefined || measure.kind === 'verdict') return verdictTag(verdict, link);
    if (value === null) return linked(`no value (${verdict})`, link);
    return linked(isNumeric(measure) ? amount(value) : value ? measure.name : 'none', link);
  };
  const why = ({ a, b }: Flip): Cell =>
    playable
      ? {
          kind: 'command',
          words: ['diff', a.id, b.id],
          link: { page: 'diff', query: { a: a.id, b: b.id }, label: 'Side by side' },
        }
      : `${a.id} ${b.id}`;
  const table = tableOf(comparison[did], [
    ['Seed', ({ seed }) => String(seed), FIGURE],
    ['A → B', ({ a, b }) => [side(a), '→', side(b)]],
    ['', why],
  ]);
  return {
    title: isNumeric(measure)
      ? `Seeds on which B did ${did === 'fixed' ? 'better' : 'worse'}: ${total}`
      : `Seeds that B ${did}: ${total}`,
    table: { ...table, first: FIRST_FLIPS, more: total - table.rows.length },
  };
}

interface Shared {
  label: Cell;
  tone: Tone;
  runs(side: SideResult): number | undefined;
}

function shares({ a, b }: ComparisonRecord, head: string, rows: Shared[]) {
  const share = ({ runs }: Shared, side: SideResult) => (runs(side) ?? 0) / side.finished;
  const columns = (name: string, side: SideResult): ColumnOf<Shared>[] => [
    [name, (row) => percent(share(row, side)), FIGURE],
    ['', (row) => ({ kind: 'bar', share: share(row, side), tone: row.tone }), EXTRA],
  ];
  return tableOf(rows, [
    [head, ({ label }) => label],
    ...columns('A', a),
    ...columns('B', b),
    ['Points', (row) => points(share(row, b) - share(row, a)), FIGURE],
  ]);
}

export function verdicts(comparison: ComparisonRecord): Section {
  const { a, b } = comparison;
  const rows = VERDICTS.filter((name) => a.verdicts[name] || b.verdicts[name]).map(
    (name): Shared => ({
      label: verdictTag(name),
      tone: verdictTone(name),
      runs: (side) => side.verdicts[name],
    }),
  );
  return { title: 'Verdicts', table: shares(comparison, 'Verdict', rows) };
}

export function milestones(comparison: ComparisonRecord): Section {
  const names = new Set([...comparison.b.funnel, ...comparison.a.funnel].map(({ name }) => name));
  const rows = [...names].map(
    (label): Shared => ({
      label,
      tone: 'plain',
      runs: ({ funnel }) => funnel.find(({ name }) => name === label)?.reached,
    }),
  );
  return { title: 'Milestones reached', table: shares(comparison, 'Milestone', rows) };
}

export function metrics(comparison: ComparisonRecord): Section {
  const { length, method, state, alpha, untestable } = comparison;
  const { kind, name: judged } = measureOf(comparison);
  // The verdict has its own, stricter test of the measure.
  const all = Math.min(comparison.a.finished, comparison.b.finished);
  const unit = method === 'unpaired' ? 'runs' : 'pairs';
  // A run whose metric ended as NaN is in no mean, which would otherwise look unchanged.
  const labelOf = (name: string, valued: number) =>
    valued < all ? `${name}, in the ${valued} of ${all} ${unit} that have it` : name;
  const rows = Object.entries(comparison.metrics).flatMap(([name, change]) =>
    kind === 'metric' && name === judged ? [] : { name: labelOf(name, change.count), ...change },
  );
  const lengthName = method === 'unpaired' ? 'ticks, of successes' : 'ticks, where both succeeded';
  if (length && kind !== 'ticks') rows.push({ name: lengthName, ...length });
  const differBySeed = untestable !== 'seed_ignored';
  const tested = method !== 'sequential' && state === 'completed' && differBySeed;
  return {
    title: 'Metrics: the mean at the end of a run',
    note: tested
      ? "Each p is after Holm's correction. The intervals are unadjusted."
      : `Descriptive only: a test of metrics needs ${differBySeed ? 'a finished --fixed comparison' : 'runs that differ by seed'}.`,
    table: tableOf(rows, [
      ['Metric', ({ name }) => name],
      ['A', ({ a }) => decimal(a), FIGURE],
      ['B', ({ b }) => decimal(b), FIGURE],
      ['Change', ({ difference }) => signed(difference), FIGURE],
      [
        `${confidence(alpha)} interval`,
        ({ interval }) => (interval ? span(interval, signed) : ''),
        FIGURE,
      ],
      ['p', ({ p }) => (p === null ? '' : pValue(p)), FIGURE],
    ]),
  };
}
