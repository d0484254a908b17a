// Turns the runs of two sides into a comparison's result.
import type { RunRecord } from '../../play/record.js';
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
import type {
  ComparisonRecord,
  Contender,
  Evidence,
  Flip,
  MetricChange,
} from '../../store/comparison-record.js';
import { Tally } from '../summary/tally.js';

const MAX_FLIPS = 500;
/** The trace gains a point each time the pairs have grown by this share. */
export const TRACE_STEP = 0.02;

type Method = ComparisonRecord['method'];
type Values = [a: number[], b: number[]];

/** Gathers runs in pairs, or else each side's alone. */
export class Ledger {
  readonly counts: PairCounts = { wins: 0, losses: 0, ties: 0 };
  private readonly contenders: [Contender, Contender];
  private readonly method: Method;
  private readonly thresholds: Thresholds;
  private readonly tallies: [Tally, Tally];
  private readonly flips = { fixed: [] as Flip[], broke: [] as Flip[] };
  private readonly metrics = new Map<string, Values>();
  private readonly lengths: Values = [[], []];
  private readonly trace: Evidence['trace'] = [];

  constructor(contenders: [Contender, Contender], method: Method, thresholds: Thresholds) {
    this.contenders = contenders;
    this.method = method;
    this.thresholds = thresholds;
    this.tallies = [new Tally(contenders[0].milestones), new Tally(contenders[1].milestones)];
  }

  addPair(a: RunRecord, b: RunRecord): void {
    const [wonA, wonB] = [a.verdict === 'success', b.verdict === 'success'];
    this.counts[wonA === wonB ? 'ties' : wonB ? 'wins' : 'losses']++;
    const flips = this.flips[wonB ? 'fixed' : 'broke'];
    if (wonA !== wonB && flips.length < MAX_FLIPS) {
      flips.push({
        seed: a.seed,
        a: { id: a.id, verdict: a.verdict },
        b: { id: b.id, verdict: b.verdict },
      });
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
    if (run.verdict === 'success' && partner.verdict === 'success')
      this.lengths[side].push(run.ticks);
    for (const [name, { last }] of Object.entries(run.metrics)) {
      if (!Object.hasOwn(partner.metrics, name)) continue;
      if (!this.metrics.has(name)) this.metrics.set(name, [[], []]);
      this.metrics.get(name)?.[side].push(last);
    }
  }

  /** The sequential interval now. */
  look(): Evidence['trace'][number] {
    return {
      pairs: pairsIn(this.counts),
      interval: sequentialInterval(this.counts, this.thresholds.alpha),
    };
  }

  /** A fixed-size test that is not `complete` has no verdict: it may be looked at only once. */
  summarize(complete: boolean): Evidence {
    const { counts, contenders, tallies } = this;
    const pairs = pairsIn(counts);
    const result = this.test(complete);
    const traced = this.trace.length === 0 || this.trace.at(-1)?.pairs === pairs;
    return {
      ...result,
      pairs,
      ...counts,
      a: { ...contenders[0], ...tallies[0].summarize() },
      b: { ...contenders[1], ...tallies[1].summarize() },
      ...this.flips,
      ...this.changes(complete && this.method !== 'sequential'),
      trace: traced ? this.trace : [...this.trace, this.look()],
    };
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
      const decision = complete || method === 'sequential' ? decide(counts) : undefined;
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
      return {
        a: mean(a),
        b: mean(b),
        difference,
        count,
        ...(tested ? { interval, p } : { interval: null, p: null }),
      };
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
