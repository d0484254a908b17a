import { availableParallelism } from 'node:os';
import { type ClientOptions, WorkerClient } from '../workers/worker-client.js';

/** A plan starts this many workers before it has read its words, which may ask for fewer. */
export const LIKELY_WORKERS = Math.min(availableParallelism(), 4);

/** Keeps every worker that a job starts, so that none outlives the job. */
export class JobWorkers {
  readonly all: WorkerClient[] = [];
  private readonly spares: WorkerClient[] = [];
  private readonly options: ClientOptions;

  constructor(options: ClientOptions) {
    this.options = options;
  }

  /** Starts workers now, so that they boot while the game is built and its words are read. */
  startSpares(count: number): void {
    this.spares.push(...Array.from({ length: count }, () => this.spawn(this.options.signal)));
  }

  closeSpares(): void {
    for (const spare of this.spares.splice(0)) void spare.close();
  }

  /** The worker has no build yet. A spare stops on the job's signal, so it serves no other. */
  take(signal = this.options.signal): WorkerClient {
    return (signal === this.options.signal && this.spares.shift()) || this.spawn(signal);
  }

  async close(): Promise<void> {
    this.spares.length = 0;
    await Promise.all(this.all.splice(0).map((worker) => worker.close()));
  }

  private spawn(signal: AbortSignal | undefined): WorkerClient {
    const worker = new WorkerClient({ ...this.options, signal });
    this.all.push(worker);
    return worker;
  }
}
