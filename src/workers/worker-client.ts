import { setMaxListeners } from 'node:events';
import { fileError, Interrupted } from '../errors.js';
import type { Build } from '../formats/build.js';
import type { LiveRun } from '../formats/live-record.js';
import type { Ending, LogLine, RunRecord } from '../formats/run-record.js';
import { DEFAULT_LIMITS, type Limits } from '../game/limits.js';
import { faultEnding, type Place } from '../play/faults.js';
import { ABORTED } from '../play/judge.js';
import { TelemetryLog } from '../play/telemetry.js';
import type { StoredRun } from '../store/store.js';
import { LiveBatch } from './live-batch.js';
import { LogTail } from './log-tail.js';
import {
  type Answer,
  type Calls,
  describeEmergency,
  type GameInfo,
  type PlayRequest,
  type RunKey,
  type RunNotes,
} from './protocol.js';
import { toRecord } from './to-record.js';
import { describeViewerFault, type ViewRequest } from './viewer/protocol.js';
import { WorkerDied, WorkerProcess } from './worker-process.js';

export interface PlayedRun extends StoredRun {
  record: RunRecord;
  notes: RunNotes;
}

/** A worker that has not obeyed a stop by then is killed. */
const STOP_DEADLINE_MS = 2000;

/** Plays runs of one build, and replaces its worker whenever a run takes it down. */
export class WorkerClient {
  build!: Build;
  game!: GameInfo;
  /** Hears what a run sends on its way: a trace, or a debugger's address. */
  onAnswer: (answer: Answer) => void = () => {};
  /** Is shown each batch before it is returned, and may refuse it by throwing. */
  vet: ((build: Build, played: PlayedRun[]) => Promise<void>) | undefined;
  private child: WorkerProcess | undefined;
  private readonly signal: AbortSignal | undefined;
  private deadline: NodeJS.Timeout | undefined;
  private closed = false;
  private batch: LiveBatch | undefined;
  private view: ViewRequest | undefined;
  private reportsAgents = false;
  /** The worker has been given runs. */
  private used = false;
  private needsNewProcess = false;
  private readonly configLimits: Partial<Limits>;

  /** The process starts at once, and boots while the caller builds the game. */
  constructor(signal?: AbortSignal, configLimits: Partial<Limits> = {}) {
    this.child = new WorkerProcess(configLimits.memoryMb ?? DEFAULT_LIMITS.memoryMb);
    this.signal = signal;
    this.configLimits = configLimits;
    // One listener a worker, and Node warns past ten.
    if (signal) setMaxListeners(0, signal);
    signal?.addEventListener('abort', this.stop);
  }

  async load(build: Build): Promise<this> {
    this.build = build;
    if (this.stopped) throw new Interrupted();
    this.game = await this.call('load', build, this.configLimits);
    return this;
  }

  /** Holds a run open for a viewer, in a process that has room for the run's `memoryMb`. */
  async openReplay(view: ViewRequest): Promise<void> {
    if (!this.child?.hasRoomFor(view.limits.memoryMb)) {
      void this.child?.close();
      this.child = new WorkerProcess(view.limits.memoryMb);
      await this.load(this.build);
    }
    await this.call('openReplay', view);
    this.view = view;
  }

  /** For every call but `play`. */
  async call<Name extends keyof Calls>(name: Name, ...args: Parameters<Calls[Name]>) {
    const child = this.child as WorkerProcess;
    child.onAnswer = (answer) => this.onAnswer(answer);
    try {
      return await child.call(name, ...args);
    } catch (error) {
      if (!(error instanceof WorkerDied)) throw error;
      if (this.stopped) throw new Interrupted();
      if (this.view) {
        const ending = error.alarm && endingOf(error, this.view, error.alarm);
        throw fileError(
          ending ? describeViewerFault(ending) : `The replay failed: ${error.message}`,
        );
      }
      const problem = error.alarm ? 'it hung, or ran out of memory' : error.message;
      throw fileError(`The game does not load (${this.build.gameFile}): ${problem}`);
    }
  }

  /** Gives one result for each ticket, in any order, unless it is stopped first. */
  async play(spec: PlayRequest, keys: RunKey[]): Promise<PlayedRun[]> {
    const results: PlayedRun[] = [];
    // Playing again would ask for the debugger again.
    let careful = spec.debug !== undefined;
    for (let left = keys; left.length > 0 && !this.stopped; ) {
      const { played, unexplained } = await this.attempt({ ...spec, careful }, left);
      const sound = played.filter((run) => !mayBeInherited(run));
      const done = new Set(sound.map(({ record }) => record.id));
      await this.vet?.(this.build, played);
      results.push(...sound);
      left = left.filter(({ id }) => !done.has(id));
      careful ||= unexplained;
    }
    this.batch = undefined;
    return results;
  }

  async playOne(spec: PlayRequest, key: RunKey): Promise<PlayedRun> {
    const [played] = await this.play(spec, [key]);
    if (!played) throw new Interrupted();
    return played;
  }

  /** The run under way, if its spec is `live`. */
  get live(): LiveRun[] {
    return [this.batch?.run ?? []].flat();
  }

  /** Ends one run of the batch as `aborted`, if it is this player's. */
  stopRun(id: string): void {
    const seed = this.batch?.seedOf(id);
    if (seed !== undefined) this.child?.order({ stop: seed });
  }

  reportAgents(agents: boolean): void {
    if (this.batch && (agents || this.reportsAgents)) this.child?.order({ agents });
    if (this.batch) this.reportsAgents = agents;
  }

  hold(held: boolean): void {
    this.child?.hold(held);
  }

  async close(): Promise<void> {
    this.closed = true;
    this.signal?.removeEventListener('abort', this.stop);
    clearTimeout(this.deadline);
    await this.child?.close();
  }

  get stopped(): boolean {
    return this.closed || this.deadline !== undefined || (this.signal?.aborted ?? false);
  }

  /** Ends the run under way as `aborted`, and plays no more. */
  readonly stop = (): void => {
    if (this.deadline) return;
    this.child?.order({ stop: 'all' });
    this.deadline = setTimeout(() => void this.child?.close(), STOP_DEADLINE_MS);
  };

  /** Plays until the tickets run out or the worker dies. */
  private async attempt(spec: PlayRequest, keys: RunKey[]) {
    const played: PlayedRun[] = [];
    const startedAt = new Date();
    const { memoryMb } = spec.limits;
    const isStale = this.needsNewProcess && spec.isolate !== false;
    if (this.child && (isStale || !this.child.hasRoomFor(memoryMb))) {
      void this.child.close();
      this.child = undefined;
    }
    const isNew = !this.child;
    const wasUsed = !isNew && this.used;
    this.used = true;
    if (isNew) this.needsNewProcess = false;
    this.child ??= new WorkerProcess(memoryMb);
    const { child } = this;
    let trail = new Trail(spec);
    const batch = spec.live && new LiveBatch(this.game, this.build.hash, spec, keys);
    this.batch = batch;
    const hear = (answer: Answer) => {
      if (answer[0] === 'call') trail.place = JSON.parse(answer[1]);
      else if (answer[0] === 'log') trail.add(JSON.parse(answer[1]));
      else if (answer[0] === 'live') batch?.hear(JSON.parse(answer[1]));
      else if (answer[0] !== 'run') this.onAnswer(answer);
      else {
        const run = toPlayed(answer);
        run.notes.log = trail.text;
        trail = new Trail(spec);
        played.push(run);
        this.needsNewProcess ||= run.notes.needsNewProcess ?? false;
        batch?.moveTo(played.length);
        if (run.notes.fatal) void child.close();
      }
    };
    try {
      if (isNew) await this.load(this.build);
      child.onAnswer = hear;
      await child.call('play', spec, keys);
      return { played, unexplained: false };
    } catch (error) {
      if (error instanceof Interrupted) return { played, unexplained: false };
      if (!(error instanceof WorkerDied)) throw error;
      this.child = undefined;
      if (played.at(-1)?.notes.fatal) return { played, unexplained: false };
      const { alarm } = error;
      const blamed = alarm && keys.find(({ seed }) => seed === alarm.seed);
      const next = spec.careful && !this.stopped ? keys[played.length] : undefined;
      const key = blamed ?? next;
      if (!key) return { played, unexplained: true };
      if (blamed) trail.place = alarm;
      const ending = endingOf(error, spec, trail.place);
      const earlierRuns = Number(wasUsed) + keys.indexOf(key);
      played.push(this.lostRun(spec, key, { ending, trail, startedAt, earlierRuns }));
      return { played, unexplained: false };
    }
  }

  /** The record of a run whose process took everything else with it. */
  private lostRun(
    spec: PlayRequest,
    key: RunKey,
    loss: { ending: Ending; trail: Trail; startedAt: Date; earlierRuns: number },
  ): PlayedRun {
    const { ending, trail, startedAt, earlierRuns } = loss;
    const record = toRecord(
      { spec, key, game: this.game, build: this.build.hash },
      {
        ...ending,
        ticks: trail.place.tick,
        stateHash: null,
        ...new TelemetryLog().summarize(),
        diagnostics: null,
      },
      {
        log: trail.tail.toArray(),
        startedAt: startedAt.toISOString(),
        durationMs: Date.now() - startedAt.getTime(),
      },
    );
    const fresh = spec.isolate !== false || earlierRuns === 0;
    const notes = { fresh, earlierRuns, fatal: true, log: trail.text };
    return { record, notes, recordText: JSON.stringify(record), recordingText: undefined };
  }
}

/** What the parent has heard of the run under way. */
class Trail {
  place: Place = { hook: 'create', tick: 0 };
  readonly tail = new LogTail();
  text: string | undefined;

  constructor({ fullLog }: PlayRequest) {
    this.text = fullLog ? '' : undefined;
  }

  add(line: LogLine): void {
    this.tail.add(line);
    if (this.text !== undefined) this.text += `[tick ${line.tick}] ${line.text}\n`;
  }
}

/**
 * Earlier runs may have filled the process's memory, or left the callback that ended it, so such a
 * run is played again in a new one. Not a hang, which would cost its whole timeout again.
 */
function mayBeInherited({ record: { fault }, notes }: PlayedRun): boolean {
  return Boolean(notes.fatal && fault && fault.kind !== 'hang' && notes.earlierRuns > 0);
}

function toPlayed([, notes, recordText, recordingText]: Answer & ['run', ...unknown[]]): PlayedRun {
  return {
    notes: JSON.parse(notes),
    record: JSON.parse(recordText),
    recordText,
    recordingText: recordingText || undefined,
  };
}

function endingOf(
  { alarm, message }: WorkerDied,
  spec: Pick<PlayRequest, 'limits'>,
  place: Place,
): Ending {
  if (!alarm) return faultEnding('exit', message, place);
  if (alarm.emergency === 'stop') return ABORTED;
  return faultEnding(alarm.emergency, describeEmergency(alarm.emergency, spec.limits), place);
}
