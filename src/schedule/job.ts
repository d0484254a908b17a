import { RunbackError, type Warning } from '../errors.js';
import type { Build } from '../formats/build.js';
import type { Origin } from '../formats/origin.js';
import type { Shard } from '../formats/run-record.js';
import { currentBuild } from '../project/current-build.js';
import { refuseMissingFiles } from '../project/missing-files.js';
import {
  type GameSource,
  needGame,
  openProject,
  openResults,
  type Project,
  type ProjectOptions,
} from '../project/project.js';
import { BuildLocks } from '../store/build-locks.js';
import { cannotWrite, isDiskFull } from '../store/files.js';
import { type OnIndexing, Store } from '../store/store.js';
import type { PlayedRun } from '../workers/batch-progress.js';
import type { ObserverSettings } from '../workers/observers.js';
import type { PlayRequest } from '../workers/protocol.js';
import type { WorkerClient } from '../workers/worker-client.js';
import { publishCatalogue } from './catalogue-file.js';
import { JobWorkers } from './job-workers.js';
import type { LiveOptions } from './live-registration.js';
import { LiveRegistration } from './live-registration.js';
import type { LogOptions } from './log-and-debug.js';
import type { QueueCaller } from './queue/caller/queue-caller.js';

export interface JobOptions extends ProjectOptions {
  /** Stops the job, as Ctrl-C does. */
  signal?: AbortSignal;
  onWarning?(warning: Warning): void;
  /** Is called when another process stops the whole job. */
  onStop?(): void;
  /** Is called while many new records are indexed, and last with all done. */
  onIndexing?: OnIndexing;
}

/** A job holds one command's project, store and workers, and the options that all its runs share. */
export class Job {
  readonly project: Project;
  readonly store: Store;
  readonly signal: AbortSignal;
  readonly warn: (warning: Warning) => void;
  readonly workers: JobWorkers;
  readonly registration: LiveRegistration;
  readonly buildLocks: BuildLocks;
  /** Each run that other processes should see gets these settings for the observer `live`. */
  readonly live: ObserverSettings['live'];
  readonly onLive: LiveOptions['onLive'];
  readonly onLog: LogOptions['onLog'];
  queue: QueueCaller | undefined;
  /** An error advises resuming this id, which is set once its first line is stored. */
  resumable: string | undefined;
  private readonly closers: (() => Promise<void>)[] = [];

  constructor(project: Project, options: JobOptions & LiveOptions & LogOptions) {
    const stop = new AbortController();
    const warned = new Set<string>();
    this.project = project;
    this.signal = AbortSignal.any([options.signal ?? [], stop.signal].flat());
    this.warn = (warning) => {
      if (!warned.has(warning.message)) options.onWarning?.(warning);
      warned.add(warning.message);
    };
    this.live = { pace: options.pace };
    this.onLive = options.onLive;
    this.onLog = options.onLog;
    this.store = new Store(project.resultsDir, this.warn, options.onIndexing);
    this.buildLocks = new BuildLocks(this.store.buildsDir);
    this.workers = new JobWorkers({
      signal: this.signal,
      configLimits: project.config.limits,
      checkBatch: (build, played) => this.refuseMissingFiles(build, played),
    });
    this.registration = new LiveRegistration(this.store.live, project.config, {
      workers: () => [this.workers.all, this.queue ?? []].flat(),
      stop() {
        options.onStop?.();
        stop.abort();
      },
    });
  }

  /** Lets other processes see and stop the job, and holds it to the ceilings that they share. */
  goLive(ids: string[], workers: number, shard?: Shard): Promise<void> {
    const share = shard && `${shard.index}/${shard.count}`;
    return this.registration.enter(ids, this.queue ? 1 : workers, share);
  }

  /** Every build is made or read through this, so that `clean` leaves it until the job ends. */
  openBuild<T extends Build | undefined>(open: (buildsDir: string) => T | Promise<T>): Promise<T> {
    return this.buildLocks.use(open, this.signal);
  }

  /** Starts a worker on the game as it is today. */
  async startCurrentWorker(other?: GameSource): Promise<WorkerClient> {
    const source = other ?? needGame(this.project);
    const worker = this.workers.take();
    this.store.create();
    await worker.load(await this.openBuild((dir) => currentBuild(source, dir, this.signal)));
    if (!other) await publishCatalogue(this.store.dir, worker, this.project.config.limits ?? {});
    return worker;
  }

  startWorker(build: Build, signal = this.signal): Promise<WorkerClient> {
    return this.workers.take(signal).load(build);
  }

  /** Works out the origin of a setup that this worker is about to play. */
  async originOf(
    worker: WorkerClient,
    { scenario, options, limits }: PlayRequest['setup'],
    repeats?: Origin['repeats'],
  ): Promise<Origin> {
    const configLimits = this.project.config.limits ?? {};
    const changed = await worker.call('changed', { scenario, options, limits }, configLimits);
    return { changed, ...(repeats && { repeats }) };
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
      this.resumable = undefined;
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
    await Promise.all([this.workers.close(), ...this.closers.map((close) => close())]);
    this.buildLocks.release();
  }
}

/** However `work` ends, no worker outlives it. */
export async function runJob<T>(
  options: JobOptions & LiveOptions & LogOptions,
  work: (job: Job) => Promise<T>,
  open: (options: JobOptions) => Promise<Project> = openProject,
): Promise<T> {
  const job = new Job(await open(options), options);
  try {
    if (options.queue !== undefined) {
      // The job's one local worker boots while the queue's packages load.
      job.workers.startSpares(1);
      const { QueueCaller } = await import('./queue/caller/queue-caller.js');
      job.queue = await QueueCaller.open(options.queue, job.warn, job.signal);
    }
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

/** A job that only reads results or stops runs goes on with a broken config. */
export function runReadingJob<T>(options: JobOptions, work: (job: Job) => Promise<T>): Promise<T> {
  return runJob(options, work, openResults);
}
