// This tests the mean of paired differences. If a change does nothing, each difference is as likely to
// have one sign as the other, whatever its size. Given the sizes, the sum S is then a sum of fair
// signs, and exp(λS − λ²V/2) is a supermartingale for every λ, where V is the sum of squares. That gives
// Hoeffding's bound for one look, and a normal mixture over λ gives a bound for every look at once.
import { type MeanTest, welchT } from './means.js';
import { type Decision, MAX_MORE_PAIRS } from './pairs.js';
import { leastPairs } from './rare-losses.js';
import { DEFAULT_ALPHA, type Interval } from './wilson.js';

/** With fewer pairs, the bound rules out no mean. */
const PAIRS_FOR_INTERVAL = 20;

/** These are squares of standard errors. One win to none reaches the first, and two the second. */
const LEAN = { early: 1, atLast: 2 };

/** `squares` is the sum of the squared distances from the mean. */
interface Moments {
  count: number;
  mean: number;
  squares: number;
}

function including({ count, mean, squares }: Moments, value: number): Moments {
  const step = value - mean;
  return {
    count: count + 1,
    mean: mean + step / (count + 1),
    squares: squares + (step * step * count) / (count + 1),
  };
}

const squaresAround = ({ count, mean, squares }: Moments, centre: number) =>
  squares + count * (mean - centre) ** 2;

/** Gathers differences, of which a positive one favours B. They must come in seed order. */
export class Differences {
  private readonly alpha: number;
  private readonly sequential: boolean;
  private readonly least: number;
  private readonly signs = { wins: 0, losses: 0, ties: 0 };
  /** All below is in this unit, so that the squares of huge or tiny values stay in range. */
  private unit = 0;
  private moments: Moments = { count: 0, mean: 0, squares: 0 };
  private lowest = 0;
  private highest = 0;
  /** The mixture's scale follows the sizes until a verdict is possible, and must then stay fixed. */
  private scale = 0;

  constructor(alpha: number, sequential: boolean) {
    this.alpha = alpha;
    this.sequential = sequential;
    this.least = leastPairs(alpha);
  }

  get count(): number {
    return this.moments.count;
  }

  add(difference: number): void {
    this.signs[difference > 0 ? 'wins' : difference < 0 ? 'losses' : 'ties']++;
    this.unit ||= Math.abs(difference);
    const value = difference && difference / this.unit;
    this.moments = including(this.moments, value);
    this.lowest = Math.min(this.lowest, value);
    this.highest = Math.max(this.highest, value);
    if (this.count <= this.least || this.scale === 0)
      this.scale = squaresAround(this.moments, 0) / 4;
  }

  /** Says which side the mean surely favours, if either. */
  direction(): 'better' | 'worse' | undefined {
    const { sum, squares } = this.lead();
    if (this.count < this.least || sum <= this.bound(squares)) return undefined;
    return this.moments.mean > 0 ? 'better' : 'worse';
  }

  /**
   * Says that the mean is surely within `tolerance` of zero, and that neither it nor the signs lean to
   * one side. Before the `last` look, a slighter lean is reason to go on.
   */
  isEquivalent(tolerance: number, last: boolean): boolean {
    const { signs, moments } = this;
    if (this.count < this.least) return false;
    const lean = Math.max(
      (signs.wins - signs.losses) ** 2 / (signs.wins + signs.losses),
      (moments.count * moments.mean) ** 2 / squaresAround(moments, 0),
    );
    if (lean >= (last ? LEAN.atLast : LEAN.early)) return false;
    // The interval takes a hundred steps to find, and its half-width is never less than this.
    if ((this.bound(moments.squares) / (moments.count + 1)) * this.unit > tolerance) return false;
    return this.interval()?.every((end) => Math.abs(end) <= tolerance) ?? false;
  }

  /** Gives the means that the test does not rule out. */
  interval(): Interval | null {
    if (this.count < PAIRS_FOR_INTERVAL) return null;
    const [low, high] = ([-1, 1] as const).map((end) => {
      const moments = this.withWorst(-end);
      let half = 0;
      for (let step = 0; step < 50; step++) {
        half = this.bound(squaresAround(moments, moments.mean + half)) / moments.count;
      }
      return (moments.mean + end * half) * this.unit;
    }) as Interval;
    return Number.isFinite(high - low) ? [low, high] : null;
  }

  /** This holds for one look only. */
  p(): number {
    const { sum, squares } = this.lead();
    return sum > 0 ? Math.min(1, 2 * Math.exp(-(sum ** 2) / (2 * squares))) : 1;
  }

  /** No verdict can come before this many more pairs. */
  pairsSurelyNeeded(): number {
    return Math.max(1, this.least - this.count);
  }

  /** Gives the further pairs that it needs if they fall as these did, or null if over a million. */
  morePairsNeeded(tolerance: number): number | null {
    const { count, moments } = this;
    const size = Math.abs(moments.mean);
    const half = this.bound(squaresAround(moments, 0)) / count;
    const room = Math.max(size, tolerance / this.unit - size);
    const pairs = this.unit === 0 ? 0 : Math.ceil(count * (half / room) ** 2);
    const more = pairs > count ? pairs - count : count < this.least ? 0 : count;
    return more <= MAX_MORE_PAIRS ? Math.max(more, this.least - count) : null;
  }

  /** Gives the sum in favour of the side that is ahead on average, and the sum of squares. */
  private lead() {
    const sign = this.moments.mean > 0 ? 1 : -1;
    const moments = this.withWorst(sign);
    return { sum: sign * moments.count * moments.mean, squares: squaresAround(moments, 0) };
  }

  /** A side's worst pair counts once more against it, since a sample tends to hold too few rare losses. */
  private withWorst(sign: number): Moments {
    return including(this.moments, sign > 0 ? this.lowest : this.highest);
  }

  /** With no effect, the chance that a sum passes this is at most alpha. */
  private bound(squares: number): number {
    const { alpha, scale } = this;
    if (!this.sequential) return Math.sqrt(2 * squares * Math.log(2 / alpha));
    if (scale === 0) return 0;
    return Math.sqrt((squares + scale) * (Math.log(1 + squares / scale) - 2 * Math.log(alpha)));
  }
}

/** Welch's test is only approximate, so it runs at this share of alpha. */
const WELCH_ALPHA = 1 / 4;

/** Says whether one group leans above the other, in its mean or in its share above the median of both. */
function groupsLean(a: number[], b: number[]): boolean {
  const all = [...a, ...b].sort((x, y) => x - y);
  const median = all[all.length >> 1] as number;
  return [(value: number) => value, (value: number) => Math.sign(value - median)].some((read) => {
    const { t, difference } = welchT(a.map(read), b.map(read), DEFAULT_ALPHA);
    return t === null ? difference !== 0 : t ** 2 >= LEAN.atLast;
  });
}

/** Compares two groups of values as `Differences` does pairs, with each side's worst counted once more. */
export function testGroups(a: number[], b: number[], alpha: number, tolerance: number) {
  const extreme = (values: number[], pick: (x: number, y: number) => number) => [
    ...values,
    values.reduce((x, y) => pick(x, y)),
  ];
  const against = welchT(extreme(a, Math.max), extreme(b, Math.min), alpha * WELCH_ALPHA);
  const favoured = welchT(extreme(a, Math.min), extreme(b, Math.max), alpha * WELCH_ALPHA);
  // Two groups that are each constant have no spread to test by.
  const endOf = ({ interval, difference }: MeanTest, end: 0 | 1) => interval?.[end] ?? difference;
  const interval: Interval = [endOf(against, 0), endOf(favoured, 1)];
  const leading = against.difference > 0 ? against : favoured.difference < 0 ? favoured : undefined;
  const p = leading ? Math.min(1, (leading.p ?? 0) / WELCH_ALPHA) : 1;
  let decision: Decision | undefined;
  if (p <= alpha) decision = leading === against ? 'better' : 'worse';
  else if (interval.every((end) => Math.abs(end) <= tolerance) && !groupsLean(a, b))
    decision = 'equivalent';
  const enough = Math.min(a.length, b.length) >= leastPairs(alpha);
  return { interval, p, decision: enough ? decision : undefined };
}
