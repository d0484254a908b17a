import type { Warning } from '../../errors.js';
import type {
  ComparedSide,
  ComparisonRecord,
  ComparisonVerdict,
  Evidence,
  MetricChange,
  SideResult,
} from '../../formats/comparison-record.js';
import { type Measure, measureOf } from '../../formats/measure.js';
import type { RunRecord } from '../../formats/run-record.js';
import { settingsOf } from '../../motion/scan.js';
import { holm } from '../../stats/fixed.js';
import { type MeanTest, mean, pairedT, welchT } from '../../stats/means.js';
import { type PairCounts, pairsIn, type Thresholds } from '../../stats/pairs.js';
import { Tally } from '../summary/tally.js';
import { ChangeTally } from './change-tally.js';
import { FindingChangeTally } from './finding-changes.js';
import { MeasureTally, type TestSettings } from './measure-tally.js';
import { RegressionTally } from './regression-tally.js';

/** The trace gains a point each time the pairs have grown by this share. */
export const TRACE_STEP = 0.02;

type Method = ComparisonRecord['method'];
type Values = [a: number[], b: number[]];
type SeedUses = [a: { allSame: boolean }, b: { allSame: boolean }];

/** A regression outweighs what the test of the measure says, and so does a test that cannot hold. */
export function finalVerdict(
  { regressions = [], untestable }: Pick<Evidence, 'regressions' | 'untestable'>,
  byMeasure: ComparisonVerdict,
): ComparisonVerdict {
  if (regressions.length > 0) return 'worse';
  return untestable ? 'inconclusive' : byMeasure;
}

/** Turns the runs of two sides into a comparison's result. They come in pairs, or each side's alone. */
export class ComparisonTally {
  readonly counts: PairCounts;
  readonly measured: MeasureTally;
  readonly regressions = new RegressionTally();
  private readonly changed = new ChangeTally();
  private readonly measure: Measure;
  private readonly sides: [ComparedSide, ComparedSide];
  private readonly method: Method;
  private readonly thresholds: Thresholds;
  private readonly tallies: [Tally, Tally];
  private readonly findings: FindingChangeTally;
  private readonly seedUse: SeedUses;
  private readonly metrics = new Map<string, Values>();
  private readonly lengths: Values = [[], []];
  private readonly trace: Evidence['trace'] = [];

  constructor(
    sides: [ComparedSide, ComparedSide],
    settings: TestSettings,
    seedUse: SeedUses = [{ allSame: false }, { allSame: false }],
  ) {
    this.seedUse = seedUse;
    this.sides = sides;
    this.findings = new FindingChangeTally(sides);
    this.method = settings.method;
    this.thresholds = settings;
    this.measure = measureOf(settings);
    this.measured = new MeasureTally(this.measure, settings);
    this.counts = this.measured.test.counts;
    this.tallies = sides.map((it) => new Tally(it.milestones, settingsOf(it.scan))) as [
      Tally,
      Tally,
    ];
  }

  addPair(a: RunRecord, b: RunRecord): void {
    this.measured.addPair(a, b);
    this.changed.addPair(a, b);
    this.add(0, a, b);
    this.add(1, b, a);
    const traced = this.trace.at(-1)?.pairs ?? 0;
    if (this.method === 'sequential' && pairsIn(this.counts) >= traced * (1 + TRACE_STEP)) {
      this.trace.push(...this.look());
    }
  }

  addUnpaired(side: 0 | 1, run: RunRecord): void {
    this.measured.addUnpaired(side, run);
    this.add(side, run);
  }

  /** With a partner, a value counts only if that run has one too. */
  private add(side: 0 | 1, run: RunRecord, partner = run): void {
    this.tallies[side].add(run);
    this.regressions.add(side, run);
    this.findings.add(side, run);
    if (run.verdict === 'success' && partner.verdict === 'success')
      this.lengths[side].push(run.ticks);
    for (const [name, { last }] of Object.entries(run.metrics)) {
      if (last === null || typeof partner.metrics[name]?.last !== 'number') continue;
      if (!this.metrics.has(name)) this.metrics.set(name, [[], []]);
      this.metrics.get(name)?.[side].push(last);
    }
  }

  /** Says why the sides cannot be compared so far, if they cannot. */
  untestable(): Evidence['untestable'] {
    if (this.ignoresSeed(0) || this.ignoresSeed(1)) return 'seed_ignored';
    if (this.measure.kind !== 'rate') return this.measured.lacksValues ? 'no_value' : undefined;
    const neverSucceeded = ({ finished, successes }: Tally) => finished > 0 && successes === 0;
    return this.tallies.every(neverSucceeded) ? 'no_success' : undefined;
  }

  /** A test that is not `complete` has reached no verdict on the measure. */
  summarize(complete: boolean, regressionTally = this.regressions): Evidence {
    const { counts } = this;
    const pairs = pairsIn(counts);
    const untestable = this.untestable();
    const ignored = untestable === 'seed_ignored';
    const faults = regressionTally.summarize();
    const result = this.measured.summarize(complete);
    const verdict = finalVerdict({ ...faults, untestable }, result.verdict);
    const traced = this.trace.length === 0 || this.trace.at(-1)?.pairs === pairs;
    return {
      ...result,
      verdict,
      ...faults,
      // These keys are always there, so that they replace those of a resumed comparison.
      untestable,
      p: ignored ? undefined : result.p,
      interval: ignored || untestable === 'no_value' ? null : result.interval,
      morePairs: untestable || verdict !== 'inconclusive' ? null : result.morePairs,
      pairs,
      ...counts,
      ...(this.method !== 'unpaired' && this.changed.summarize()),
      a: this.side(0),
      b: this.side(1),
      ...this.measured.flips,
      findings: this.findings.summarize(),
      ...this.changes(complete && this.method !== 'sequential' && !ignored),
      trace: ignored ? [] : traced ? this.trace : [...this.trace, ...this.look()],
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

  /** Gives the sequential interval so far, if there is one yet. */
  private look(): Evidence['trace'] {
    const interval = this.measured.interval();
    return interval ? [{ pairs: pairsIn(this.counts), interval }] : [];
  }

  private ignoresSeed(side: 0 | 1): boolean {
    return this.seedUse[side].allSame && this.tallies[side].finished > 1;
  }

  private side(side: 0 | 1): SideResult {
    const { scan: _, ...setup } = this.sides[side];
    const summary = { ...setup, ...this.tallies[side].summarize() };
    return this.ignoresSeed(side) ? { ...summary, interval: null } : summary;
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
