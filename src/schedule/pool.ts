import { availableParallelism } from 'node:os';
import { Interrupted, usageError } from '../errors.js';
import type { Build } from '../formats/build.js';
import { newRunId } from '../store/ids.js';
import type { PlayedRun } from '../workers/batch-progress.js';
import { WorkerClient } from '../workers/worker-client.js';
import { checkRepeats, playChecked, wasAborted } from './checked-batch.js';
import type { Job } from './job.js';
import { handOver, liveRequest, nextBatchSize, type PoolWork } from './pool-work.js';

/** How often a pool that shares the cores asks whether it needs another worker. */
const GROW_EVERY_MS = 100;

/** Started before the words are read, which may ask for fewer. */
export const LIKELY_WORKERS = Math.min(availableParallelism(), 4);

export function checkTotal(job: Job, runs: number, what?: string): void {
  const { maxTotal } = job.project.config;
  if (!maxTotal || runs <= maxTotal) return;
  const asked = what ? `${what} may take ${runs} runs, which` : `total=${runs}`;
  throw usageError(`${asked} is over maxTotal, which the config sets to ${maxTotal}.`);
}

/** One worker for each core, unless asked otherwise. */
export function chooseConcurrency(job: Job, asked: number | undefined, total: number): number {
  if (job.queue && asked !== undefined) {
    throw usageError('concurrent= has no use with --queue. Each worker takes its own.');
  }
  if (job.queue) return job.queue.workers.reduce((sum, { cores }) => sum + cores, 0);
  const ceiling = job.project.config.maxConcurrent || Infinity;
  if (asked !== undefined && asked > ceiling) {
    throw usageError(
      `concurrent=${asked} is over maxConcurrent, which the config sets to ${ceiling}.`,
    );
  }
  const usual = Math.min(availableParallelism(), job.registration.freeWorkers());
  return Math.max(1, Math.min(asked ?? usual, total));
}

/** Plays the seeds on a build, or on a worker that has one, with as many more as it takes. */
export async function playSeeds(
  job: Job,
  first: WorkerClient | Build,
  work: PoolWork,
): Promise<void> {
  if (!job.queue) return new Pool(job, work).play(first);
  const { QueuePool } = await import('./queue/caller/queue-pool.js');
  const [build, local] =
    first instanceof WorkerClient
      ? [first.build, Promise.resolve(first)]
      : [first, job.startWorker(first)];
  job.dropSpares();
  return new QueuePool(job, job.queue, work).play(build, local);
}

class Pool {
  private readonly job: Job;
  private readonly work: PoolWork;
  private repeated = false;
  private failed = false;

  constructor(job: Job, work: PoolWork) {
    this.job = job;
    this.work = work;
  }

  async play(given: WorkerClient | Build): Promise<void> {
    const build = given instanceof WorkerClient ? given.build : given;
    const length = this.work.shared?.workers ?? this.work.concurrent;
    const { crew = [] } = this.work;
    if (given instanceof WorkerClient) crew[0] = Promise.resolve(given);
    while (crew.length < length) crew.push(unlessInterrupted(this.job.startWorker(build)));
    const workers = crew.slice(0, length);
    this.job.dropSpares();
    try {
      await this.drainAll(workers, build);
    } catch (error) {
      this.failed = true;
      throw error;
    }
  }

  private drainAll(workers: Promise<WorkerClient | undefined>[], build: Build): Promise<void> {
    const { shared, seeds, concurrent } = this.work;
    let timer: NodeJS.Timeout | undefined;
    return new Promise<void>((resolve, reject) => {
      let drained = 0;
      const start = (loading: Promise<WorkerClient | undefined>) =>
        loading
          .then((worker) => worker && this.drain(worker))
          .then(() => ++drained === workers.length && resolve(), reject);
      for (const loading of workers) void start(loading);
      if (!shared) return;
      timer = setInterval(() => {
        const short = workers.length < concurrent && seeds.size > 0 && !this.stopped;
        if (!short || !shared.turns.affordWorker()) return;
        const loading = unlessInterrupted(this.job.startWorker(build));
        workers.push(loading);
        void start(loading);
      }, GROW_EVERY_MS);
    }).finally(() => clearInterval(timer));
  }

  private get stopped(): boolean {
    return this.failed || this.job.signal.aborted;
  }

  private async drain(worker: WorkerClient): Promise<void> {
    const { seeds } = this.work;
    let size = 1;
    while (!this.stopped && (seeds.size > 0 || (await seeds.wait?.()))) {
      const { runs, ms } = await this.inTurn(() => this.playBatch(worker, size));
      if (runs > 0) size = nextBatchSize(this.work.request(), size, runs, ms);
    }
  }

  private inTurn<T>(play: () => Promise<T>): Promise<T> {
    return this.work.shared?.turns.take(play) ?? play();
  }

  private async playBatch(
    worker: WorkerClient,
    size: number,
  ): Promise<{ runs: number; ms: number }> {
    const { seeds, concurrent } = this.work;
    // Smaller batches near the end, so that the workers finish together.
    const batch = seeds.take(Math.min(size, Math.ceil(seeds.size / (2 * concurrent))));
    const startMs = performance.now();
    const checked = await playChecked(
      worker,
      liveRequest(this.job, this.work),
      batch.map((seed) => ({ id: newRunId(), seed })),
    );
    const ms = performance.now() - startMs;
    await this.repeatFirstRun(worker, checked.played);
    if (!this.failed) handOver(this.job, this.work, checked);
    return { runs: batch.length, ms };
  }

  /** One run of a pool is played twice, so that a game which does not repeat gets its warning. */
  private async repeatFirstRun(worker: WorkerClient, played: PlayedRun[]): Promise<void> {
    const first = played.find((run) => !run.notes.fatal && !wasAborted(run));
    if (this.repeated || !first) return;
    this.repeated = true;
    const warning = await checkRepeats(worker, this.work.request(), first.record);
    if (warning) this.work.onWarning(warning);
  }
}

/** A worker that is stopped while it loads must not cut short the others' last results. */
function unlessInterrupted(loading: Promise<WorkerClient>): Promise<WorkerClient | undefined> {
  return loading.catch((error) => {
    if (!(error instanceof Interrupted)) throw error;
    return undefined;
  });
}
