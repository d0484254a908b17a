import { Interrupted } from '../errors.js';
import { newRunId } from '../store/ids.js';
import {
  type BatchWorker,
  checkRepeats,
  mustRepeat,
  playChecked,
  wasAborted,
} from './isolation-check.js';
import { deliverBatch, nextBatchSize, type PoolWork } from './pool-work.js';

export interface PoolHost {
  /** Stops the pool. The host's workers stop on it too. */
  signal: AbortSignal;
  startWorker(): Promise<BatchWorker>;
}

/** Plays seeds on this machine's workers, and keeps the workers from one `play` to the next. */
export class LocalPool {
  private readonly host: PoolHost;
  private readonly workers: Promise<BatchWorker>[];

  constructor(host: PoolHost, first?: BatchWorker) {
    this.host = host;
    this.workers = first ? [Promise.resolve(first)] : [];
  }

  async play(work: PoolWork): Promise<void> {
    const { host, workers } = this;
    const { seeds, limit = (playBatch) => playBatch() } = work;
    let [failed, checkedRepeats] = [false, false];

    const drain = async (worker: BatchWorker) => {
      let size = 1;
      const playBatch = async () => {
        const batch = seeds.take(Math.min(size, seeds.shareOf(work.workers)));
        if (batch.length === 0) return;
        const startMs = performance.now();
        const keys = batch.map((seed) => ({ id: newRunId(), seed }));
        const checked = await playChecked(worker, work.request(), keys);
        const ms = performance.now() - startMs;
        // One run is played twice, so that a game which does not repeat gets its warning.
        const sample = checked.played.find((run) => mustRepeat(run) && !wasAborted(run));
        if (sample && !checkedRepeats) {
          checkedRepeats = true;
          const warning = await checkRepeats(worker, work.request(), sample.record);
          if (warning) work.onWarning(warning);
        }
        if (!failed) deliverBatch(work, checked);
        size = nextBatchSize(work.request(), size, batch.length, ms);
      };
      while ((await seeds.wait(host.signal)) && !failed) await limit(playBatch);
    };

    while (workers.length < work.workers && !host.signal.aborted) workers.push(host.startWorker());
    const draining = workers.slice(0, work.workers).map((it) => it.then(drain, ignoreInterrupted));
    await Promise.all(draining).catch((error) => {
      failed = true;
      throw error;
    });
  }
}

/** A worker that is stopped while it loads must not cut short the others' last results. */
function ignoreInterrupted(error: unknown): void {
  if (!(error instanceof Interrupted)) throw error;
}
