import type { Build } from '../build/build.js';
import { fileError, Interrupted } from '../errors.js';
import { faultEnding, type Place } from '../play/faults.js';
import { ABORTED } from '../play/judge.js';
import { Observations } from '../play/observations.js';
import type { Ending, RunRecord } from '../play/record.js';
import type { StoredRun } from '../store/store.js';
import {
  type Answer,
  type Calls,
  describeEmergency,
  type GameInfo,
  type PlaySpec,
  type RunNotes,
  type RunTicket,
} from './protocol.js';
import { toRecord } from './to-record.js';
import { Worker, WorkerDied } from './worker.js';

export interface Played extends StoredRun {
  record: RunRecord;
  notes: RunNotes;
}

/** A worker that has not obeyed a stop by then is killed. */
const STOP_DEADLINE_MS = 2000;

/** Plays runs of one build, and replaces its worker whenever a run takes it down. */
export class Player {
  build!: Build;
  game!: GameInfo;
  /** Hears what a run sends on its way: a trace, or a debugger's address. */
  onAnswer: (answer: Answer) => void = () => {};
  private worker: Worker | undefined;
  private readonly signal: AbortSignal | undefined;
  private deadline: NodeJS.Timeout | undefined;
  private closed = false;

  /** The process starts at once, and boots while the caller builds the game. */
  constructor(signal?: AbortSignal) {
    this.worker = new Worker();
    this.signal = signal;
    signal?.addEventListener('abort', this.stop);
  }

  async load(build: Build): Promise<this> {
    this.build = build;
    this.game = await this.call('load', build);
    return this;
  }

  /** For every call but `play`. */
  async call<Name extends keyof Calls>(name: Name, ...args: Parameters<Calls[Name]>) {
    try {
      return await (this.worker as Worker).call(name, ...args);
    } catch (error) {
      if (!(error instanceof WorkerDied)) throw error;
      if (this.stopped) throw new Interrupted();
      const problem = error.alarm ? 'it hung, or ran out of memory' : error.message;
      throw fileError(`The game does not load (${this.build.gameFile}): ${problem}`);
    }
  }

  /** Gives one result for each ticket, in any order, unless it is stopped first. */
  async play(spec: PlaySpec, tickets: RunTicket[]): Promise<Played[]> {
    const results: Played[] = [];
    let careful = false;
    for (let left = tickets; left.length > 0 && !this.stopped; ) {
      const { played, unexplained } = await this.attempt({ ...spec, careful }, left);
      // The earlier runs of a process may be what filled its memory.
      const sound = played.filter(
        ({ record, notes }) => record.fault?.kind !== 'memory' || notes.earlierRuns === 0,
      );
      const done = new Set(sound.map(({ record }) => record.id));
      results.push(...sound);
      left = left.filter(({ id }) => !done.has(id));
      careful ||= unexplained;
    }
    return results;
  }

  async playOne(spec: PlaySpec, ticket: RunTicket): Promise<Played> {
    const [played] = await this.play(spec, [ticket]);
    if (!played) throw new Interrupted();
    return played;
  }

  hold(held: boolean): void {
    this.worker?.hold(held);
  }

  async close(): Promise<void> {
    this.closed = true;
    this.signal?.removeEventListener('abort', this.stop);
    clearTimeout(this.deadline);
    await this.worker?.close();
  }

  private get stopped(): boolean {
    return this.closed || (this.signal?.aborted ?? false);
  }

  private readonly stop = (): void => {
    this.worker?.stop();
    this.deadline = setTimeout(() => void this.worker?.close(), STOP_DEADLINE_MS);
  };

  /** Plays until the tickets run out or the worker dies. */
  private async attempt(spec: PlaySpec, tickets: RunTicket[]) {
    const played: Played[] = [];
    const startedAt = new Date();
    const isNew = !this.worker;
    this.worker ??= new Worker();
    const { worker } = this;
    let place: Place = { hook: 'create', tick: 0 };
    worker.onAnswer = (answer) => {
      if (answer[0] === 'call') place = JSON.parse(answer[1]);
      else if (answer[0] !== 'run') this.onAnswer(answer);
      else {
        const run = toPlayed(answer);
        played.push(run);
        if (run.notes.fatal) void worker.close();
      }
    };
    try {
      if (isNew) await this.load(this.build);
      await worker.call('play', spec, tickets);
      return { played, unexplained: false };
    } catch (error) {
      if (error instanceof Interrupted) return { played, unexplained: false };
      if (!(error instanceof WorkerDied)) throw error;
      this.worker = undefined;
      if (played.at(-1)?.notes.fatal) return { played, unexplained: false };
      const { alarm } = error;
      const blamed = alarm && tickets.find(({ seed }) => seed === alarm.seed);
      const next = spec.careful && !this.stopped ? tickets[played.length] : undefined;
      const ticket = blamed ?? next;
      if (!ticket) return { played, unexplained: true };
      const where = blamed ? alarm : place;
      const ending = endingOf(error, spec, where);
      // Only a process that has played nothing else can be blamed for its memory.
      const earlierRuns = isNew && ticket === tickets[0] ? 0 : 1;
      played.push(this.lostRun(spec, ticket, { ending, tick: where.tick, startedAt, earlierRuns }));
      return { played, unexplained: false };
    }
  }

  /** The record of a run whose process took everything else with it. */
  private lostRun(
    spec: PlaySpec,
    ticket: RunTicket,
    loss: { ending: Ending; tick: number; startedAt: Date; earlierRuns: number },
  ): Played {
    const { ending, tick, startedAt, earlierRuns } = loss;
    const record = toRecord(
      { spec, ticket, game: this.game, build: this.build.hash },
      {
        ...ending,
        ticks: tick,
        stateHash: null,
        ...new Observations().summarize(),
        diagnostics: null,
      },
      { log: [], startedAt: startedAt.toISOString(), durationMs: Date.now() - startedAt.getTime() },
    );
    const notes = { fresh: true, earlierRuns, fatal: true, log: spec.fullLog ? '' : undefined };
    return { record, notes, recordText: JSON.stringify(record), recordingText: undefined };
  }
}

function toPlayed([, notes, recordText, recordingText]: Answer & ['run', ...unknown[]]): Played {
  return {
    notes: JSON.parse(notes),
    record: JSON.parse(recordText),
    recordText,
    recordingText: recordingText || undefined,
  };
}

function endingOf({ alarm, message }: WorkerDied, spec: PlaySpec, place: Place): Ending {
  if (!alarm) return faultEnding('exit', message, place);
  if (alarm.emergency === 'stop') return ABORTED;
  return faultEnding(alarm.emergency, describeEmergency(alarm.emergency, spec.limits), place);
}
