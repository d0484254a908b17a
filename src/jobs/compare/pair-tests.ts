// A test gets each run's value with its sign set so that higher is better, or undefined for no value.
import type { ComparisonRecord } from '../../formats/comparison-record.js';
import { Differences, testGroups } from '../../stats/differences.js';
import { ExactSum } from '../../stats/exact-sum.js';
import { decideFixed, type Rate, testPaired, testUnpaired } from '../../stats/fixed.js';
import { mean } from '../../stats/means.js';
import {
  type Decision,
  morePairsNeeded,
  type PairCounts,
  pairsIn,
  type Thresholds,
} from '../../stats/pairs.js';
import { decideSequential, pairsSurelyNeeded, sequentialInterval } from '../../stats/sequential.js';
import type { Interval } from '../../stats/wilson.js';

export type Value = number | undefined;
export type PairOutcome = keyof PairCounts;
type Method = ComparisonRecord['method'];

export interface TestResult {
  decision: Decision | undefined;
  means: [a: number, b: number];
  difference: number;
  interval: Interval | null;
  p?: number;
  morePairs: number | null;
  /** A number's margin, in its own unit. */
  tolerance?: number;
}

export interface PairTest {
  readonly counts: PairCounts;
  addPair(a: Value, b: Value): PairOutcome;
  addUnpaired(side: 0 | 1, value: Value): void;
  /** Gives the interval that holds at every look. */
  interval(): Interval | null;
  /** Gives the sequential test's decision, if it can stop here. */
  decide(): Decision | undefined;
  pairsSurelyNeeded(): number;
  /** Each side must have a value. A test that is not `complete` decides nothing. */
  result(complete: boolean): TestResult;
}

/** A run with no value counts as the worse of the two answers. */
export class YesNoTest implements PairTest {
  readonly counts = { wins: 0, losses: 0, ties: 0 };
  private readonly method: Method;
  private readonly thresholds: Thresholds;
  /** This is the value of the better answer. The worse one is 1 less. */
  private readonly good: number;
  private readonly rates = [0, 1].map(() => ({ successes: 0, finished: 0 })) as [Rate, Rate];

  constructor(method: Method, thresholds: Thresholds, good: number) {
    this.method = method;
    this.thresholds = thresholds;
    this.good = good;
  }

  addPair(a: Value, b: Value): PairOutcome {
    const [goodA, goodB] = [a === this.good, b === this.good];
    const outcome = goodA === goodB ? 'ties' : goodB ? 'wins' : 'losses';
    this.counts[outcome]++;
    this.addUnpaired(0, a);
    this.addUnpaired(1, b);
    return outcome;
  }

  addUnpaired(side: 0 | 1, value: Value): void {
    this.rates[side].finished++;
    if (value === this.good) this.rates[side].successes++;
  }

  interval = () => sequentialInterval(this.counts, this.thresholds.alpha);
  decide = () => decideSequential(this.counts, this.thresholds);
  pairsSurelyNeeded = () => pairsSurelyNeeded(this.counts, this.thresholds);

  result(complete: boolean): TestResult {
    const { counts, method, thresholds, rates } = this;
    const { alpha } = thresholds;
    const means = rates.map(
      (it) => (it.successes + (this.good - 1) * it.finished) / it.finished,
    ) as Interval;
    if (method === 'unpaired') {
      const result = testUnpaired(...rates, alpha);
      return { ...result, means, decision: decideFixed(result, thresholds), morePairs: null };
    }
    const fixed = method === 'paired' && complete;
    const decide = (them: PairCounts) =>
      fixed ? decideFixed(testPaired(them, alpha), thresholds) : decideSequential(them, thresholds);
    const decision = complete ? decide(counts) : undefined;
    const difference = (counts.wins - counts.losses) / pairsIn(counts);
    return {
      ...(fixed ? testPaired(counts, alpha) : { difference, interval: this.interval() }),
      means,
      decision,
      morePairs: decision ? null : morePairsNeeded(counts, decide),
    };
  }
}

/**
 * A run with no value loses its pair, and counts as the worst value of either side so far. That treats
 * the sides alike, as the test needs. A pair with no value at all is a tie, and is not in the means.
 */
export class NumberTest implements PairTest {
  readonly counts = { wins: 0, losses: 0, ties: 0 };
  private readonly method: Method;
  private readonly thresholds: Thresholds;
  /** The interval must lie beyond the margin, and not just beyond zero. */
  private readonly needsMargin: boolean;
  private readonly differences: Differences;
  private readonly sums = [new ExactSum(), new ExactSum()] as const;
  private readonly groups: [Value[], Value[]] = [[], []];
  /** In this many pairs, only that side had no value. */
  private readonly lacking: [number, number] = [0, 0];
  private worst = Infinity;

  constructor(method: Method, thresholds: Thresholds, needsMargin: boolean) {
    this.method = method;
    this.thresholds = thresholds;
    this.needsMargin = needsMargin;
    this.differences = new Differences(thresholds.alpha, method === 'sequential');
  }

  addPair(a: Value, b: Value): PairOutcome {
    const outcome = a === b ? 'ties' : (b ?? -Infinity) > (a ?? -Infinity) ? 'wins' : 'losses';
    this.counts[outcome]++;
    if (a === undefined && b === undefined) return outcome;
    if (a === undefined || b === undefined) this.lacking[a === undefined ? 0 : 1]++;
    this.worst = Math.min(this.worst, a ?? Infinity, b ?? Infinity);
    const [ofA, ofB] = [a ?? this.worst, b ?? this.worst];
    this.sums[0].add(ofA);
    this.sums[1].add(ofB);
    this.differences.add(ofB - ofA);
    return outcome;
  }

  addUnpaired(side: 0 | 1, value: Value): void {
    this.groups[side].push(value);
    this.worst = Math.min(this.worst, value ?? Infinity);
  }

  /** A fixed-size test of a number has no interval that holds at every look. */
  interval = () => (this.method === 'sequential' ? this.differences.interval() : null);
  decide = () => this.decidePairs(false);
  pairsSurelyNeeded = () => this.differences.pairsSurelyNeeded();

  result(complete: boolean): TestResult {
    if (this.method === 'unpaired') return this.resultOfGroups();
    const { differences, sums } = this;
    const { count } = differences;
    const fixed = this.method === 'paired' && complete;
    const tolerance = this.tolerance();
    const decision = complete ? this.decidePairs(true) : undefined;
    return {
      decision,
      means: [sums[0].value / count, sums[1].value / count],
      difference: new ExactSum().addMultiple(sums[1], 1).addMultiple(sums[0], -1).value / count,
      interval: fixed ? differences.interval() : this.interval(),
      p: fixed ? differences.p() : undefined,
      morePairs: decision ? null : differences.morePairsNeeded(tolerance),
      tolerance,
    };
  }

  private tolerance(): number {
    return this.thresholds.margin * Math.abs(this.sums[0].value / this.differences.count);
  }

  private decidePairs(last: boolean): Decision | undefined {
    const { differences, thresholds } = this;
    const tolerance = this.tolerance();
    // A small margin asks for as many pairs of a number as it does of a rate.
    const isLongEnough = () =>
      this.method !== 'sequential' ||
      decideSequential({ wins: 0, losses: 0, ties: differences.count }, thresholds) !== undefined;
    const decision =
      differences.direction() ??
      (differences.isEquivalent(tolerance, last) && isLongEnough() ? 'equivalent' : undefined);
    return decision && this.confirmed(decision, differences.interval(), tolerance, this.lacking);
  }

  private resultOfGroups(): TestResult {
    const { groups, thresholds } = this;
    const [a, b] = groups.map((values) => values.map((it) => it ?? this.worst)) as [
      number[],
      number[],
    ];
    const tolerance = thresholds.margin * Math.abs(mean(a));
    const { decision, interval, p } = testGroups(a, b, thresholds.alpha, tolerance);
    const smaller = Math.min(a.length, b.length);
    const lacking = groups.map(
      (values) => (smaller * values.filter((it) => it === undefined).length) / values.length,
    ) as [number, number];
    return {
      decision: decision && this.confirmed(decision, interval, tolerance, lacking),
      means: [mean(a), mean(b)],
      difference: mean(b) - mean(a),
      ...{ interval, p, morePairs: null, tolerance },
    };
  }

  /** The worst value seen may still flatter a run that has none, so a side that lacks more cannot win or draw. */
  private confirmed(
    decision: Decision,
    interval: Interval | null,
    tolerance: number,
    [ofA, ofB]: [number, number],
  ): Decision | undefined {
    const lacksMore = (own: number, other: number) =>
      own > other && (own - other) ** 2 >= own + other;
    const within = interval?.map((end) => Math.abs(end) <= tolerance) ?? [];
    if (this.needsMargin && decision !== 'equivalent' && within.includes(true))
      return within.includes(false)
        ? undefined
        : this.confirmed('equivalent', interval, tolerance, [ofA, ofB]);
    if (decision !== 'worse' && lacksMore(ofB, ofA)) return undefined;
    return decision !== 'better' && lacksMore(ofA, ofB) ? undefined : decision;
  }
}
