import { RunbackError, type Warning } from '../errors.js';
import type { Build } from '../formats/build.js';
import type { Shard } from '../formats/run-record.js';
import { currentBuild } from '../project/current-build.js';
import { refuseMissingFiles } from '../project/missing-files.js';
import {
  type GameSource,
  needGame,
  openProject,
  type Project,
  type ProjectOptions,
} from '../project/project.js';
import { BuildLocks } from '../store/build-locks.js';
import { cannotWrite, isDiskFull } from '../store/files.js';
import { Store } from '../store/store.js';
import type { PlayedRun } from '../workers/batch-progress.js';
import type { ObserverSettings } from '../workers/observers.js';
import { WorkerClient } from '../workers/worker-client.js';
import { publishCatalogue } from './catalogue-file.js';
import type { LiveOptions } from './live-registration.js';
import { LiveRegistration } from './live-registration.js';
import type { QueueCaller } from './queue/caller/queue-caller.js';

/** What every job takes. */
export interface JobOptions extends ProjectOptions {
  /** Stops the job, as Ctrl-C does. */
  signal?: AbortSignal;
  onWarning?(warning: Warning): void;
  /** Hears that another process has stopped the whole job. */
  onStop?(): void;
}

/** One command's project, store and workers. */
export class Job {
  readonly project: Project;
  readonly store: Store;
  readonly signal: AbortSignal;
  readonly registration: LiveRegistration;
  readonly buildLocks: BuildLocks;
  /** The settings of the observer `live`, for each run that others should see. */
  live: ObserverSettings['live'];
  queue: QueueCaller | undefined;
  /** What it is playing, once that has a stored line. */
  resumable: string | undefined;
  readonly warn: (warning: Warning) => void;
  private readonly whole: Job | undefined;
  private readonly workers: WorkerClient[] = [];
  private readonly spares: WorkerClient[] = [];
  private readonly closers: (() => Promise<void>)[] = [];

  constructor(project: Project, options: JobOptions, whole?: Job) {
    const asked = new AbortController();
    const told = new Set<string>();
    this.project = project;
    this.whole = whole;
    this.signal = AbortSignal.any([options.signal ?? [], asked.signal].flat());
    this.warn = (warning) => {
      if (!told.has(warning.message)) options.onWarning?.(warning);
      told.add(warning.message);
    };
    this.store = new Store(project.resultsDir, this.warn);
    this.buildLocks = new BuildLocks(this.store.buildsDir);
    this.live = whole?.live;
    this.queue = whole?.queue;
    this.registration =
      whole?.registration ??
      new LiveRegistration(this.store.live, project.config, () => {
        options.onStop?.();
        asked.abort();
      });
  }

  /** From now on, pools send their seeds to a queue's workers. It fails if there are none. */
  async useQueue(url: string): Promise<void> {
    const { QueueCaller } = await import('./queue/caller/queue-caller.js');
    this.queue = await QueueCaller.open(url, this.warn, this.signal);
    this.registration.workers.add(this.queue);
  }

  /** Lets other processes see and stop the job, and holds it to the ceilings that they share. */
  async goLive(
    planIds: string[],
    workers: number,
    { pace }: LiveOptions,
    shard?: Shard,
  ): Promise<void> {
    await this.registration.enter(
      planIds,
      this.queue ? 1 : workers,
      shard && `${shard.index}/${shard.count}`,
    );
    this.live = { pace };
  }

  /** Starts workers now, so that they boot while the game is built and its words are read. */
  warmUp(count: number): void {
    this.spares.push(...Array.from({ length: count }, () => this.spawnWorker(this.signal)));
  }

  /** Ends the workers that `warmUp` started and nobody took. */
  dropSpares(): void {
    for (const spare of this.spares.splice(0)) void spare.close();
  }

  /** Every build is made or read through this, so that `clean` leaves it until the job ends. */
  openBuild<T extends Build | undefined>(open: (buildsDir: string) => T | Promise<T>): Promise<T> {
    return this.buildLocks.use(open, this.signal);
  }

  /** A worker on the game as it is today. */
  async startCurrentWorker(other?: GameSource): Promise<WorkerClient> {
    const source = other ?? needGame(this.project);
    const worker = this.takeWorker();
    this.store.create();
    await worker.load(await this.openBuild((dir) => currentBuild(source, dir)));
    if (!other) await publishCatalogue(this.store.dir, worker, this.project.config.limits ?? {});
    return worker;
  }

  startWorker(build: Build, signal = this.signal): Promise<WorkerClient> {
    return this.takeWorker(signal).load(build);
  }

  /** Does part of the job with workers of its own, which `signal` stops too, and which end with it. */
  async within<T>(signal: AbortSignal | undefined, work: (part: Job) => Promise<T>): Promise<T> {
    const ended = new AbortController();
    const signals = [this.signal, signal ?? [], ended.signal].flat();
    const part = new Job(
      this.project,
      { signal: AbortSignal.any(signals), onWarning: this.warn },
      this,
    );
    try {
      return await work(part);
    } finally {
      ended.abort();
      await part.close();
    }
  }

  /** Stops the job if these runs looked for files that the project has and their build lacks. */
  async refuseMissingFiles(build: Build, played: PlayedRun[]): Promise<void> {
    const lookups = played.flatMap(({ record, notes }) => {
      // A stored run is replayed as it was. A single run that ended on the error names the file itself.
      const exempt =
        record.planId === null && (!build.current || record.fault?.message.includes('ENOENT'));
      return exempt ? [] : (notes.lookups ?? []);
    });
    if (lookups.length === 0) return;
    await refuseMissingFiles(build, lookups, this.project).catch((error) => {
      // A resumed job would play the same build.
      (this.whole ?? this).resumable = undefined;
      throw error;
    });
  }

  /** Closes something, such as a browser, when the job is stopped or ends. */
  own<T extends { close(): Promise<void> }>(thing: T): T {
    let closing: Promise<void> | undefined;
    const close = () => {
      this.signal.removeEventListener('abort', close);
      closing ??= thing.close();
      return closing;
    };
    this.signal.addEventListener('abort', close);
    this.closers.push(close);
    return thing;
  }

  async close(): Promise<void> {
    for (const worker of this.workers) this.registration.workers.delete(worker);
    await Promise.all([
      ...this.workers.map((worker) => worker.close()),
      ...this.closers.map((close) => close()),
    ]);
    this.buildLocks.release();
  }

  private takeWorker(signal = this.signal): WorkerClient {
    return (signal === this.signal && this.spares.shift()) || this.spawnWorker(signal);
  }

  private spawnWorker(signal: AbortSignal | undefined): WorkerClient {
    const worker = new WorkerClient({
      signal,
      configLimits: this.project.config.limits,
      checkBatch: (build, played) => this.refuseMissingFiles(build, played),
    });
    this.workers.push(worker);
    this.registration.workers.add(worker);
    return worker;
  }
}

/** However `work` ends, no worker outlives it. */
export async function runJob<T>(
  options: JobOptions & Pick<LiveOptions, 'queue'>,
  work: (job: Job) => Promise<T>,
): Promise<T> {
  const job = new Job(await openProject(options), options);
  try {
    if (options.queue !== undefined) await job.useQueue(options.queue);
    return await work(job);
  } catch (thrown) {
    const error = isDiskFull(thrown) ? cannotWrite('a file', thrown) : thrown;
    if (error instanceof RunbackError && error.kind === 'file' && job.resumable) {
      error.message += '\nFinished runs are kept.';
      error.resumable = job.resumable;
    }
    throw error;
  } finally {
    await Promise.all([job.close(), job.queue?.close()]);
    job.registration.leave();
  }
}
