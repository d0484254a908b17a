import type { Warning } from '../errors.js';
import type { PlayedRun } from '../workers/batch-progress.js';
import type { PlayRequest } from '../workers/protocol.js';
import { type CheckedBatch, wasAborted } from './isolation-check.js';
import type { SeedQueue } from './seed-queue.js';

/** A batch of this length hides the trip to the parent, and still gives smooth progress. */
const BATCH_MS = 250;
const MAX_BATCH = 1000;
/** A batch on used modules ends with one more run as a check, so a small one wastes time. */
const MIN_CHECKED_BATCH = 24;

/** A pool plays this work, on this machine's workers or through a queue. */
export interface PoolWork {
  /** The pool calls this for each batch. After `onWarning`, it must ask for fresh modules. */
  request(): PlayRequest;
  seeds: SeedQueue;
  /** A local pool plays on this many workers. */
  workers: number;
  /** Local pools that share the cores play each batch inside this limiter. */
  limit?(playBatch: () => Promise<void>): Promise<void>;
  /** Receives every finished run once. */
  onRuns(played: PlayedRun[]): void;
  /** Receives the runs that a stop cut short. */
  onAborted(played: PlayedRun[]): void;
  onWarning(warning: Warning): void;
}

/** Sizes the next batch from the last `size`, and from the `ms` that the last batch's `runs` took. */
export function nextBatchSize({ isolate }: PlayRequest, size: number, runs: number, ms: number) {
  const wanted = Math.max(isolate ? 1 : MIN_CHECKED_BATCH, Math.floor((BATCH_MS * runs) / ms));
  return Math.min(wanted, size * 4, MAX_BATCH);
}

export function deliverBatch(work: PoolWork, { played, warning }: CheckedBatch): void {
  if (warning && !work.request().isolate) work.onWarning(warning);
  work.onRuns(played.filter((run) => !wasAborted(run)));
  if (played.some(wasAborted)) work.onAborted(played.filter(wasAborted));
}
