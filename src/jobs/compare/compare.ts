import type { ComparedSide, ComparisonRecord, Evidence } from '../../formats/comparison-record.js';
import type { Measure } from '../../formats/measure.js';
import type { Keep } from '../../formats/plan-record.js';
import { SCHEMA } from '../../formats/run-record.js';
import type { Request } from '../../game/request.js';
import { chooseSeeds, type SampleOptions, type SeedChoice } from '../../game/sample.js';
import { type Job, type JobOptions, runJob } from '../../schedule/job.js';
import type { LiveOptions } from '../../schedule/live-registration.js';
import type { LogOptions } from '../../schedule/log-and-debug.js';
import { checkTotal, chooseConcurrency } from '../../schedule/total-and-concurrency.js';
import { hash } from '../../state/hash.js';
import type { Thresholds } from '../../stats/pairs.js';
import { DEFAULT_ALPHA } from '../../stats/wilson.js';
import { newComparisonId } from '../../store/ids.js';
import type { MotionOptions } from '../plan/choose-scan.js';
import type { MeasureOptions } from '../summary/choose-measure.js';
import type { ComparisonSet } from './comparison-set.js';
import { ComparisonTally } from './comparison-tally.js';
import { playComparisons } from './play-comparisons.js';
import type { PairProgress } from './play-pairs.js';
import { type BaseOptions, type ComparisonSetup, resolveSides } from './sides.js';

/** These say how two sides are judged, whether played now or before. */
export interface JudgeOptions extends MeasureOptions, Partial<Thresholds> {
  /** It is stored with the result, for its report and for the command that repeats it. */
  require?: 'better';
}

export interface CompareOptions
  extends JobOptions,
    LogOptions,
    LiveOptions,
    Request,
    SampleOptions,
    BaseOptions,
    MotionOptions,
    JudgeOptions {
  /** Play all `total` pairs, and test once. */
  fixed?: boolean;
  /** Default: `failures`. */
  keep?: Keep;
  isolate?: boolean;
  /** Receives each comparison's first line, before any of its runs. */
  onStart?(comparison: ComparisonRecord): void;
  onProgress?(progress: PairProgress): void;
}

export type { ComparisonSet };

const DEFAULT_MARGIN = 0.05;

/** Two builds prove nothing by being identical if A was made from some of B's files. */
const BASE_INCOMPLETE: Partial<Evidence> = {
  verdict: 'inconclusive',
  untestable: 'base_incomplete',
  difference: null,
  interval: null,
};

/** Plays the same seeds on A and B until it knows whether B is better. */
export function compare(options: CompareOptions = {}): Promise<ComparisonRecord | ComparisonSet> {
  return runJob(options, async (job) => {
    const { sample, fixed = false, keep = 'failures', onStart, onProgress } = options;
    const { setups, several, measure, loaded } = await resolveSides(job, options);
    const runs = setups.reduce((sum, { total }) => sum + 2 * total, 0);
    checkTotal(job, runs, 'This comparison');
    const [{ seed, total }] = setups as [ComparisonSetup];
    const settings = { ...judgingOf(options, measure), fixed, keep, tests: setups.length };
    const seeds = chooseSeeds({ seed, sample }, total);
    const drafts = setups.map((setup) => draftComparison(job, setup, seeds, settings));
    if (several) for (const draft of drafts) draft.set = drafts.map(({ id }) => id);
    return playComparisons(job, drafts, { loaded, onStart, onProgress });
  });
}

export type Judging = Thresholds & Pick<ComparisonRecord, 'by' | 'measure' | 'require'>;

export function judgingOf(options: JudgeOptions, measure: Measure): Judging {
  const { alpha = DEFAULT_ALPHA, margin = DEFAULT_MARGIN, require } = options;
  return { by: measure.name, measure, alpha, margin, require };
}

function draftComparison(
  job: Job,
  setup: ComparisonSetup,
  seeds: SeedChoice,
  { fixed, keep, tests, ...asked }: Judging & { fixed: boolean; keep: Keep; tests: number },
): ComparisonRecord {
  const { a, b, scenario, total } = setup;
  const playsAs = ({ options: given, limits }: ComparedSide) => hash([given, { ...limits }]);
  const identical = setup.sameCode && playsAs(a) === playsAs(b);
  const method = identical ? 'identical' : fixed ? 'paired' : 'sequential';
  const judging = { ...asked, alpha: asked.alpha / (method === 'sequential' ? tests : 1) };
  return {
    schema: SCHEMA,
    id: newComparisonId(),
    state: identical ? 'completed' : 'running',
    game: b.game,
    scenario,
    method,
    ...judging,
    tests,
    asked: setup.asked,
    ...new ComparisonTally([a, b], { ...judging, method }).summarize(false),
    ...(identical && setup.baseIncomplete && BASE_INCOMPLETE),
    node: process.version,
    ...seeds,
    total,
    concurrent: chooseConcurrency(job, setup.concurrent, 2 * total),
    keep,
    ticksPerSecond: setup.ticksPerSecond,
    played: 0,
    reused: 0,
    warnings: setup.warnings,
    pid: process.pid,
    startedAt: new Date().toISOString(),
    durationMs: 0,
  };
}
