// These tests compare two rates, for a number of runs that was chosen beforehand.
import gammaln from '@stdlib/math-base-special-gammaln';
import binomialCdf from '@stdlib/stats-base-dists-binomial-cdf';
import { type Decision, invertTest, type PairCounts, pairsIn, type Thresholds } from './pairs.js';
import { type Interval, twoSidedZ, wilson } from './wilson.js';

export interface FixedResult {
  difference: number;
  p: number;
  interval: Interval;
}

/** The exact tests are cautious, so an interval may just miss 0 while `p` does not decide. */
export function decideFixed(
  { difference, p, interval }: FixedResult,
  { alpha, margin }: Thresholds,
): Decision | undefined {
  if (p <= alpha) return difference > 0 ? 'better' : 'worse';
  return interval[0] > -margin && interval[1] < margin ? 'equivalent' : undefined;
}

/** Applies the exact McNemar test, with Tango's score interval. It needs a pair or more. */
export function testPaired(counts: PairCounts, alpha: number): FixedResult {
  const { wins, losses } = counts;
  const z = twoSidedZ(alpha);
  const root = (value: number) => Math.sqrt(Math.max(0, value));
  const interval = invertTest(counts, (side, m) => {
    const [w, l, n] = [side.wins, side.losses, pairsIn(side)];
    const b = (2 * n - w + l) * m - w - l;
    const q = (root(b * b + 8 * n * l * m * (1 - m)) - b) / (4 * n);
    return w - l - n * m > z * root(n * (2 * q + m * (1 - m)));
  });
  const tail = wins + losses === 0 ? 1 : binomialCdf(Math.min(wins, losses), wins + losses, 0.5);
  return { difference: (wins - losses) / pairsIn(counts), p: Math.min(1, 2 * tail), interval };
}

export interface Rate {
  successes: number;
  finished: number;
}

/** Applies Fisher's exact test, with Newcombe's hybrid score interval. Each side needs a run or more. */
export function testUnpaired(a: Rate, b: Rate, alpha: number): FixedResult {
  const [rateA, rateB] = [a.successes / a.finished, b.successes / b.finished];
  const [lowA, highA] = wilson(a.successes, a.finished, alpha);
  const [lowB, highB] = wilson(b.successes, b.finished, alpha);
  const difference = rateB - rateA;
  return {
    difference,
    p: fisher(a, b),
    interval: [
      difference - Math.hypot(rateB - lowB, highA - rateA),
      difference + Math.hypot(highB - rateB, rateA - lowA),
    ],
  };
}

const logChoose = (n: number, k: number) => gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1);

function fisher(a: Rate, b: Rate): number {
  const both = a.successes + b.successes;
  const all = logChoose(a.finished + b.finished, both);
  const logChance = (k: number) => logChoose(a.finished, k) + logChoose(b.finished, both - k) - all;
  const seen = logChance(a.successes) + 1e-7;
  let p = 0;
  for (let k = Math.max(0, both - b.finished); k <= Math.min(a.finished, both); k++) {
    const log = logChance(k);
    if (log <= seen) p += Math.exp(log);
  }
  return Math.min(1, p);
}

/** Applies Holm's correction for several tests, and keeps their order. */
export function holm(values: number[]): number[] {
  const adjusted = [...values];
  let highest = 0;
  for (const [rank, [index, p]] of [...values.entries()].sort((x, y) => x[1] - y[1]).entries()) {
    highest = Math.max(highest, Math.min(1, (values.length - rank) * p));
    adjusted[index] = highest;
  }
  return adjusted;
}
