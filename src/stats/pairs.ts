// A pair is one seed played on A and on B. Every difference is B minus A.
import type { Interval } from './wilson.js';

export interface PairCounts {
  /** Only B succeeded. */
  wins: number;
  /** Only A succeeded. */
  losses: number;
  ties: number;
}

export type Decision = 'better' | 'worse' | 'equivalent';

export interface Thresholds {
  /** This is the chance of a false `better` or `worse`. */
  alpha: number;
  /** A difference in rate smaller than this is `equivalent`. */
  margin: number;
}

export const pairsIn = ({ wins, losses, ties }: PairCounts) => wins + losses + ties;

export const mirror = ({ wins, losses, ties }: PairCounts) => ({
  wins: losses,
  losses: wins,
  ties,
});

/** Gives the differences that a test does not reject. `isAbove` says that the truth is surely above one. */
export function invertTest(
  counts: PairCounts,
  isAbove: (counts: PairCounts, difference: number) => boolean,
): Interval {
  const lowest = (side: PairCounts) => {
    if (side.losses === pairsIn(side)) return -1;
    let [low, high] = [-1, (side.wins - side.losses) / pairsIn(side)];
    for (let step = 0; step < 50; step++) {
      const middle = (low + high) / 2;
      if (isAbove(side, middle)) low = middle;
      else high = middle;
    }
    return low;
  };
  return [lowest(counts), -lowest(mirror(counts))];
}

/** Finds the least whole number from 1 to `most` at which `holds` turns true, if it does. */
export function leastWhere(holds: (amount: number) => boolean, most: number): number | undefined {
  let [low, high] = [0, 1];
  for (; !holds(high); high = Math.min(2 * high, most)) {
    if (high >= most) return undefined;
    low = high;
  }
  while (high - low > 1) {
    const middle = Math.floor((low + high) / 2);
    if (holds(middle)) high = middle;
    else low = middle;
  }
  return high;
}

/** Advice to play more pairs than this would be of no use. */
export const MAX_MORE_PAIRS = 1_000_000;

/** Gives the further pairs that a test needs if they fall as these did, or null if over a million. */
export function morePairsNeeded(
  counts: PairCounts,
  decide: (counts: PairCounts) => Decision | undefined,
): number | null {
  const pairs = pairsIn(counts);
  if (pairs === 0) return null;
  const decides = (more: number) => {
    const scaled = (count: number) => Math.round((count * (pairs + more)) / pairs);
    const [wins, losses] = [scaled(counts.wins), scaled(counts.losses)];
    return decide({ wins, losses, ties: Math.max(0, pairs + more - wins - losses) }) !== undefined;
  };
  return leastWhere(decides, MAX_MORE_PAIRS) ?? null;
}
