// A comparison's result in plain words. It has no Node built-ins, so pages can use it too.
import type { ComparisonRecord, Side } from '../store/comparison-record.js';
import { count, decimal, optionWords } from './spell.js';

/** A difference of two rates in percentage points, with its sign, which rounding never hides. */
export function points(difference: number): string {
  if (difference === 0) return '0.0';
  const size = Math.abs(difference * 100);
  return (difference > 0 ? '+' : '-') + size.toFixed(size < 0.05 ? 3 : 1);
}

export const pointsRange = ([low, high]: [number, number]) => `${points(low)} to ${points(high)}`;

export const confidence = (alpha: number) => `${Number((100 - alpha * 100).toFixed(4))}%`;

/** The verdict and the interval, as plain text. */
export function leadSentence(comparison: ComparisonRecord): string {
  const { verdict, method, state, interval, alpha, margin, pairs, a, b } = comparison;
  if (method === 'identical') {
    return 'A and B are identical: the same code with the same options, so nothing was played.';
  }
  if (comparison.difference === null) {
    return state === 'running' ? 'No result yet: it is still running.' : 'No pair has finished.';
  }
  const claim = {
    better: 'B is better than A',
    worse: 'B is worse than A',
    equivalent: `B is equivalent to A, within ${decimal(margin * 100)} points`,
    inconclusive: 'Inconclusive',
  }[verdict];
  const size =
    method === 'unpaired' ? `${a.finished} and ${count(b.finished, 'run')}` : count(pairs, 'pair');
  return `${claim}: the success rate changes by ${pointsRange(interval)} points (${confidence(alpha)} interval, ${size}).`;
}

/** How the result was reached, as plain text. */
export function methodSentence({ method, p, tests, alpha, ...rest }: ComparisonRecord): string {
  if (method === 'identical') return '';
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

export const pValue = (p: number) => (p < 0.0001 ? '<0.0001' : String(Number(p.toPrecision(2))));

function pClause(p: number | undefined): string {
  return p === undefined ? '' : `, p ${p < 0.0001 ? '< 0.0001' : `= ${pValue(p)}`}`;
}

export const signed = (value: number) => (value > 0 ? '+' : '') + decimal(value);

/** The options of `side` that the other shares, or those that it does not. */
export function optionsOf(side: Side, other: Side, shared: boolean): string {
  const fits = ([name, value]: [string, unknown]) =>
    (JSON.stringify(value) === JSON.stringify(other.options[name])) === shared;
  return optionWords(Object.fromEntries(Object.entries(side.options).filter(fits)));
}
