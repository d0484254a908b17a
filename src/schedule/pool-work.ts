// What a pool is given to play, on this machine's workers or through a queue.
import type { Warning } from '../errors.js';
import type { PlayedRun } from '../workers/batch-progress.js';
import type { PlayRequest } from '../workers/protocol.js';
import type { WorkerClient } from '../workers/worker-client.js';
import { type CheckedBatch, wasAborted } from './checked-batch.js';
import type { Job } from './job.js';
import type { SeedSource } from './seed-queue.js';
import type { Turns } from './turns.js';

/** Long enough to hide the trip to the parent, short enough for smooth progress. */
const BATCH_MS = 250;
const MAX_BATCH = 1000;
/** A batch on used modules ends with one more run, which checks its worker. */
const MIN_CHECKED_BATCH = 24;

export interface PoolWork {
  /** Is asked for each batch. After `onWarning`, it must ask for fresh modules. */
  request(): PlayRequest;
  seeds: SeedSource;
  concurrent: number;
  /** Workers that pools of one build use in turn. Each pool adds those that it has to start. */
  crew?: Promise<WorkerClient | undefined>[];
  /** Where pools share the cores. It starts with `workers`, and adds more while turns lie idle. */
  shared?: { turns: Turns; workers: number };
  /** Gets every finished run once. */
  onRuns(played: PlayedRun[]): void;
  /** Gets the runs that another process stopped. Those that Ctrl-C cut short are dropped. */
  onAborted(played: PlayedRun[]): void;
  onWarning(warning: Warning): void;
}

/** From the last size, and how long the last batch's `runs` took. */
export function nextBatchSize(
  { isolate }: PlayRequest,
  size: number,
  runs: number,
  ms: number,
): number {
  const wanted = Math.max(isolate ? 1 : MIN_CHECKED_BATCH, Math.floor((BATCH_MS * runs) / ms));
  return Math.min(wanted, size * 4, MAX_BATCH);
}

/** The request for the next batch, whose runs other processes can see. */
export function liveRequest({ live }: Job, work: PoolWork): PlayRequest {
  const request = work.request();
  return { ...request, observers: { ...request.observers, live } };
}

export function handOver(job: Job, work: PoolWork, { played, warning }: CheckedBatch): void {
  if (warning && !work.request().isolate) work.onWarning(warning);
  const finished = played.filter((run) => !wasAborted(run));
  work.onRuns(finished);
  if (finished.length < played.length && job.registration.wasAsked)
    work.onAborted(played.filter(wasAborted));
}
