import { Interrupted, usageError } from '../errors.js';
import type { Keep } from '../formats/plan-record.js';
import { isFailure, type RunRecord } from '../formats/run-record.js';
import { LIMIT_NAMES, type Limits, limitsProblem, mergeLimits } from '../game/limits.js';
import { didYouMean, matchName } from '../game/nearest.js';
import { needTimeLimit, readLimit } from '../game/request.js';
import { checkCount, splitWords } from '../game/words.js';
import { needReplayable, startWorkerOnToday } from '../schedule/find-build.js';
import { type Job, type JobOptions, runJob } from '../schedule/job.js';
import type { LogOptions } from '../schedule/log-and-debug.js';
import { openPool } from '../schedule/pool.js';
import { SeedQueue } from '../schedule/seed-queue.js';
import { chooseConcurrency } from '../schedule/total-and-concurrency.js';
import { readResults } from '../store/results.js';
import type { Progress } from './plan/plan-start.js';

export interface RetryOptions extends JobOptions, LogOptions {
  /** This is the id of one run, or of a plan whose failures are played again. */
  id: string;
  /** The only words are `concurrent=` and limits, since the setups are the stored ones. */
  words?: string[];
  concurrent?: number;
  limits?: Partial<Limits>;
  /** Default: `failures`. */
  keep?: Keep;
  onProgress?(progress: Progress): void;
}

type EarlierRun = Pick<RunRecord, 'id' | 'verdict'>;

export interface RetryResult {
  /** This plan or run was retried. */
  id: string;
  /** This is today's build, or null if there was nothing to retry. */
  build: string | null;
  sameBuild: boolean;
  total: number;
  fixed: number;
  stillFailing: number;
  /** The new runs are in seed order. */
  runs: (Pick<RunRecord, 'id' | 'seed' | 'verdict' | 'reason' | 'ticks'> & {
    before: EarlierRun;
  })[];
}

/** Plays failures again on today's code, bot and all. */
export function retry(options: RetryOptions): Promise<RetryResult> {
  return runJob(options, async (job) => {
    const asked = readWords(options);
    const keep = options.keep ?? 'failures';
    const { source, before } = findFailures(job, options.id);
    const result: RetryResult = {
      id: source.id,
      build: null,
      sameBuild: false,
      total: before.size,
      fixed: 0,
      stillFailing: 0,
      runs: [],
    };
    if (before.size === 0) return result;

    const worker = await startWorkerOnToday(job, source, options);
    result.build = worker.build.hash;
    result.sameBuild = worker.build.hash === source.build;
    const concurrent = chooseConcurrency(job, asked.concurrent, before.size);
    await job.goLive([], concurrent);
    const setup = {
      scenario: source.scenario,
      options: await worker.call('renew', source.scenario, source.options),
      limits: mergeLimits(source.limits, asked.limits),
    };
    needTimeLimit(worker.game.endless, setup.scenario, setup.limits);
    const kind = 'ticks' in source ? 'run' : 'plan';
    const origin = await job.originOf(worker, setup, { how: 'retry', kind, id: source.id });
    let isolate = worker.game.isolate || ('isolate' in source && source.isolate);
    await openPool(job, worker).play({
      request: () => ({ setup, keep, isolate, origin }),
      seeds: SeedQueue.of([...before.keys()]),
      workers: concurrent,
      onAborted(runs) {
        for (const run of runs) job.store.appendRuns(run.record.id, [run]);
      },
      onWarning(warning) {
        isolate = true;
        job.warn(warning);
      },
      onRuns(runs) {
        for (const run of runs) {
          const { id, seed, verdict, reason, ticks } = run.record;
          job.store.appendRuns(id, [run]);
          const earlier = before.get(seed) as EarlierRun;
          result.runs.push({ id, seed, verdict, reason, ticks, before: earlier });
          result[isFailure(verdict) ? 'stillFailing' : 'fixed']++;
        }
        const { total, fixed: successes } = result;
        options.onProgress?.({ finished: result.runs.length, successes, total });
      },
    });
    if (result.runs.length < result.total) throw new Interrupted();
    result.runs.sort((a, b) => a.seed - b.seed);
    return result;
  });
}

function findFailures(job: Job, typed: string) {
  return readResults(job.store, (results) => {
    const { table, entry } = results.find(typed, ['runs', 'plans']);
    needReplayable(entry);
    const before = new Map<number, EarlierRun>();
    for (const { id, seed, verdict } of table === 'runs' ? [entry] : results.runsOf(entry.id)) {
      if (table === 'runs' || isFailure(verdict)) before.set(seed, { id, verdict });
    }
    return { source: entry, before };
  });
}

function readWords({ words = [], concurrent, limits }: RetryOptions) {
  const problem = limitsProblem(limits, 'limits');
  if (problem) throw usageError(problem);
  const asked = {
    concurrent: concurrent === undefined ? undefined : checkCount('concurrent', concurrent),
    limits: { ...limits },
  };
  const known = ['concurrent', ...LIMIT_NAMES];
  for (const { name: typed, value = '' } of splitWords(words)) {
    const name = matchName(typed, known);
    if (name === 'concurrent') asked.concurrent = checkCount(name, value);
    else if (name) asked.limits[name as keyof Limits] = readLimit(name, value);
    else {
      throw usageError(
        `retry keeps each run's setup, and takes only concurrent= and limits, not "${typed}". ${didYouMean(typed, known)}`,
      );
    }
  }
  return asked;
}
