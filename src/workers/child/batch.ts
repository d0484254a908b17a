import { block } from '../../block.js';
import { type Ending, type Fault, isFailure } from '../../formats/run-record.js';
import { HOOK } from '../../play/call-state.js';
import { CheckpointBudget } from '../../play/checkpoints.js';
import { ABORTED } from '../../play/judge.js';
import { createObservers, type Observer, type PlayAgain } from '../../play/observer.js';
import { RecordingObserver } from '../../play/observers/record.js';
import { Run } from '../../play/run.js';
import type { GameInfo } from '../../play/session.js';
import { realNow, realTimestamp } from '../../play/time/real-clock.js';
import type { ModuleLoader } from '../../runtimes/node/loaded-game.js';
import type { Runtime } from '../../runtimes/runtime.js';
import { OBSERVERS, type ObserverResults, type WorkerContext } from '../observers.js';
import type { Batch, PlayRequest, RunKey, WorkerNotes } from '../protocol.js';
import { toRecord } from '../to-record.js';
import { channelOf, queue, send } from './channel.js';
import type { GameLog } from './game-log.js';
import type { SharedLimits } from './shared-limits.js';

/** A run that is over within one of the supervisor's polls has its memory checked at its end. */
const CHECK_MEMORY_AFTER_MS = 5;
/** A person at a debugger may take any time. */
const NO_LIMITS = { hangTimeoutS: 0, memoryMb: 0 };

interface ActiveRun {
  batch: Batch;
  key: RunKey;
  run: Run;
  fresh: boolean;
  recording: RecordingObserver | undefined;
  results(): ObserverResults;
  startedAt: string;
  startMs: number;
  observers: Observer[];
  /** These are noted when the run is over, before any further play of it. */
  ended?: { endMs: number; timersFired: number };
}

/** Plays batches of runs in a worker, and reports each run to the parent. */
export class BatchRunner {
  reportedRuns = 0;
  private readonly runtime: Runtime;
  private readonly gameLog: GameLog;
  private readonly limits: SharedLimits;
  private readonly onOverMemory: () => void;
  private readonly budget = new CheckpointBudget();
  private active: ActiveRun | undefined;
  /** A fault may have left the modules halfway through a change, and an observer may have patched them. */
  private modulesAreSpoiled = false;
  private ownBytes = 0;

  constructor(runtime: Runtime, gameLog: GameLog, limits: SharedLimits, onOverMemory: () => void) {
    this.runtime = runtime;
    this.gameLog = gameLog;
    this.limits = limits;
    this.onOverMemory = onOverMemory;
  }

  async play(batch: Batch): Promise<void> {
    const { runtime } = this;
    const { calls } = runtime;
    calls.onEnter = batch.announceCalls ? () => this.announceCall() : undefined;
    for (const [index, key] of batch.keys.entries()) {
      calls.runNumber = batch.firstRunNumber + index;
      const active = await this.prepare(batch, key);
      await active.run.play();
      if (realNow() - active.startMs > CHECK_MEMORY_AFTER_MS && this.limits.isOverMemory())
        this.onOverMemory();
      // A promise that the run rejected and left must surface now, and not in the next run.
      calls.enter(HOOK.background, active.run.tick);
      await runtime.settle();
      runtime.dropTimers();
      active.ended = { endMs: realNow(), timersFired: runtime.timersFired };
      for (const observer of active.observers) {
        const review = observer.review?.(this.playAgain);
        if (review) await this.awaitReview(active, review);
      }
      const { needsNewProcess } = this.report(active, false);
      if (calls.allStopped || (needsNewProcess && batch.request.isolate !== false)) break;
    }
  }

  /** Reports the run under way with this ending, if there is one. The process must end next. */
  reportFatal(ending: Ending): boolean {
    const { active } = this;
    if (!active) return false;
    // A run that has its verdict keeps it, whatever a look or a further play meets.
    const isLooking = active.run.ending && active.observers.some((it) => it.isLooking);
    if (ending === ABORTED || !(active.ended || isLooking)) active.run.end(ending);
    this.report(active, true);
    return true;
  }

  private async awaitReview({ run }: ActiveRun, review: Promise<void>): Promise<void> {
    await review;
    // A review that was cut short would leave a record that says too little.
    if (this.runtime.calls.stopRequested) run.end(ABORTED);
  }

  private readonly playAgain: PlayAgain = async (untilTick, observer) => {
    const { runtime, gameLog, limits } = this;
    const { calls } = runtime;
    const { batch, key, run } = this.active as ActiveRun;
    const { request } = batch;
    // A debugger would stop in this play too.
    if (request.observers?.debug !== undefined || calls.stopRequested) return undefined;
    gameLog.isMuted = true;
    this.modulesAreSpoiled ||= run.ending?.fault !== undefined;
    limits.set(limits.forModules);
    try {
      await this.renewModules(request);
    } catch {
      return undefined;
    }
    // The first world may not have been collected yet.
    limits.set({ ...request.setup.limits, memoryMb: 2 * request.setup.limits.memoryMb });
    const asked = { ...request, stop: { atTick: untilTick }, skipMetrics: true };
    const again = new Run(runtime.openSession(), asked, key.seed, [observer]);
    await again.play();
    calls.enter(HOOK.background, again.tick);
    await runtime.settle();
    runtime.dropTimers();
    calls.enter(HOOK.idle, 0);
    this.modulesAreSpoiled ||= again.ending?.fault !== undefined;
    return again.outcome();
  };

  private async renewModules({ isolate }: PlayRequest): Promise<void> {
    if (isolate !== false || this.modulesAreSpoiled) await this.runtime.refresh();
    else this.runtime.reuse();
  }

  private readonly countOwnBytes = (bytes: number): void => {
    this.ownBytes += bytes;
    this.limits.addOwnBytes(bytes);
  };

  private announceCall(): void {
    const { hook, tick } = this.runtime.calls;
    if (hook !== 'idle') send('call', JSON.stringify({ hook, tick }));
  }

  private async prepare(batch: Batch, key: RunKey): Promise<ActiveRun> {
    const { runtime, gameLog, limits, countOwnBytes } = this;
    const { request } = batch;
    const { seed } = key;
    const context: WorkerContext = { runtime, seed, gameLog, countOwnBytes, block };
    const { observers, results } = createObservers(
      OBSERVERS,
      request.observers ?? {},
      channelOf,
      context,
    );
    const loader = observers.find((observer) => 'loadModules' in observer) as
      | ModuleLoader
      | undefined;
    const isDebugged = request.observers?.debug !== undefined;

    limits.set(isDebugged ? NO_LIMITS : limits.forModules);
    if (loader) await loader.loadModules();
    else if (!runtime.fresh) await this.renewModules(request);
    this.modulesAreSpoiled = loader !== undefined;
    runtime.calls.enter(HOOK.idle, 0);
    limits.set(isDebugged ? NO_LIMITS : request.setup.limits);

    // A replay has its recording already. An exploration's run is given inputs too, but is a new run.
    const isNew = !request.inputs || request.plan !== undefined;
    const isRecorded = isNew && (request.keep ?? 'none') !== 'none';
    const recording = isRecorded ? new RecordingObserver(this.budget, countOwnBytes) : undefined;
    const { fresh } = runtime;
    const all = recording ? [recording, ...observers] : observers;
    const run = new Run(runtime.openSession(), request, seed, all);
    gameLog.begin();
    const times = { startedAt: realTimestamp(), startMs: realNow() };
    this.active = {
      batch,
      key,
      run,
      fresh,
      recording,
      observers,
      results,
      ended: undefined,
      ...times,
    };
    return this.active;
  }

  private report(active: ActiveRun, fatal: boolean): WorkerNotes {
    const { batch, key, run, fresh, recording, startedAt, startMs, ended } = active;
    const { runtime, gameLog } = this;
    const { request } = batch;
    runtime.calls.enter(HOOK.idle, 0);
    this.active = undefined;
    const tail = gameLog.end();
    const outcome = run.outcome();
    const { fault, verdict } = outcome;
    const durationMs = Math.round(((ended?.endMs ?? realNow()) - startMs) * 100) / 100;
    this.modulesAreSpoiled ||= fault !== undefined;
    const results = active.results();
    const record = toRecord(
      { request, key, game: run.game, build: runtime.build.hash },
      outcome,
      {
        log: isFailure(verdict) ? tail.toRecord((text) => runtime.relativize(text)) : undefined,
        startedAt,
        durationMs,
      },
      results,
    );
    const notes: WorkerNotes = {
      fresh,
      earlierRuns: this.reportedRuns++,
      fatal: fatal || undefined,
      timersFired: (ended?.timersFired ?? runtime.timersFired) || undefined,
      ...runtime.takeNotes(),
    };
    // A captured state needs the inputs that led to it, however the run went on.
    const isOfUse =
      replaysFromLog(run.game, fault, fatal && !ended) || results.capture !== undefined;
    const recordingText = isOfUse && keeps(request, verdict) ? recording?.text(key.id) : undefined;
    this.countOwnBytes(-this.ownBytes);
    // The record holds the scan, the symptoms and the cost already.
    const suspects = results.cost?.suspects;
    const observed = JSON.stringify({
      ...results,
      scan: undefined,
      symptoms: undefined,
      cost: suspects && { suspects },
    });
    const sendRun = fatal || batch.announceCalls ? send : queue;
    sendRun('run', JSON.stringify(notes), observed, JSON.stringify(record), recordingText ?? '');
    return notes;
  }
}

function keeps({ keep }: PlayRequest, verdict: string): boolean {
  return keep === 'all' || (keep === 'failures' && isFailure(verdict));
}

/**
 * Only the bot can meet its own fault again, and an error that nothing caught may be the bot's.
 * Memory runs out at no exact tick.
 */
function replaysFromLog(game: GameInfo, fault: Fault | undefined, fatal: boolean): boolean {
  // A game that died in another process took its last inputs with it, unless it is a linked program.
  if (!fatal && fault?.kind === 'exit' && !game.protocol) return false;
  return fault?.hook !== 'bot' && !(fatal && fault?.kind === 'error') && fault?.kind !== 'memory';
}
