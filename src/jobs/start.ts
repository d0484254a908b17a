import type { Keep } from '../formats/plan-record.js';
import type { RunRecord } from '../formats/run-record.js';
import type { Request } from '../game/request.js';
import { rollSeed } from '../game/sample.js';
import { type Job, type JobOptions, runJob } from '../schedule/job.js';
import type { LiveOptions } from '../schedule/live-registration.js';
import type { DebugOptions, LogOptions } from '../schedule/log-and-debug.js';
import { passLog, userObservers, warnIfNeverPaused } from '../schedule/log-and-debug.js';
import { newRunId } from '../store/ids.js';
import type { WorkerClient } from '../workers/worker-client.js';

export interface StartOptions
  extends JobOptions,
    LogOptions,
    Omit<LiveOptions, 'queue'>,
    DebugOptions,
    Omit<Request, 'total' | 'concurrent'> {
  /** Default: `all`. */
  keep?: Keep;
  /** Receives a seed that was rolled, before the run begins. */
  onSeed?(seed: number): void;
}

/** Plays one run and stores its record. A stopped run gives an `aborted` one. */
export function start(options: StartOptions = {}): Promise<RunRecord> {
  return runJob(options, async (job) => {
    const worker = await job.startCurrentWorker();
    const resolved = await worker.call('resolve', requestOf(options), {
      accepts: ['seed'],
      configLimits: job.project.config.limits,
    });
    const seed = resolved.seed ?? rollSeed();
    if (resolved.seed === undefined) options.onSeed?.(seed);
    const origin = await job.originOf(worker, resolved);
    return playRun(job, worker, { ...resolved, seed, origin }, options);
  });
}

/** Plays a setup where other processes can see it, and stores its record. */
export async function playRun(
  job: Job,
  worker: WorkerClient,
  run: Pick<RunRecord, 'scenario' | 'seed' | 'options' | 'limits' | 'origin'>,
  options: Pick<StartOptions, 'keep' | keyof LogOptions | keyof DebugOptions> = {},
): Promise<RunRecord> {
  const id = newRunId();
  await job.goLive([], 1);
  const playing = worker.playOne(
    {
      setup: { scenario: run.scenario, options: run.options, limits: run.limits },
      observers: {
        ...userObservers(options),
        live: job.live,
        cost: {},
        startHash: true,
        symptoms: true,
        screenshot: options.keep === 'none' ? undefined : { group: id },
      },
      keep: options.keep ?? 'all',
      origin: run.origin,
    },
    { id, seed: run.seed },
    { debug: (url) => options.onDebugger?.(url) },
  );
  job.registration.heartbeat();
  job.onLive?.([id]);
  const played = await playing;
  job.store.appendRuns(id, [played]);
  passLog(options, played);
  warnIfNeverPaused(job, options, played);
  return played.record;
}

/** Gives the part of a job's options that can be sent to a worker. */
export function requestOf(given: Request): Request {
  const { words, scenario, seed, total, concurrent, options, limits } = given;
  return { words, scenario, seed, total, concurrent, options, limits };
}
