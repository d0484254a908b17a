// This test may be read after every pair. It is a mixture of nine betting martingales, each of which
// stakes a fixed share on "the difference is above m". If it is not, their mean is unlikely ever to
// grow large (Ville's inequality).
import {
  type Decision,
  invertTest,
  leastWhere,
  mirror,
  type PairCounts,
  type Thresholds,
} from './pairs.js';
import type { Interval } from './wilson.js';

const STAKES = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9];

/** Gives the log of the martingales' mean. */
export function logEvidence({ wins, losses, ties }: PairCounts, above: number): number {
  const logs = STAKES.map(
    (stake) =>
      wins * Math.log(1 - stake + (2 * stake) / (1 + above)) +
      ties * Math.log(1 - stake + stake / (1 + above)) +
      losses * Math.log(1 - stake),
  );
  const largest = Math.max(...logs);
  const sum = logs.reduce((total, log) => total + Math.exp(log - largest), 0);
  return largest + Math.log(sum / STAKES.length);
}

const isAbove = (counts: PairCounts, difference: number, alpha: number) =>
  logEvidence(counts, difference) >= Math.log(2 / alpha);

/** The result is undefined while the test goes on. Pairs must be counted in seed order. */
export function decideSequential(
  counts: PairCounts,
  { alpha, margin }: Thresholds,
): Decision | undefined {
  if (isAbove(counts, 0, alpha)) return 'better';
  if (isAbove(mirror(counts), 0, alpha)) return 'worse';
  const inside = isAbove(counts, -margin, alpha) && isAbove(mirror(counts), -margin, alpha);
  return inside ? 'equivalent' : undefined;
}

/** The interval holds after every pair, and at the stop. */
export function sequentialInterval(counts: PairCounts, alpha: number): Interval {
  return invertTest(counts, (side, difference) => isAbove(side, difference, alpha));
}

const FURTHEST_LOOK = 10_000;

/** The test cannot stop before this many more pairs, however they fall. */
export function pairsSurelyNeeded(counts: PairCounts, { alpha, margin }: Thresholds): number {
  const winsToPass = (side: PairCounts, difference: number) =>
    leastWhere(
      (more) => isAbove({ ...side, wins: side.wins + more }, difference, alpha),
      FURTHEST_LOOK,
    ) ?? FURTHEST_LOOK;
  const sides = [counts, mirror(counts)];
  return Math.min(
    ...sides.map((side) => winsToPass(side, 0)),
    Math.max(...sides.map((side) => winsToPass(side, -margin))),
  );
}
