import { usageError } from '../errors.js';
import type { Request } from '../game/request.js';
import { SCHEMA } from '../play/record.js';
import { hash } from '../state/hash.js';
import { decideFixed, holm } from '../stats/fixed.js';
import type { Thresholds } from '../stats/pairs.js';
import { DEFAULT_ALPHA } from '../stats/wilson.js';
import type { ComparisonRecord, ComparisonVerdict, Contender } from '../store/comparison-record.js';
import { newComparisonId } from '../store/ids.js';
import { checkKeep, type Keep } from '../store/plan-record.js';
import { type BaseOptions, type Matchup, resolveMatchups } from './contenders.js';
import { Ledger } from './evidence.js';
import { type Job, type JobOptions, type LiveOptions, type LogOptions, runJob } from './job.js';
import { type PairProgress, playPairs } from './play-pairs.js';
import { checkTotal, chooseConcurrency } from './pool.js';
import { firstSeed } from './seeds.js';

export interface CompareOptions
  extends JobOptions,
    LogOptions,
    LiveOptions,
    Request,
    BaseOptions,
    Partial<Thresholds> {
  /** Play all `total` pairs, and test once. */
  fixed?: boolean;
  /** Default: `failures`. */
  keep?: Keep;
  isolate?: boolean;
  /** Receives each comparison's first line, before any of its runs. */
  onStart?(comparison: ComparisonRecord): void;
  onProgress?(progress: PairProgress): void;
}

/** For several scenarios. */
export interface ComparisonSet {
  /** `worse` if any is. Else `better` if any is, `equivalent` if all are, or `inconclusive`. */
  verdict: ComparisonVerdict;
  comparisons: ComparisonRecord[];
}

const DEFAULT_MARGIN = 0.05;

/** Plays the same seeds on A and B until it knows whether B is better. */
export function compare(options: CompareOptions = {}): Promise<ComparisonRecord | ComparisonSet> {
  return runJob(options, async (job) => {
    const thresholds = checkThresholds(options);
    const { matchups, several } = await resolveMatchups(job, options);
    checkTotal(
      job,
      matchups.reduce((sum, { total }) => sum + 2 * total, 0),
      'This comparison',
    );
    const drafts = matchups.map((matchup) =>
      draftComparison(job, matchup, matchups.length, { ...options, ...thresholds }),
    );
    const comparisons: ComparisonRecord[] = [];
    const ids = drafts.map(({ id }) => id);
    await job.goLive(ids, (drafts[0] as ComparisonRecord).concurrent, options);
    for (const [index, draft] of drafts.entries()) {
      if (job.signal.aborted && index > 0) break;
      job.store.append('comparisons', draft);
      if (index === 0) options.onLive?.(ids);
      options.onStart?.(draft);
      // Nothing in the store can be on seeds that were rolled just now.
      const reuse = matchups[index]?.seed !== undefined;
      const done =
        draft.state === 'running' ? await playPairs(job, draft, { ...options, reuse }) : draft;
      if (done !== draft) job.store.append('comparisons', done);
      comparisons.push(done);
    }
    if (!several) return comparisons[0] as ComparisonRecord;
    correctFixedTests(job, comparisons);
    return { verdict: overall(comparisons, drafts.length), comparisons };
  });
}

export function checkThresholds({
  alpha = DEFAULT_ALPHA,
  margin = DEFAULT_MARGIN,
}: Partial<Thresholds>): Thresholds {
  for (const [name, value] of Object.entries({ alpha, margin })) {
    if (typeof value === 'number' && value > 0 && value < 1) continue;
    throw usageError(`${name} is ${value}. It takes a number above 0 and below 1, such as 0.05.`);
  }
  return { alpha, margin };
}

function draftComparison(
  job: Job,
  matchup: Matchup,
  tests: number,
  options: CompareOptions & Thresholds,
): ComparisonRecord {
  const { a, b, scenario, total } = matchup;
  const playsAs = ({ options: given, limits }: Contender) => hash([given, { ...limits }]);
  const identical = matchup.sameCode && playsAs(a) === playsAs(b);
  const method = identical ? 'identical' : options.fixed ? 'paired' : 'sequential';
  const thresholds = {
    alpha: options.alpha / (method === 'sequential' ? tests : 1),
    margin: options.margin,
  };
  return {
    schema: SCHEMA,
    id: newComparisonId(),
    state: identical ? 'completed' : 'running',
    game: b.game,
    scenario,
    method,
    ...thresholds,
    tests,
    asked: matchup.asked,
    ...new Ledger([a, b], method, thresholds).summarize(false),
    node: process.version,
    seed: firstSeed(matchup.seed, total),
    total,
    concurrent: chooseConcurrency(job, matchup.concurrent, 2 * total),
    keep: checkKeep(options.keep ?? 'failures'),
    ticksPerSecond: matchup.ticksPerSecond,
    played: 0,
    reused: 0,
    warnings: matchup.warnings,
    pid: process.pid,
    startedAt: new Date().toISOString(),
    durationMs: 0,
  };
}

/** Sequential tests share out alpha beforehand. Fixed ones are corrected once all have ended. */
function correctFixedTests(job: Job, comparisons: ComparisonRecord[]): void {
  const tested = comparisons.filter(({ p }) => p !== undefined);
  // A test that never ended counts as one that found nothing.
  const untested = new Array((comparisons[0]?.tests ?? 0) - tested.length).fill(1);
  const adjusted = holm([...tested.map(({ p }) => p as number), ...untested]);
  for (const [index, comparison] of tested.entries()) {
    const { difference, interval } = comparison;
    comparison.p = adjusted[index] as number;
    const result = { difference: difference as number, interval, p: comparison.p };
    comparison.verdict = decideFixed(result, comparison) ?? 'inconclusive';
    job.store.append('comparisons', comparison);
  }
}

function overall(comparisons: ComparisonRecord[], asked: number): ComparisonVerdict {
  const having = (verdict: ComparisonVerdict) =>
    comparisons.filter((it) => it.verdict === verdict).length;
  if (having('worse') > 0) return 'worse';
  if (having('better') > 0) return 'better';
  return having('equivalent') === asked ? 'equivalent' : 'inconclusive';
}
