// The parent's view of one batch in one process: its finished runs, and what is known of the next.
import type { LiveRun } from '../formats/live-record.js';
import type { Ending, LogLine, RunRecord } from '../formats/run-record.js';
import type { HookCall } from '../play/faults.js';
import type { LiveUpdate } from '../play/observers/live.js';
import type { GameInfo } from '../play/session.js';
import { outcomeOfLoss } from '../play/telemetry.js';
import { LogTail } from './log-tail.js';
import type { ObserverListeners, ObserverResults } from './observers.js';
import type { Answer, Batch, RunKey, WorkerNotes } from './protocol.js';
import { toRecord } from './to-record.js';

export interface PlayedRun {
  record: RunRecord;
  /** The record and its recording as the worker wrote them, so that storing them costs no encoding. */
  recordText: string;
  recordingText: string | undefined;
  observed: ObserverResults;
  notes: WorkerNotes;
  /** The game's whole log, if the request had the observer `log`. */
  log?: string;
}

export class BatchProgress {
  readonly played: PlayedRun[] = [];
  /** The last call that the worker announced. */
  call: HookCall = { hook: 'create', tick: 0 };
  private readonly batch: Batch;
  private readonly game: GameInfo;
  private readonly build: string;
  private readonly startedAt = new Date();
  private logTail = new LogTail();
  private log = '';
  /** The records of short runs arrive late, so an update may be of a later run than the next. */
  private live = { index: 0, sinceMs: Date.now(), update: {} as Partial<LiveUpdate> };

  constructor(batch: Batch, game: GameInfo, build: string) {
    this.batch = batch;
    this.game = game;
    this.build = build;
  }

  readonly listeners: ObserverListeners = {
    log: (line: LogLine) => {
      this.logTail.add(line);
      this.log += `[tick ${line.tick}] ${line.text}\n`;
    },
    live: (update) => {
      const index = update.runNumber - this.batch.firstRunNumber;
      this.moveLiveTo(index);
      if (index === this.live.index) Object.assign(this.live.update, update);
    },
  };

  addRun([, notes, observed, recordText, recordingText]: Answer &
    ['run', ...unknown[]]): PlayedRun {
    return this.add({
      record: JSON.parse(recordText),
      recordText,
      recordingText: recordingText || undefined,
      observed: JSON.parse(observed),
      notes: JSON.parse(notes),
    });
  }

  /** Adds the record of a run whose process took everything else with it. */
  addLostRun(key: RunKey, ending: Ending, earlierRuns: number): void {
    const { batch, game, build, startedAt } = this;
    const { request } = batch;
    const record = toRecord({ request, key, game, build }, outcomeOfLoss(ending, this.call.tick), {
      log: this.logTail.toRecord(),
      startedAt: startedAt.toISOString(),
      durationMs: Date.now() - startedAt.getTime(),
    });
    const notes = {
      fresh: request.isolate !== false || earlierRuns === 0,
      earlierRuns,
      fatal: true,
    };
    const recordText = JSON.stringify(record);
    this.add({ record, recordText, recordingText: undefined, observed: {}, notes });
  }

  /** Gives undefined if the run is not in this batch. */
  numberOf(id: string): number | undefined {
    const index = this.batch.keys.findIndex((key) => key.id === id);
    return index < 0 ? undefined : this.batch.firstRunNumber + index;
  }

  /** The run under way, if the request has the observer `live`. */
  get liveRun(): LiveRun | undefined {
    const { setup, plan, origin, observers } = this.batch.request;
    const { scenario, options, limits } = setup;
    const { index, sinceMs, update } = this.live;
    const { runNumber, ...known } = update;
    const key = this.batch.keys[index];
    if (!key || !observers?.live) return undefined;
    return {
      ...key,
      ...{ game: this.game.name, build: this.build, ticksPerSecond: this.game.ticksPerSecond },
      ...{ planId: plan?.id ?? null, scenario, options, limits, pace: observers.live.pace ?? null },
      ...{ tick: 0, state: null, progress: null, timeline: [], milestones: [], agents: [] },
      ...known,
      origin,
      startedAt: new Date(sinceMs).toISOString(),
      pid: process.pid,
    };
  }

  private add(run: PlayedRun): PlayedRun {
    if (this.batch.request.observers?.log) run.log = this.log;
    this.played.push(run);
    this.moveLiveTo(this.played.length);
    [this.call, this.logTail, this.log] = [{ hook: 'create', tick: 0 }, new LogTail(), ''];
    return run;
  }

  private moveLiveTo(index: number): void {
    if (index > this.live.index) this.live = { index, sinceMs: Date.now(), update: {} };
  }
}
