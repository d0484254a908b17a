// These tests compare two means. Each list needs a value or more.
import tCdf from '@stdlib/stats-base-dists-t-cdf';
import tQuantile from '@stdlib/stats-base-dists-t-quantile';
import { ExactSum } from './exact-sum.js';
import { DEFAULT_ALPHA, type Interval } from './wilson.js';

/** A figure is null where the data do not define it. */
export interface MeanTest {
  difference: number;
  t: number | null;
  df: number | null;
  p: number | null;
  interval: Interval | null;
}

export function mean(values: number[]): number {
  const sum = new ExactSum();
  for (const value of values) sum.add(value);
  return sum.value / values.length;
}

const isConstant = (values: number[]) => values.every((value) => value === values[0]);

function varianceOfMean(values: number[]): number {
  const centre = mean(values);
  return isConstant(values)
    ? 0
    : mean(values.map((value) => (value - centre) ** 2)) / (values.length - 1);
}

const untested = (difference: number): MeanTest => ({
  difference,
  t: null,
  df: null,
  p: null,
  interval: null,
});

function studentT(difference: number, error: number, df: number, alpha: number): MeanTest {
  const t = difference / error;
  const half = tQuantile(1 - alpha / 2, df) * error;
  return {
    difference,
    t,
    df,
    p: 2 * tCdf(-Math.abs(t), df),
    interval: [difference - half, difference + half],
  };
}

/** Gives Student's 95% interval for the mean of two or more values. */
export function meanInterval(centre: number, sd: number, count: number): Interval {
  const half = (tQuantile(1 - DEFAULT_ALPHA / 2, count - 1) * sd) / Math.sqrt(count);
  return [centre - half, centre + half];
}

export function pairedT(a: number[], b: number[], alpha: number): MeanTest {
  const differences = b.map((value, index) => value - (a[index] as number));
  const { length } = differences;
  const difference = mean(differences);
  if (length < 2) return untested(difference);
  // With no spread there is no t, and the sign test is left.
  if (isConstant(differences)) {
    return { ...untested(difference), p: difference === 0 ? 1 : Math.min(1, 2 * 0.5 ** length) };
  }
  return studentT(difference, Math.sqrt(varianceOfMean(differences)), length - 1, alpha);
}

export function welchT(a: number[], b: number[], alpha: number): MeanTest {
  const difference = mean(b) - mean(a);
  if (a.length < 2 || b.length < 2) return untested(difference);
  const [u, v] = [varianceOfMean(a), varianceOfMean(b)];
  if (u + v === 0) return untested(difference);
  const df = (u + v) ** 2 / (u ** 2 / (a.length - 1) + v ** 2 / (b.length - 1));
  return studentT(difference, Math.sqrt(u + v), df, alpha);
}
