import type {
  ComparisonRecord,
  Flip,
  MetricChange,
  SideResult,
} from '../formats/comparison-record.js';
import { isForeign } from '../formats/imported.js';
import type { ComparisonSet } from '../jobs/compare/compare.js';
import {
  changeRange,
  confidence,
  faultExamples,
  faultsOfB,
  leadSentence,
  methodSentence,
  outcomePhrase,
  points,
  pValue,
  rateSentence,
  signed,
} from '../views/comparison-wording.js';
import {
  count,
  decimal,
  duration,
  optionWords,
  percent,
  shorten,
  span,
  wordValue,
} from '../views/format-value.js';
import { seedName } from '../views/seed-wording.js';
import { formatWarnings } from './plan-text.js';
import {
  bold,
  type Commands,
  dim,
  green,
  lines,
  paintVerdict,
  paragraphs,
  red,
  section,
  table,
} from './text.js';

const SHOWN_FLIPS = 10;

export function paintOutcome(comparison: ComparisonRecord): string {
  const { verdict } = comparison;
  if (faultsOfB(comparison) > 0) return red(outcomePhrase(comparison));
  return verdict === 'better' ? green(verdict) : verdict === 'worse' ? red(verdict) : verdict;
}

export function describeComparison(comparison: ComparisonRecord): string {
  const { id, game, scenario, seed, sample, method } = comparison;
  const first = sample === undefined ? `from seed ${seed}` : `on --sample ${sample}`;
  const seeds = method === 'unpaired' || method === 'identical' ? '' : `, ${first}`;
  return `Comparison ${id}: ${game} ${scenario}${seeds}`;
}

export function formatComparison(comparison: ComparisonRecord, command: Commands): string {
  const { method, state, pairs, total, a, b, wins, losses } = comparison;
  const warnings = formatWarnings(comparison);
  if (method === 'identical') {
    return paragraphs(
      lines(bold(leadSentence(comparison)), `A is ${a.label}, and B is ${b.label}.`),
      comparison.untestable
        ? 'To compare those, install and build the revision in a folder of its own, and give its adapter to --base-game.'
        : 'Edit the game, or choose another A: --base REV, --base-game FILE or base.OPTION=VALUE.',
      warnings,
    );
  }
  const counted = comparison.difference !== null;
  return paragraphs(
    lines(
      bold(leadSentence(comparison)),
      rateSentence(comparison),
      counted && methodSentence(comparison),
      counted &&
        state === 'interrupted' &&
        `Interrupted: the first ${pairs} of ${total} pairs are complete, and only they count.`,
      dim(describeComparison(comparison) + cost(comparison)),
    ),
    faults(comparison, command),
    counted && rates(comparison),
    flips('Seeds that B fixed', comparison.fixed, wins, comparison, command),
    flips('Seeds that B broke', comparison.broke, losses, comparison, command),
    shares('Verdicts', comparison, ({ verdicts }) => Object.entries(verdicts), paintVerdict),
    shares('Milestones reached', comparison, ({ funnel }) =>
      funnel.map(({ name, reached }) => [name, reached]),
    ),
    metrics(comparison),
    nextStep(comparison, command),
    warnings,
  );
}

export function formatComparisonSet({ comparisons }: ComparisonSet, command: Commands): string {
  const { tests, alpha, sample } = comparisons[0] as ComparisonRecord;
  const where = (verdict: string) =>
    comparisons.filter((it) => it.verdict === verdict).map(({ scenario }) => scenario);
  const claims = ['worse', 'better', 'equivalent', 'inconclusive']
    .filter((verdict) => where(verdict).length > 0)
    .map((verdict) => `${verdict} on ${where(verdict).join(', ')}`);
  const rate = (side: SideResult) => (side.rate === null ? '' : percent(side.rate));
  const rows = comparisons.map((it) => [
    it.scenario,
    it.method === 'identical' && !it.untestable ? 'identical' : paintOutcome(it),
    changeRange(it),
    rate(it.a),
    rate(it.b),
    it.pairs,
    command('show', it.id),
  ]);
  const uses = (method: string) => comparisons.find((it) => it.method === method);
  const sequential = uses('sequential');
  return paragraphs(
    lines(
      bold(`Against A, B is ${claims.join('; ')}.`),
      ...comparisons
        .filter((it) => it.untestable || faultsOfB(it) > 0)
        .map((it) => bold(`${it.scenario}: ${leadSentence(it)}`)),
      sequential &&
        `Paired by seed. Each of the ${count(tests, 'sequential test')} has alpha ${decimal(sequential.alpha)}, so the intervals hold together at ${confidence(sequential.alpha * tests)}.`,
      sample !== undefined && `The seeds are those of --sample ${sample}.`,
      uses('paired') &&
        `Paired by seed. The verdicts are after Holm's correction for ${count(tests, 'test')}, and the ${confidence(alpha)} intervals are unadjusted.`,
      comparisons.length < tests &&
        `Interrupted, with ${count(tests - comparisons.length, 'scenario')} not started.`,
    ),
    table(
      rows,
      ['scenario', 'verdict', 'change in points', 'A', 'B', 'pairs', 'in full'],
      [3, 4, 5],
    ),
    ...comparisons.map((it) => section(it.scenario, nextStep(it, command))),
  );
}

function cost({ played, reused, durationMs, asked }: ComparisonRecord): string {
  if (!asked || played + reused === 0) return '';
  return `, ${count(played, 'run')} played in ${duration(durationMs)}${reused > 0 ? `, ${reused} reused` : ''}`;
}

function faults(comparison: ComparisonRecord, command: Commands): string {
  const { title, examples } = faultExamples(comparison);
  const rows = examples.map(({ kind, seed, reason, run }) => [
    paintVerdict(kind),
    seedName(seed),
    shorten(reason, 70),
    command(isForeign(comparison.b) ? 'show' : 'replay', run),
  ]);
  return section(title, table(rows));
}

function rates(comparison: ComparisonRecord): string {
  const { a, b, difference, method, verdict, tests, p, regressions } = comparison;
  const row = (name: string, side: SideResult, other: SideResult) => {
    const others: Record<string, unknown> = { ...other.limits, ...other.options };
    const own = Object.entries({ ...side.limits, ...side.options }).filter(
      ([key, value]) => wordValue(value) !== wordValue(others[key]),
    );
    return [
      name,
      `${side.successes}/${side.finished}`,
      percent(side.rate ?? 0),
      `${side.label} ${optionWords(Object.fromEntries(own))}`,
    ];
  };
  const stoppedEarly =
    method === 'sequential' &&
    !regressions?.length &&
    (verdict === 'better' || verdict === 'worse');
  return section(
    'Succeeded',
    lines(
      table([row('A', a, b), row('B', b, a)], [], [1, 2]),
      stoppedEarly &&
        dim(
          `An early stop tends to inflate the gap (${points(difference ?? 0)}). Quote the interval.`,
        ),
      tests > 1 && p !== undefined && dim("The interval is unadjusted: Holm's p decides."),
    ),
  );
}

function flips(
  title: string,
  found: Flip[],
  total: number,
  { a, b }: ComparisonRecord,
  command: Commands,
): string {
  if (total === 0) return '';
  const rows = found
    .slice(0, SHOWN_FLIPS)
    .map((flip) => [
      flip.seed,
      `${paintVerdict(flip.a.verdict)} → ${paintVerdict(flip.b.verdict)}`,
      isForeign(a) || isForeign(b)
        ? `${flip.a.id} ${flip.b.id}`
        : command('diff', flip.a.id, flip.b.id),
    ]);
  return section(
    `${title}: ${total}`,
    lines(
      table(rows, [], [0]),
      total > rows.length && dim(`and ${total - rows.length} more, which --json lists`),
    ),
  );
}

/** Shows a count of each side as shares of its runs. */
function shares(
  title: string,
  { a, b }: ComparisonRecord,
  countsOf: (side: SideResult) => [string, number][],
  paint = (name: string) => name,
): string {
  const [inA, inB] = [new Map(countsOf(a)), new Map(countsOf(b))];
  if (a.finished === 0 || b.finished === 0) return '';
  const rows = [...new Set([...inA.keys(), ...inB.keys()])].map((name) => {
    const [before, after] = [(inA.get(name) ?? 0) / a.finished, (inB.get(name) ?? 0) / b.finished];
    return [paint(name), percent(before), percent(after), points(after - before)];
  });
  return section(title, table(rows, ['', 'A', 'B', 'points'], [1, 2, 3]));
}

function metrics(comparison: ComparisonRecord): string {
  const { metrics: byName, length, method, state, alpha, interval: ofRate } = comparison;
  const changes: [string, MetricChange][] = Object.entries(byName);
  const lengthName = method === 'unpaired' ? 'ticks, of successes' : 'ticks, where both succeeded';
  if (length) changes.push([lengthName, length]);
  if (changes.length === 0) return '';
  const tested = method !== 'sequential' && state === 'completed' && ofRate !== null;
  const rows = changes.map(([name, { a, b, difference, interval, p }]) => [
    name,
    decimal(a),
    decimal(b),
    signed(difference),
    ...(tested ? [interval ? span(interval, signed) : '', p === null ? '' : pValue(p)] : []),
  ]);
  const head = ['', 'A', 'B', 'change', ...(tested ? [`${confidence(alpha)} interval`, 'p'] : [])];
  return section(
    'Metrics: the mean at the end of a run',
    lines(
      table(rows, head, [1, 2, 3]),
      dim(
        tested
          ? "Each p is after Holm's correction. The intervals are unadjusted."
          : `Descriptive only: a test of metrics needs ${ofRate ? 'a finished --fixed comparison' : 'runs that differ by seed'}.`,
      ),
    ),
  );
}

function nextStep(comparison: ComparisonRecord, command: Commands): string {
  const { id, verdict, state, method, morePairs, pairs, asked } = comparison;
  if (verdict !== 'inconclusive' || state === 'running') return '';
  const again = (...words: string[]) => command('compare', ...commandWords(comparison, words));
  if (state === 'interrupted') return `Go on: ${command('plan', 'resume', id)}`;
  if (comparison.untestable === 'no_success') {
    return 'Compare on a scenario or options in which some runs succeed.';
  }
  if (comparison.untestable) return '';
  const caution = 'This does not mean that there is no difference.';
  if (method === 'unpaired') {
    return `${caution} Plans with more runs, best on the same seeds, can tell more.`;
  }
  if (morePairs === null) {
    return `${caution} If pairs keep falling this way, a million more would not decide. A wider --margin may.`;
  }
  const estimate = `${caution} If pairs keep falling this way, it takes about ${morePairs} more.`;
  if (!asked) return estimate;
  // The estimate is a middling case, and a sequential test spends no more than it needs.
  return lines(
    estimate,
    method === 'sequential'
      ? `Go on: ${command('plan', 'resume', id, `total=${pairs + 2 * morePairs}`)}`
      : `A fixed-size test allows one look, so use fresh seeds: ${again(`total=${pairs + 2 * morePairs}`)}`,
  );
}

/** Returns the words that repeat this comparison alone, with its share of alpha. */
function commandWords(comparison: ComparisonRecord, counts: string[]): string[] {
  const { asked, alpha, margin, method, tests, keep } = comparison;
  const words = (values: object = {}, prefix = '') =>
    Object.entries(values).map(([name, value]) => `${prefix}${name}=${wordValue(value)}`);
  const flag = (name: string, value: unknown, usual?: unknown) =>
    value === usual ? [] : [name, String(value)];
  return [
    ...(asked?.scenario === undefined ? [] : [asked.scenario]),
    ...(asked?.words ?? []),
    ...words({ ...asked?.limits, ...asked?.options }),
    ...words(asked?.baseOptions, 'base.'),
    ...counts,
    ...flag('--base', asked?.base),
    ...flag('--base-game', asked?.baseGame),
    ...flag('--alpha', method === 'paired' ? alpha / tests : alpha, 0.05),
    ...flag('--margin', margin, 0.05),
    ...flag('--keep', keep, 'failures'),
    ...(method === 'paired' ? ['--fixed'] : []),
  ];
}
