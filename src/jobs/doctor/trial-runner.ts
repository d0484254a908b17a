// Where the doctor plays a seed again and again, with one thing changed each time.

import { Interrupted } from '../../errors.js';
import type { Build } from '../../formats/build.js';
import type { InputLog } from '../../formats/recording.js';
import type { RunRecord } from '../../formats/run-record.js';
import type { Setup } from '../../game/contract.js';
import type { Limits } from '../../game/limits.js';
import type { Nudge, Spied } from '../../runtimes/node/doctor/exam.js';
import { type Exam, type ExamNotes, emptyNotes } from '../../runtimes/node/doctor/exam.js';
import type { Job } from '../../schedule/job.js';
import type { PlayedRun } from '../../workers/batch-progress.js';
import type { PlayRequest, RunKey } from '../../workers/protocol.js';
import type { WorkerClient } from '../../workers/worker-client.js';

export interface Subject extends Setup {
  limits: Limits;
}

/** One play, on fresh modules unless `after` says what used them first. */
export interface Trial extends Exam {
  subject: Subject;
  /** Watch the game's calls to the engine, from before its modules are evaluated. */
  spy?: true;
  /** It needs `spy`. */
  nudge?: Nudge;
  /** Replays these inputs to `stopAt`, whatever the outcome, in place of asking the bot. */
  log?: InputLog;
  from?: PlayRequest['from'];
  after?: Trial[];
  /** Fresh modules still share the built-ins. This starts from fresh ones too. */
  newProcess?: boolean;
}

export interface Result extends ExamNotes {
  record: RunRecord;
  spied?: Spied;
}

/** A worker, or a page of Chromium. */
interface Bench {
  playOne(spec: PlayRequest, key: RunKey): Promise<Pick<PlayedRun, 'record' | 'observed'>>;
}

/** No play starts once the budget is well past. */
export class OutOfTime extends Error {}

/** For work that only adds to what is known already. */
export async function unlessOutOfTime<T>(work: Promise<T>): Promise<T | undefined> {
  try {
    return await work;
  } catch (error) {
    if (error instanceof OutOfTime) return undefined;
    throw error;
  }
}

/** A check that is under way when the budget ends may go on for this long. */
export const GRACE_MS = 8000;

/** Two workers, so that the two sides of a check never share a process. */
export class Lab {
  readonly build: Build;
  plays = 0;
  ticks = 0;
  /** Set for a game that keeps state on a built-in, which only a new process is free of. */
  alwaysNewProcess = false;
  /** A play that hung or ran out of memory, which is too slow to meet again. */
  stuck: Result | undefined;
  /** On the clock of `performance.now()`. */
  deadlineMs = Infinity;
  private readonly job: Job;
  private readonly workers: [WorkerClient, Bench];

  constructor(job: Job, workers: [WorkerClient, Bench]) {
    this.job = job;
    this.workers = workers;
    this.build = workers[0].build;
  }

  get late(): boolean {
    return performance.now() > this.deadlineMs;
  }

  /** Until the budget ends. */
  get leftMs(): number {
    return this.deadlineMs - performance.now();
  }

  async play(trial: Trial, bench: 0 | 1 = 0): Promise<Result> {
    const isNew = trial.newProcess || this.alwaysNewProcess;
    const own = isNew ? await this.job.startWorker(this.build) : undefined;
    const worker = own ?? this.workers[bench];
    try {
      const earlier = trial.after ?? [];
      for (const [index, before] of earlier.entries())
        await this.playOn(worker, before, index === 0);
      return await this.playOn(worker, trial, earlier.length === 0);
    } finally {
      await own?.close();
    }
  }

  async playBoth(a: Trial, b: Trial): Promise<[Result, Result]> {
    const plays = [this.play(a, 0), this.play(b, 1)] as const;
    // If one fails, the other's worker must be free before anything else is asked of it.
    await Promise.allSettled(plays);
    return Promise.all(plays);
  }

  private async playOn(worker: Bench, trial: Trial, isolate: boolean): Promise<Result> {
    if (performance.now() > this.deadlineMs + GRACE_MS) throw new OutOfTime();
    const { seed } = trial.subject;
    const played = await worker.playOne(specOf(trial, isolate), { id: 'trial', seed });
    if (this.job.signal.aborted) throw new Interrupted();
    return this.count(played, trial);
  }

  /** Adds a play to the totals. */
  count({ record, observed }: Pick<PlayedRun, 'record' | 'observed'>, { from }: Trial): Result {
    this.plays++;
    this.ticks += record.ticks - (from?.tick ?? 0);
    // A run that took its process down leaves no notes.
    const result = { record, ...(observed.examine ?? emptyNotes()), spied: observed.spy };
    if (record.fault?.kind === 'hang' || record.fault?.kind === 'memory') this.stuck ??= result;
    return result;
  }
}

export function specOf(trial: Trial, isolate: boolean): PlayRequest {
  const { subject, log, from, after, newProcess, spy, nudge, ...exam } = trial;
  const { seed, ...setup } = subject;
  // It keeps no recording, whose checkpoints fall by the clock and would make `save` look like chance.
  return {
    setup,
    from,
    inputs: log,
    stop: log && exam.stopAt !== undefined ? { atTick: exam.stopAt } : undefined,
    skipMetrics: !exam.sampleMetrics,
    isolate,
    observers: {
      examine: { ...exam, logInputs: !log },
      spy: spy && { nudge, stopAt: exam.stopAt },
    },
  };
}

/** Whether the doctor ended the play, and not the game. */
export const wasStopped = ({ record }: Result): boolean => record.verdict === 'aborted';
