import normalQuantile from '@stdlib/stats-base-dists-normal-quantile';

export type Interval = [low: number, high: number];

export const DEFAULT_ALPHA = 0.05;

export function twoSidedZ(alpha: number): number {
  return normalQuantile(1 - alpha / 2, 0, 1);
}

/** Gives the Wilson score interval for a rate. `runs` must be 1 or more. */
export function wilson(successes: number, runs: number, alpha = DEFAULT_ALPHA): Interval {
  const z = twoSidedZ(alpha);
  const centre = (successes + (z * z) / 2) / (runs + z * z);
  const half =
    (z * Math.sqrt((successes * (runs - successes)) / runs + (z * z) / 4)) / (runs + z * z);
  // At the ends the bound is exact, and rounding would put it a hair inside the rate.
  return [successes === 0 ? 0 : centre - half, successes === runs ? 1 : centre + half];
}
