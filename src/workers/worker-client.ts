import { setMaxListeners } from 'node:events';
import { fileError, Interrupted } from '../errors.js';
import type { Build } from '../formats/build.js';
import type { LiveRun } from '../formats/live-record.js';
import type { Ending } from '../formats/run-record.js';
import { DEFAULT_LIMITS, describeEmergency, type Limits } from '../game/limits.js';
import { faultEnding, type HookCall } from '../play/faults.js';
import { ABORTED } from '../play/judge.js';
import type { SearchMessage, SearchRound } from '../play/search/protocol.js';
import type { GameInfo } from '../play/session.js';
import { BatchProgress, type PlayedRun } from './batch-progress.js';
import type { ObserverListeners } from './observers.js';
import type { Answer, Batch, PlayRequest, RunKey, WorkerMethods } from './protocol.js';
import { describeViewerFault, type FillingReport, type ViewRequest } from './viewer/protocol.js';
import { WorkerDied, WorkerProcess } from './worker-process.js';

export interface ClientOptions {
  signal?: AbortSignal;
  configLimits?: Partial<Limits>;
  /** This check sees each batch before it is returned, and may refuse it by throwing. */
  checkBatch?(build: Build, played: PlayedRun[]): Promise<void>;
}

/** A worker that has not obeyed a stop by then is killed. */
const STOP_DEADLINE_MS = 2000;

/** Plays runs of one build in a worker process, and replaces the process whenever a run ends it. */
export class WorkerClient {
  build!: Build;
  game!: GameInfo;
  private readonly options: ClientOptions;
  private child: WorkerProcess | undefined;
  /** How many runs this process has been given, and whether its modules can be made fresh again. */
  private childState = { runs: 0, isStale: false };
  private runCount = 0;
  private progress: BatchProgress | undefined;
  private view: ViewRequest | undefined;
  private deadline: NodeJS.Timeout | undefined;
  private closed = false;
  private reportsAgents = false;

  /** The process starts at once, and boots while the caller builds the game. */
  constructor(options: ClientOptions = {}) {
    const { signal, configLimits } = options;
    this.options = options;
    this.child = new WorkerProcess(configLimits?.memoryMb ?? DEFAULT_LIMITS.memoryMb);
    // Each worker adds a listener, and Node warns past ten.
    if (signal) setMaxListeners(0, signal);
    signal?.addEventListener('abort', this.stop);
  }

  async load(build: Build): Promise<this> {
    this.build = build;
    if (this.stopped) throw new Interrupted();
    this.game = await this.call('load', build, this.options.configLimits ?? {});
    return this;
  }

  /** Replaces a process that a run has ended, so that calls other than `play` can follow it. */
  async revive(): Promise<this> {
    await this.processFor({ ...DEFAULT_LIMITS, ...this.options.configLimits }, false);
    return this;
  }

  /** Holds a run open for a viewer. `onFilling` hears the reports of its overview's play. */
  async openReplay(view: ViewRequest, onFilling?: (report: FillingReport) => void): Promise<void> {
    const child = await this.processFor(view.setup.limits, false);
    await this.call('openReplay', view);
    child.onAnswer = ([kind, name, message]) =>
      kind === 'message' && name === 'filling' && onFilling?.(JSON.parse(message));
    this.view = view;
  }

  /** Makes any call but `play`. */
  async call<Name extends keyof WorkerMethods>(
    name: Name,
    ...args: Parameters<WorkerMethods[Name]>
  ) {
    try {
      return await (this.child as WorkerProcess).call(name, ...args);
    } catch (error) {
      if (!(error instanceof WorkerDied)) throw error;
      if (this.stopped) throw new Interrupted();
      if (this.view) {
        const ending = error.alarm && endingOf(error, this.view.setup.limits, error.alarm);
        throw fileError(
          ending ? describeViewerFault(ending) : `The replay failed: ${error.message}`,
        );
      }
      const problem = error.alarm ? 'it hung, or ran out of memory' : error.message;
      throw fileError(`The game does not load (${this.build.gameFile}): ${problem}`);
    }
  }

  /** Gives one result for each key, in any order, unless it is stopped first. */
  async play(
    request: PlayRequest,
    keys: RunKey[],
    listeners: ObserverListeners = {},
  ): Promise<PlayedRun[]> {
    const results: PlayedRun[] = [];
    // Playing again to place a death would ask for the debugger again.
    let announceCalls = request.observers?.debug !== undefined;
    for (let left = keys; left.length > 0 && !this.stopped; ) {
      const { played, unexplained } = await this.attempt(request, left, announceCalls, listeners);
      await this.options.checkBatch?.(this.build, played);
      const sound = played.filter((run) => !mayBeInherited(run));
      const done = new Set(sound.map(({ record }) => record.id));
      results.push(...sound);
      left = left.filter(({ id }) => !done.has(id));
      announceCalls ||= unexplained;
    }
    this.progress = undefined;
    return results;
  }

  async playOne(
    request: PlayRequest,
    key: RunKey,
    listeners?: ObserverListeners,
  ): Promise<PlayedRun> {
    const [played] = await this.play(request, [key], listeners);
    if (!played) throw new Interrupted();
    return played;
  }

  /** Plays a round of a search. If the process dies, this gives the ending that it met at a tick. */
  async search(
    round: SearchRound,
    limits: Limits,
    onMessage: (message: SearchMessage) => void,
  ): Promise<((tick: number) => Ending) | undefined> {
    try {
      const child = await this.processFor(limits, false);
      child.onAnswer = ([kind, name, message]) =>
        kind === 'message' && name === 'search' && onMessage(JSON.parse(message));
      await child.call('search', round);
      return undefined;
    } catch (error) {
      if (!(error instanceof WorkerDied)) throw error;
      this.child = undefined;
      return (tick) => endingOf(error, limits, error.alarm ?? { hook: 'tick', tick });
    }
  }

  /** The run under way, if its request has the observer `live`. */
  get live(): LiveRun[] {
    return [this.progress?.liveRun ?? []].flat();
  }

  /** Ends one run of the batch as `aborted`, if it is this worker's. */
  stopRun(id: string): void {
    const runNumber = this.progress?.numberOf(id);
    if (runNumber !== undefined) this.child?.order({ stop: runNumber });
  }

  reportAgents(agents: boolean): void {
    if (!this.progress) return;
    if (agents || this.reportsAgents) this.child?.order({ agents });
    this.reportsAgents = agents;
  }

  /** While it is held, the worker blocks as soon as its pipe is full. */
  hold(held: boolean): void {
    this.child?.hold(held);
  }

  async close(): Promise<void> {
    this.closed = true;
    this.options.signal?.removeEventListener('abort', this.stop);
    clearTimeout(this.deadline);
    await this.child?.close();
  }

  get stopped(): boolean {
    return this.closed || this.deadline !== undefined || (this.options.signal?.aborted ?? false);
  }

  /** Ends the run under way as `aborted`, and plays no more. */
  readonly stop = (): void => {
    if (this.deadline) return;
    this.child?.order({ stop: 'all' });
    this.deadline = setTimeout(() => void this.child?.close(), STOP_DEADLINE_MS);
  };

  /** Gives a loaded process with room for `memoryMb`, which is a new one if the last will not do. */
  private async processFor(
    { memoryMb }: Limits,
    needsFreshModules: boolean,
  ): Promise<WorkerProcess> {
    if (this.child?.hasRoomFor(memoryMb) && !(needsFreshModules && this.childState.isStale))
      return this.child;
    void this.child?.close();
    const child = new WorkerProcess(memoryMb);
    [this.child, this.childState] = [child, { runs: 0, isStale: false }];
    await this.load(this.build);
    return child;
  }

  /** Plays until the keys run out or the process dies. */
  private async attempt(
    asked: PlayRequest,
    keys: RunKey[],
    announceCalls: boolean,
    listeners: ObserverListeners,
  ) {
    // A death that leaves no word must not take the log with it.
    const request = announceCalls
      ? { ...asked, observers: { ...asked.observers, log: true as const } }
      : asked;
    const batch: Batch = { request, keys, firstRunNumber: this.runCount + 1, announceCalls };
    const progress = new BatchProgress(batch, this.game, this.build.hash);
    const { played } = progress;
    const allListeners = { ...listeners, ...progress.listeners };
    this.runCount += keys.length;
    this.progress = progress;
    try {
      const child = await this.processFor(request.setup.limits, request.isolate !== false);
      child.onAnswer = (answer) => {
        if (answer[0] === 'call') progress.call = JSON.parse(answer[1]);
        if (answer[0] !== 'run') return passMessage(answer, allListeners);
        const { notes } = progress.addRun(answer);
        this.childState = { runs: notes.earlierRuns + 1, isStale: notes.needsNewProcess ?? false };
        if (notes.fatal) void child.close();
      };
      await child.call('play', batch);
    } catch (error) {
      if (error instanceof WorkerDied) {
        this.child = undefined;
        return {
          played,
          unexplained: !played.at(-1)?.notes.fatal && !this.recordLostRun(batch, progress, error),
        };
      }
      if (!(error instanceof Interrupted)) throw error;
    }
    return { played, unexplained: false };
  }

  /** Records the run that a process died in, and says whether it is known which one that was. */
  private recordLostRun(batch: Batch, progress: BatchProgress, death: WorkerDied): boolean {
    const { alarm } = death;
    const finished = progress.played.length;
    const alarmedAt = alarm ? alarm.runNumber - batch.firstRunNumber : -1;
    const index = alarmedAt >= 0 ? alarmedAt : batch.announceCalls && !this.stopped ? finished : -1;
    const key = batch.keys[index];
    if (!key) return false;
    if (alarm && alarmedAt >= 0) progress.call = alarm;
    const ending = endingOf(death, batch.request.setup.limits, progress.call);
    progress.addLostRun(key, ending, this.childState.runs + index - finished);
    return true;
  }
}

function passMessage(answer: Answer, listeners: ObserverListeners): void {
  if (answer[0] !== 'message') return;
  const [, observer, message, json] = answer;
  listeners[observer as keyof ObserverListeners]?.(JSON.parse(message) as never, json);
}

/**
 * Earlier runs may have filled the process's memory, or left the callback that ended it, so such a
 * run is played again in a new one. A hang is not, since it would cost its whole timeout again.
 */
function mayBeInherited({ record: { fault }, notes }: PlayedRun): boolean {
  return Boolean(notes.fatal && fault && fault.kind !== 'hang' && notes.earlierRuns > 0);
}

function endingOf({ alarm, message }: WorkerDied, limits: Limits, call: HookCall): Ending {
  if (!alarm) return faultEnding('exit', message, call);
  if (alarm.emergency === 'stop') return ABORTED;
  return faultEnding(alarm.emergency, describeEmergency(alarm.emergency, limits), call);
}
