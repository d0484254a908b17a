import { type Measure, scoreMeasure } from '../../formats/measure.js';
import type { FailureGroup, MetricSummary, RunRef, Summary } from '../../formats/plan-record.js';
import {
  isFailure,
  isFault,
  type RunRecord,
  VERDICTS,
  type Verdict,
} from '../../formats/run-record.js';
import type { ScanSettings } from '../../motion/scan.js';
import { ExactSum } from '../../stats/exact-sum.js';
import type { Rate } from '../../stats/fixed.js';
import { wilson } from '../../stats/wilson.js';
import { reasonGroup } from '../../store/traits.js';
import { BoundedGroups } from './bounded-groups.js';
import { CostTally } from './cost-tally.js';
import { FindingTally } from './finding-tally.js';
import { ScoreTally } from './score-tally.js';
import { SymptomTally } from './symptom-tally.js';

const MAX_REASONS = 50;

export function rateOf({ finished, successes }: Rate) {
  const interval = finished > 0 ? wilson(successes, finished) : null;
  return { finished, successes, rate: finished > 0 ? successes / finished : null, interval };
}

/** Gives the part of a summary that follows from its verdicts. */
export function countsOf(verdicts: Summary['verdicts']) {
  const { aborted = 0, success: successes = 0 } = verdicts;
  const finished = Object.values(verdicts).reduce((sum, runs) => sum + runs, 0) - aborted;
  return { ...rateOf({ finished, successes }), verdicts };
}

/** Sums up runs in bounded memory. The order in which they arrive never shows. */
export class Tally {
  finished = 0;
  successes = 0;
  faults = 0;
  private readonly declared: string[];
  private readonly verdicts = new Map<Verdict, number>();
  private readonly groups = new BoundedGroups<FailureGroup>();
  private readonly shortest = new Map<Verdict, RunRef>();
  private readonly milestones = new Map<string, { reached: number; ticks: number }>();
  private readonly metrics = new Map<string, Omit<MetricSummary, 'mean'> & { sum: ExactSum }>();
  private readonly findings = new FindingTally();
  private readonly symptoms = new SymptomTally();
  private readonly cost = new CostTally();
  private score: ScoreTally | undefined;
  private readonly scan: ScanSettings | undefined;

  constructor(milestones: string[], scan?: ScanSettings, measure?: Measure) {
    this.score = measure && new ScoreTally(measure);
    this.scan = scan;
    this.declared = milestones;
  }

  add(record: RunRecord): void {
    const { verdict } = record;
    this.verdicts.set(verdict, (this.verdicts.get(verdict) ?? 0) + 1);
    if (verdict === 'aborted') return;
    this.finished++;
    if (isFault(verdict)) this.faults++;
    if (isFailure(verdict)) this.addFailure(record);
    else this.successes++;
    this.findings.add(record);
    // A record names its game's score, so that shards and imports need nothing beside it.
    if (record.score) this.score ??= new ScoreTally(scoreMeasure(record.score));
    this.score?.add(record);
    this.symptoms.add(record);
    this.cost.add(record);
    for (const { name, tick } of record.milestones) {
      const { reached, ticks } = this.milestones.get(name) ?? { reached: 0, ticks: 0 };
      this.milestones.set(name, { reached: reached + 1, ticks: ticks + tick });
    }
    for (const [name, { last }] of Object.entries(record.metrics)) {
      if (last !== null) this.addMetric(name, last, record.seed);
    }
  }

  summarize(): Summary {
    const inOrder = <T>(map: Map<Verdict, T>) =>
      VERDICTS.filter((verdict) => map.has(verdict)).map(
        (verdict) => [verdict, map.get(verdict) as T] as const,
      );
    return {
      ...countsOf(Object.fromEntries(inOrder(this.verdicts))),
      reasons: this.groups
        .list()
        .sort((a, b) => b.count - a.count || a.shortest.seed - b.shortest.seed)
        .slice(0, MAX_REASONS),
      shortest: inOrder(this.shortest).map(([verdict, run]) => ({ verdict, ...run })),
      funnel: this.funnel(),
      metrics: Object.fromEntries(
        [...this.metrics]
          .sort(([a], [b]) => (a < b ? -1 : 1))
          .map(([name, { sum, ...rest }]) => [name, { mean: sum.value / rest.runs, ...rest }]),
      ),
      ...(this.score && { score: this.score.summarize() }),
      ...(this.scan && { scan: { ...this.scan, ...this.findings.summarize() } }),
      ...this.symptoms.summarize(),
      ...this.cost.summarize(),
    };
  }

  private addFailure(record: RunRecord): void {
    const { id, seed, ticks, verdict, fault } = record;
    const run = { id, seed, ticks };
    const kind = { verdict, reason: reasonGroup(record), site: fault?.site ?? null };
    this.groups.update(JSON.stringify([verdict, kind.reason, kind.site]), (group) => ({
      ...kind,
      count: (group?.count ?? 0) + 1,
      shortest: shorter(run, group?.shortest),
    }));
    this.shortest.set(verdict, shorter(run, this.shortest.get(verdict)));
  }

  private addMetric(name: string, value: number, seed: number): void {
    const range = { min: value, minSeed: seed, max: value, maxSeed: seed };
    const metric = this.metrics.get(name) ?? { ...range, runs: 0, sum: new ExactSum() };
    this.metrics.set(name, metric);
    metric.runs++;
    metric.sum.add(value);
    if ((value - metric.min || seed - metric.minSeed) < 0)
      [metric.min, metric.minSeed] = [value, seed];
    if ((metric.max - value || seed - metric.maxSeed) < 0)
      [metric.max, metric.maxSeed] = [value, seed];
  }

  /** The scenario's milestones come in its order, and then any others by their mean tick. */
  private funnel(): Summary['funnel'] {
    const others = [...this.milestones]
      .filter(([name]) => !this.declared.includes(name))
      .sort(([a, x], [b, y]) => x.ticks / x.reached - y.ticks / y.reached || (a < b ? -1 : 1))
      .map(([name]) => name);
    return [...this.declared, ...others].map((name) => ({
      name,
      reached: this.milestones.get(name)?.reached ?? 0,
    }));
  }
}

/** An imported plan may repeat a seed, so the id settles the last tie. */
function shorter(run: RunRef, other: RunRef | undefined): RunRef {
  if (!other) return run;
  const order = other.ticks - run.ticks || other.seed - run.seed || (other.id < run.id ? -1 : 1);
  return order < 0 ? other : run;
}
