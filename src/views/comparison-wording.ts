import type { ComparisonRecord, Regression, SideResult } from '../formats/comparison-record.js';
import { isNumeric, type Measure, measureOf } from '../formats/measure.js';
import { isFault } from '../formats/run-record.js';
import { count, decimal, optionWords, shorten, span } from './format-value.js';
import { amount, directionOf, figureName } from './measure-wording.js';
import { seedName } from './seed-wording.js';
import { faultsOfB } from './status.js';

/** Formats a difference of two rates in percentage points. Rounding never hides its sign. */
export function points(difference: number): string {
  if (difference === 0) return '0.0';
  const size = Math.abs(difference * 100);
  return (difference > 0 ? '+' : '-') + size.toFixed(size < 0.05 ? 3 : 1);
}

export const confidence = (alpha: number) => `${Number((100 - alpha * 100).toFixed(4))}%`;

/** Gives the format of a change, and the unit that follows it. A share changes by points. */
export function changeFormat(measure: Measure): [format: (change: number) => string, unit: string] {
  return isNumeric(measure)
    ? [(change) => (change > 0 ? '+' : '') + amount(change), '']
    : [points, ' points'];
}

export function changeRange(comparison: ComparisonRecord): string {
  const { difference, interval } = comparison;
  const [format] = changeFormat(measureOf(comparison));
  return difference === null || interval === null ? '' : span(interval, format);
}

/** Gives the margin in the unit of the interval. */
export const toleranceOf = ({ margin, measured }: ComparisonRecord) =>
  measured?.tolerance ?? margin;

function marginPhrase({ margin, measured }: ComparisonRecord): string {
  const size = decimal(margin * 100);
  return measured?.tolerance === undefined
    ? `${size} points`
    : `${amount(measured.tolerance)} (${size}% of A's mean)`;
}

export const marginSentence = (comparison: ComparisonRecord) =>
  `The band is the margin: within ${marginPhrase(comparison)} is equivalent.`;

/** Names what some regressions are, as in "a fault" or "faults and symptoms". */
function regressionNoun(regressions: Regression[], plural = regressions.length > 1): string {
  const nouns = new Set(regressions.map(({ kind }) => (isFault(kind) ? 'fault' : 'symptom')));
  return [...nouns].map((noun) => (plural ? `${noun}s` : `a ${noun}`)).join(' and ');
}

export function leadSentence(comparison: ComparisonRecord): string {
  const { method, state, regressions = [] } = comparison;
  if (comparison.untestable === 'base_incomplete') {
    return "Inconclusive: A and B make one build, but A had to take some of today's files or packages, so a change in those was not compared.";
  }
  if (method === 'identical') {
    return 'A and B are identical: the same code with the same options, so nothing was played.';
  }
  if (comparison.difference === null && !comparison.untestable)
    return 'No verdict yet: no pair has finished.';
  const [first] = regressions;
  if (first) {
    const what = `${regressionNoun(regressions)} that A never showed,${regressions.length > 1 ? ' such as' : ''}`;
    const claim =
      comparison.verdict === 'worse' ? 'B is worse than A: it' : 'No verdict yet: so far, B';
    return `${claim} has ${what} ${describeFault(first)}.`;
  }
  if (state !== 'completed')
    return `No verdict yet: so far, ${rateClause(comparison)}. ${faultSentence(comparison)}`.trim();
  const claim = {
    better: 'B is better than A',
    worse: 'B is worse than A',
    equivalent: `B is equivalent to A, within ${marginPhrase(comparison)}`,
    inconclusive: 'Inconclusive',
  }[comparison.verdict];
  return `${claim}: ${rateClause(comparison)}. ${faultSentence(comparison)}`.trim();
}

export function describeFault({ kind, seed, reason }: Regression): string {
  return `${kind} on ${seedName(seed)}${reason && ` (${shorten(reason, 100)})`}`;
}

function rateClause(comparison: ComparisonRecord): string {
  const { untestable, method, alpha, pairs, a, b } = comparison;
  const size =
    method === 'unpaired' ? `${a.finished} and ${count(b.finished, 'run')}` : count(pairs, 'pair');
  if (untestable === 'no_success') {
    return `neither side ever succeeded, so the rates say nothing of the change (${size})`;
  }
  const measure = measureOf(comparison);
  if (untestable === 'no_value') {
    const why = measure.kind === 'finding' ? 'could be scanned for' : 'gave a value of';
    return `on one side or both, no run ${why} ${measure.name} (${size})`;
  }
  if (untestable === 'seed_ignored') {
    const who = a.interval ? 'B ignores' : b.interval ? 'A ignores' : 'both sides ignore';
    return `${who} the seed, so there is no ${isNumeric(measure) ? 'mean' : 'rate'} to test (${size})`;
  }
  const [format, unit] = changeFormat(measure);
  const subject = `the ${figureName(measure)}${measure.kind === 'rate' ? '' : `, where ${directionOf(measure)},`}`;
  if (!comparison.interval)
    return `${subject} changes by ${format(comparison.difference ?? 0)}${unit} (no interval, ${size})`;
  return `${subject} changes by ${changeRange(comparison)}${unit} (${confidence(alpha)} interval, ${size})`;
}

export function faultSentence(comparison: ComparisonRecord): string {
  const faults = faultsOfB(comparison);
  return faults > 0 ? `B had a fault in ${count(faults, 'run')}.` : '';
}

/** Returns the regressions, or else B's shortest run of each fault verdict. */
export function faultExamples({ regressions, b }: ComparisonRecord) {
  if (regressions?.length) {
    const noun = regressionNoun(regressions, true);
    return {
      title: `${noun[0]?.toUpperCase()}${noun.slice(1)} that A never showed`,
      examples: regressions,
    };
  }
  const examples = b.shortest
    .filter(({ verdict }) => isFault(verdict))
    .map(({ verdict: kind, seed, id: run }): Regression => {
      const group = b.reasons.find(({ shortest }) => shortest.id === run);
      return { kind, seed, run, reason: group?.reason ?? '' };
    });
  return { title: 'Faults in B', examples };
}

/** Gives the rates, which the lead leaves out where a regression is the headline. */
export function rateSentence(comparison: ComparisonRecord): string {
  if (!comparison.regressions?.length) return '';
  return `${faultSentence(comparison)} Apart from that, ${rateClause(comparison)}.`.trim();
}

export function methodSentence(comparison: ComparisonRecord): string {
  const { method, p, tests, alpha, wins, losses, pairs, untestable } = comparison;
  const measure = measureOf(comparison);
  const numeric = isNumeric(measure);
  if (method === 'identical' || untestable === 'seed_ignored') return '';
  if (method === 'unpaired') {
    return `Unpaired, since the plans share no seed: ${numeric ? "Welch's" : "Fisher's exact"} test${pClause(p)}.`;
  }
  const test =
    method === 'paired'
      ? `${numeric ? 'fixed-size test of the mean' : 'exact McNemar test'}${pClause(p)}${tests > 1 && p !== undefined ? " after Holm's correction" : ''}`
      : `sequential test${tests > 1 ? ` at alpha ${decimal(alpha)}` : ''}`;
  const share = pairs > 0 ? Math.round((100 * (wins + losses)) / pairs) : 0;
  const counts =
    measure.kind === 'rate'
      ? `Only one side succeeded on ${wins + losses} of ${count(pairs, 'seed')} (${share}%)`
      : `B did better on ${wins} of ${count(pairs, 'seed')}, and worse on ${losses}`;
  return `Paired by seed, ${test}. ${counts}.`;
}

export function runsPhrase({ played, reused }: ComparisonRecord): string {
  return `${played} played${reused > 0 ? `, ${reused} from the store` : ''}`;
}

export const pValue = (p: number) => (p < 0.0001 ? '<0.0001' : String(Number(p.toPrecision(2))));

function pClause(p: number | undefined): string {
  return p === undefined ? '' : `, p ${p < 0.0001 ? '< 0.0001' : `= ${pValue(p)}`}`;
}

export const signed = (value: number) => (value > 0 ? '+' : '') + decimal(value);

/** Formats either the options that `side` shares with `other`, or those that it does not. */
export function optionsOf(side: SideResult, other: SideResult, shared: boolean): string {
  const fits = ([name, value]: [string, unknown]) =>
    (JSON.stringify(value) === JSON.stringify(other.options[name])) === shared;
  return optionWords(Object.fromEntries(Object.entries(side.options).filter(fits)));
}
