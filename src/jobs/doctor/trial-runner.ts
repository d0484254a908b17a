// A trial is one play of a seed. The doctor plays a seed many times, with one thing changed each time.

import { Interrupted } from '../../errors.js';
import type { Build } from '../../formats/build.js';
import type { RunRecord } from '../../formats/run-record.js';
import { Replay, type ReplayWorker } from '../../replay/replay.js';
import type { ReplaySource } from '../../replay/source.js';
import type { Job } from '../../schedule/job.js';
import type { PlayedRun } from '../../workers/batch-progress.js';
import type { ObserverResults, ObserverSettings } from '../../workers/observers.js';
import type { WorkerClient } from '../../workers/worker-client.js';
import { RealTimeUses } from './real-time.js';

export type TrialSetup = ReplaySource['setup'];

/** A trial is a replay with the settings of its observers. Given a `log`, it plays to `stopAt` whatever the outcome. */
export interface Trial extends Omit<ReplaySource, 'lastTick'>, Omit<ObserverSettings, 'log'> {
  /** The metrics are sampled each game second, and not only at the end. */
  sampleMetrics?: boolean;
  /** These trials use the modules first. Without them, the modules are fresh. */
  after?: Trial[];
  /** Fresh modules still share the built-ins, and a new process does not. */
  newProcess?: boolean;
}

/** A run that took its process down has only its record. */
export interface TrialResult extends ObserverResults {
  record: RunRecord;
  sampleMetrics?: boolean;
}

type Played = Pick<PlayedRun, 'record' | 'observed'>;

/** A worker or a page of Chromium can play a trial. */
type TrialClient = ReplayWorker<Played>;

/** A check that is under way when the budget ends may go on for this long. */
export const GRACE_MS = 8000;

/** A trial throws this in place of starting, once the grace is over too. */
class OutOfTime extends Error {}

/** Gives undefined if time runs out in this work. */
export function unlessOutOfTime<T>(work: Promise<T>): Promise<T | undefined> {
  return work.catch((error) => (error instanceof OutOfTime ? undefined : Promise.reject(error)));
}

/** If one side fails, the other's worker must be free before anything else is asked of it. */
export async function bothSides<T>(work: (side: 0 | 1) => Promise<T>): Promise<[T, T]> {
  const sides = [work(0), work(1)] as const;
  await Promise.allSettled(sides);
  return Promise.all(sides);
}

/** Plays trials on two workers, so that the two sides of a check never share a process. */
export class TrialRunner {
  readonly job: Job;
  readonly build: Build;
  readonly realTimeUses = new RealTimeUses();
  plays = 0;
  ticks = 0;
  /** The game keeps state on a built-in, which only a new process is free of. */
  alwaysNewProcess = false;
  /** This trial hung or ran out of memory, which is too slow to meet again. */
  overLimit: TrialResult | undefined;
  /** The budget ends at this value of `performance.now()`. */
  deadlineMs = Infinity;
  private readonly clients: [WorkerClient, TrialClient];

  constructor(job: Job, clients: [WorkerClient, TrialClient]) {
    this.job = job;
    this.clients = clients;
    this.build = clients[0].build;
  }

  /** Whether anything of one run can be left for the next. */
  get reusesCode(): boolean {
    return !this.clients[0].game.lacks?.reuse;
  }

  get isOverBudget(): boolean {
    return this.leftMs < 0;
  }

  get leftMs(): number {
    return this.deadlineMs - performance.now();
  }

  async play(trial: Trial, side: 0 | 1 = 0): Promise<TrialResult> {
    const { after = [], newProcess } = trial;
    const isNew = newProcess || this.alwaysNewProcess;
    const own = isNew ? await this.job.startWorker(this.build) : undefined;
    const client = own ?? this.clients[side];
    try {
      for (const [index, before] of after.entries()) await this.playOn(client, before, index === 0);
      return await this.playOn(client, trial, after.length === 0);
    } finally {
      await own?.close();
    }
  }

  playBoth(...trials: [Trial, Trial]): Promise<[TrialResult, TrialResult]> {
    return bothSides((side) => this.play(trials[side], side));
  }

  private async playOn(client: TrialClient, trial: Trial, isolate: boolean): Promise<TrialResult> {
    if (this.leftMs < -GRACE_MS) throw new OutOfTime();
    const { setup, log, from, sampleMetrics, after, newProcess, ...asked } = trial;
    const observers: ObserverSettings = {
      ...asked,
      faultPath: true,
      setupMs: true,
      inputLog: log ? undefined : true,
      reportHashes: { every: asked.stateHashes },
    };
    const replay = new Replay(client, { setup, log, from, lastTick: log && asked.stopAt });
    const played = await replay.play({ skipMetrics: !sampleMetrics, isolate, observers });
    if (this.job.signal.aborted) throw new Interrupted();
    return this.count(played, trial);
  }

  /** Adds a played trial to the totals. */
  count({ record, observed }: Played, { from, sampleMetrics }: Trial): TrialResult {
    this.plays++;
    this.realTimeUses.add(record);
    this.ticks += record.ticks - (from?.tick ?? 0);
    const result = { ...observed, record, sampleMetrics };
    const kind = record.fault?.kind;
    if (kind === 'hang' || kind === 'memory') this.overLimit ??= result;
    return result;
  }
}

/** Whether the doctor ended the trial, and not the game. */
export const wasStopped = ({ record }: TrialResult): boolean => record.verdict === 'aborted';

/** Makes a trial stop at this tick, unless it stops sooner. */
export const stopBy = (trial: Trial, tick: number): Trial => ({
  ...trial,
  stopAt: Math.min(trial.stopAt ?? Infinity, tick),
});
