import type { ComparisonRecord, Regression, SideResult } from '../formats/comparison-record.js';
import { isFault } from '../formats/run-record.js';
import { count, decimal, optionWords, shorten, span } from './format-value.js';
import { seedName } from './seed-wording.js';
import { faultsOfB } from './status.js';

/** Formats a difference of two rates in percentage points. Rounding never hides its sign. */
export function points(difference: number): string {
  if (difference === 0) return '0.0';
  const size = Math.abs(difference * 100);
  return (difference > 0 ? '+' : '-') + size.toFixed(size < 0.05 ? 3 : 1);
}

export const confidence = (alpha: number) => `${Number((100 - alpha * 100).toFixed(4))}%`;

export function changeRange({ difference, interval }: ComparisonRecord): string {
  return difference === null || interval === null ? '' : span(interval, points);
}

export const marginSentence = ({ margin }: ComparisonRecord) =>
  `The band is the margin: within ${decimal(margin * 100)} points is equivalent.`;

export function leadSentence(comparison: ComparisonRecord): string {
  const { method, state, regressions = [] } = comparison;
  if (comparison.untestable === 'base_incomplete') {
    return "Inconclusive: A and B make one build, but A had to take some of today's files or packages, so a change in those was not compared.";
  }
  if (method === 'identical') {
    return 'A and B are identical: the same code with the same options, so nothing was played.';
  }
  if (comparison.difference === null) return 'No verdict yet: no pair has finished.';
  const [first] = regressions;
  if (first) {
    const what =
      regressions.length > 1
        ? 'faults that A never showed, such as'
        : 'a fault that A never showed,';
    const claim =
      comparison.verdict === 'worse' ? 'B is worse than A: it' : 'No verdict yet: so far, B';
    return `${claim} has ${what} ${describeFault(first)}.`;
  }
  if (state !== 'completed')
    return `No verdict yet: so far, ${rateClause(comparison)}. ${faultSentence(comparison)}`.trim();
  const claim = {
    better: 'B is better than A',
    worse: 'B is worse than A',
    equivalent: `B is equivalent to A, within ${decimal(comparison.margin * 100)} points`,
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
  if (untestable === 'seed_ignored') {
    const who = a.interval ? 'B ignores' : b.interval ? 'A ignores' : 'both sides ignore';
    return `${who} the seed, so there is no rate to test (${size})`;
  }
  return `the success rate changes by ${changeRange(comparison)} points (${confidence(alpha)} interval, ${size})`;
}

export function faultSentence(comparison: ComparisonRecord): string {
  const faults = faultsOfB(comparison);
  return faults > 0 ? `B had a fault in ${count(faults, 'run')}.` : '';
}

/** Returns the new faults, or else B's shortest run of each fault verdict. */
export function faultExamples({ regressions, b }: ComparisonRecord) {
  if (regressions?.length) return { title: 'Faults that A never showed', examples: regressions };
  const examples = b.shortest
    .filter(({ verdict }) => isFault(verdict))
    .map(({ verdict: kind, seed, id: run }): Regression => {
      const group = b.reasons.find(({ shortest }) => shortest.id === run);
      return { kind, seed, run, reason: group?.reason ?? '' };
    });
  return { title: 'Faults in B', examples };
}

/** Gives the rates, which the lead leaves out where a new fault is the headline. */
export function rateSentence(comparison: ComparisonRecord): string {
  if (!comparison.regressions?.length) return '';
  return `${faultSentence(comparison)} Apart from that, ${rateClause(comparison)}.`;
}

export function methodSentence({ method, p, tests, alpha, ...rest }: ComparisonRecord): string {
  if (method === 'identical' || rest.untestable === 'seed_ignored') return '';
  if (method === 'unpaired') {
    return `Unpaired, since the plans share no seed: Fisher's exact test${pClause(p)}.`;
  }
  const differed = `The two sides differed on ${rest.wins + rest.losses} of ${count(rest.pairs, 'seed')}`;
  const share = rest.pairs > 0 ? Math.round((100 * (rest.wins + rest.losses)) / rest.pairs) : 0;
  const test =
    method === 'paired'
      ? `exact McNemar test${pClause(p)}${tests > 1 && p !== undefined ? " after Holm's correction" : ''}`
      : `sequential test${tests > 1 ? ` at alpha ${decimal(alpha)}` : ''}`;
  return `Paired by seed, ${test}. ${differed} (${share}%).`;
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
