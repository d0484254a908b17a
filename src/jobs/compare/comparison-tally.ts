import type { Warning } from '../../errors.js';
import type {
  ComparedSide,
  ComparisonRecord,
  ComparisonVerdict,
  Evidence,
  Flip,
  MetricChange,
  SideResult,
} from '../../formats/comparison-record.js';
import type { RunRecord } from '../../formats/run-record.js';
import { settingsOf } from '../../motion/scan.js';
import {
  decideFixed,
  type FixedResult,
  holm,
  testPaired,
  testUnpaired,
} from '../../stats/fixed.js';
import { type MeanTest, mean, pairedT, welchT } from '../../stats/means.js';
import { morePairsNeeded, type PairCounts, pairsIn, type Thresholds } from '../../stats/pairs.js';
import { decideSequential, sequentialInterval } from '../../stats/sequential.js';
import { Tally } from '../summary/tally.js';
import { FaultTally } from './fault-tally.js';

const MAX_FLIPS = 500;
/** The trace gains a point each time the pairs have grown by this share. */
export const TRACE_STEP = 0.02;

type Method = ComparisonRecord['method'];
type Values = [a: number[], b: number[]];
type SeedUses = [a: { allSame: boolean }, b: { allSame: boolean }];

/** A new fault outweighs what the test of the rates says, and so does a test that cannot hold. */
export function finalVerdict(
  { regressions = [], untestable }: Pick<Evidence, 'regressions' | 'untestable'>,
  byRate: ComparisonVerdict,
): ComparisonVerdict {
  if (regressions.length > 0) return 'worse';
  return untestable ? 'inconclusive' : byRate;
}

/** Turns the runs of two sides into a comparison's result. They come in pairs, or each side's alone. */
export class ComparisonTally {
  readonly counts: PairCounts = { wins: 0, losses: 0, ties: 0 };
  readonly faults = new FaultTally();
  private readonly sides: [ComparedSide, ComparedSide];
  private readonly method: Method;
  private readonly thresholds: Thresholds;
  private readonly tallies: [Tally, Tally];
  private readonly seedUse: SeedUses;
  private readonly flips = { fixed: [] as Flip[], broke: [] as Flip[] };
  private readonly metrics = new Map<string, Values>();
  private readonly lengths: Values = [[], []];
  private readonly trace: Evidence['trace'] = [];

  constructor(
    sides: [ComparedSide, ComparedSide],
    method: Method,
    thresholds: Thresholds,
    seedUse: SeedUses = [{ allSame: false }, { allSame: false }],
  ) {
    this.seedUse = seedUse;
    this.sides = sides;
    this.method = method;
    this.thresholds = thresholds;
    this.tallies = sides.map((it) => new Tally(it.milestones, settingsOf(it.scan))) as [
      Tally,
      Tally,
    ];
  }

  addPair(a: RunRecord, b: RunRecord): void {
    const [wonA, wonB] = [a.verdict === 'success', b.verdict === 'success'];
    this.counts[wonA === wonB ? 'ties' : wonB ? 'wins' : 'losses']++;
    const flips = this.flips[wonB ? 'fixed' : 'broke'];
    if (wonA !== wonB && flips.length < MAX_FLIPS) {
      const brief = ({ id, verdict }: RunRecord) => ({ id, verdict });
      flips.push({ seed: a.seed, a: brief(a), b: brief(b) });
    }
    this.add(0, a, b);
    this.add(1, b, a);
    const traced = this.trace.at(-1)?.pairs ?? 0;
    if (this.method === 'sequential' && pairsIn(this.counts) >= traced * (1 + TRACE_STEP)) {
      this.trace.push(this.look());
    }
  }

  /** With a partner, a value counts only if that run has one too. */
  add(side: 0 | 1, run: RunRecord, partner = run): void {
    this.tallies[side].add(run);
    this.faults.add(side, run);
    if (run.verdict === 'success' && partner.verdict === 'success')
      this.lengths[side].push(run.ticks);
    for (const [name, { last }] of Object.entries(run.metrics)) {
      if (last === null || typeof partner.metrics[name]?.last !== 'number') continue;
      if (!this.metrics.has(name)) this.metrics.set(name, [[], []]);
      this.metrics.get(name)?.[side].push(last);
    }
  }

  /** Gives the sequential interval so far. */
  look(): Evidence['trace'][number] {
    return {
      pairs: pairsIn(this.counts),
      interval: sequentialInterval(this.counts, this.thresholds.alpha),
    };
  }

  /** Says why the rates cannot be compared so far, if they cannot. */
  untestable(): Evidence['untestable'] {
    if (this.ignoresSeed(0) || this.ignoresSeed(1)) return 'seed_ignored';
    const neverSucceeded = ({ finished, successes }: Tally) => finished > 0 && successes === 0;
    return this.tallies.every(neverSucceeded) ? 'no_success' : undefined;
  }

  /** A test that is not `complete` has reached no verdict on the rates. */
  summarize(complete: boolean, faultTally = this.faults): Evidence {
    const { counts } = this;
    const pairs = pairsIn(counts);
    const untestable = this.untestable();
    const ignored = untestable === 'seed_ignored';
    const faults = faultTally.summarize();
    const result = this.test(complete);
    const verdict = finalVerdict({ ...faults, untestable }, result.verdict);
    const traced = this.trace.length === 0 || this.trace.at(-1)?.pairs === pairs;
    return {
      ...result,
      verdict,
      ...faults,
      // These keys are always there, so that they replace those of a resumed comparison.
      untestable,
      p: ignored ? undefined : result.p,
      interval: ignored ? null : result.interval,
      morePairs: untestable || verdict !== 'inconclusive' ? null : result.morePairs,
      pairs,
      ...counts,
      a: this.side(0),
      b: this.side(1),
      ...this.flips,
      ...this.changes(complete && this.method !== 'sequential' && !ignored),
      trace: ignored ? [] : traced ? this.trace : [...this.trace, this.look()],
    };
  }

  seedWarnings(): Warning[] {
    const names = ['A', 'B'].filter((_, side) => this.ignoresSeed(side as 0 | 1));
    if (names.length === 0) return [];
    const message =
      `${names.join(' and ')} gave the same run on every seed, which is one result and not a rate. ` +
      'Use `seed` in create(), or `random` in the bot.';
    return [{ code: 'seed_ignored', message }];
  }

  private ignoresSeed(side: 0 | 1): boolean {
    return this.seedUse[side].allSame && this.tallies[side].finished > 1;
  }

  private side(side: 0 | 1): SideResult {
    const { scan: _, ...setup } = this.sides[side];
    const summary = { ...setup, ...this.tallies[side].summarize() };
    return this.ignoresSeed(side) ? { ...summary, interval: null } : summary;
  }

  private test(
    complete: boolean,
  ): Pick<Evidence, 'verdict' | 'difference' | 'interval' | 'p' | 'morePairs'> {
    const { counts, method, thresholds, tallies } = this;
    if (method === 'identical')
      return { verdict: 'equivalent', difference: 0, interval: [0, 0], morePairs: null };
    const { alpha } = thresholds;
    if (tallies.some(({ finished }) => finished === 0)) {
      return { verdict: 'inconclusive', difference: null, interval: [-1, 1], morePairs: null };
    }
    const judge = (
      result: Omit<FixedResult, 'p'>,
      decide: (counts: PairCounts) => ReturnType<typeof decideFixed>,
    ) => {
      const decision = complete ? decide(counts) : undefined;
      const morePairs = decision || method === 'unpaired' ? null : morePairsNeeded(counts, decide);
      return { verdict: decision ?? ('inconclusive' as const), ...result, morePairs };
    };
    if (method === 'unpaired') {
      const result = testUnpaired(...tallies, alpha);
      return judge(result, () => decideFixed(result, thresholds));
    }
    if (method === 'paired' && complete) {
      return judge(testPaired(counts, alpha), (them) =>
        decideFixed(testPaired(them, alpha), thresholds),
      );
    }
    const difference = (counts.wins - counts.losses) / pairsIn(counts);
    return judge({ difference, interval: this.look().interval }, (them) =>
      decideSequential(them, thresholds),
    );
  }

  private changes(tested: boolean): Pick<Evidence, 'metrics' | 'length'> {
    const test = this.method === 'unpaired' ? welchT : pairedT;
    const change = ([a, b]: Values): MetricChange | null => {
      if (a.length === 0 || b.length === 0) return null;
      const { difference, interval, p }: MeanTest = test(a, b, this.thresholds.alpha);
      const count = Math.min(a.length, b.length);
      const result = tested ? { interval, p } : { interval: null, p: null };
      return { a: mean(a), b: mean(b), difference, count, ...result };
    };
    const length = change(this.lengths);
    const metrics = [...this.metrics]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .flatMap(([name, values]) => {
        const found = change(values);
        return found ? [[name, found] as const] : [];
      });
    const withP = [length, ...metrics.map(([, found]) => found)].filter(
      (found): found is MetricChange => typeof found?.p === 'number',
    );
    const adjusted = holm(withP.map(({ p }) => p as number));
    for (const [index, found] of withP.entries()) found.p = adjusted[index] as number;
    return { metrics: Object.fromEntries(metrics), length };
  }
}
