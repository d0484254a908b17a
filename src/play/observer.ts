// An observer watches one run. A request names those that it wants, with their settings.
import type { Ending, GameEvent, Outcome } from '../formats/run-record.js';
import type { Game, Status } from '../game/contract.js';
import type { Limits } from '../game/limits.js';
import type { Ignore } from '../state/ignore.js';
import type { Json } from '../state/json.js';
import type { GameInfo, GameSession, ReadTicks, WorldReader } from './session.js';
import type { TelemetryLog } from './telemetry.js';

/** An observer may read this much of a run, and may end or pause it. */
export interface ObservedRun {
  readonly tick: number;
  readonly status: Status;
  readonly game: GameInfo;
  readonly read: WorldReader;
  readonly telemetry: TelemetryLog;
  readonly session: GameSession;
  /** The ending is set once the run is over, and the error if one was thrown. */
  readonly ending: Ending | undefined;
  readonly error: unknown;
  readonly limits: Limits;
  readonly ignore: Ignore | undefined;
  /** The run ends at this tick at the latest, if its status stays as it is. */
  readonly deadline: number;
  /** An endless run succeeds at that tick. */
  readonly lastsAtDeadline: boolean;
  /** Both are known once the run is over. */
  readonly stateHash: string | null;
  readonly endsWithNaN: boolean;
  has(hook: keyof Game): boolean;
  /** Gives the encoded `save`, less `ignore`. */
  state(): Json;
  /** Gives the encoded `save` whole, as `load` needs it. */
  capture(): Json;
  hashState(publicOnly?: boolean): string;
  /** Hashes the `fingerprint`, if the game has one, and else the state. */
  checkpointHash(publicOnly?: boolean): string;
  /** Gives the checkpoint hash of tick 0, which two observers want and only the first pays for. */
  startHash(): string;
  /** The time until the next call into the game is Runback's own, and cannot count as a hang. */
  beginOwnWork(): void;
  /** Makes `Run.play` return before the next tick. */
  pause(): void;
  /** The run awaits this work before the next tick, and takes its error for the game's fault. */
  interrupt(work: () => Promise<void>): void;
  /** Ends the run before the next tick. The first fault stands. */
  end(ending: Ending): void;
}

/**
 * Plays the run anew as far as a tick, under one observer, and leaves no trace in its record or log.
 * It gives no outcome where the run cannot be played again.
 */
export type PlayAgain = (untilTick: number, observer: Observer) => Promise<Outcome | undefined>;

export interface Observer<Result = unknown> {
  /** The run calls this before the world is made. */
  onStart?(run: ObservedRun): void;
  /** The run calls this at its first tick, and then at the tick that the last call returned. */
  onTick?(run: ObservedRun): number;
  /** A game that `readsAhead` must stop at this tick. Before it, `onTick` makes only the reads of `readsUntil`. */
  stopTick?(): number;
  readsUntil?(tick: number): ReadTicks;
  /** The run calls this just before each call of `tick`, which may change the inputs. */
  onInputs?(tick: number, inputs: Json[]): void;
  onEvent?(event: GameEvent): void;
  /** The run calls this once it is over, if it has a world, before that is disposed of. */
  onEnd?(run: ObservedRun): void;
  /** The worker calls this after the run's end, unless that ends the process. */
  review?(playAgain: PlayAgain): Promise<void> | undefined;
  /** The observer is in a call of its own into the game, whose failure must not change the verdict. */
  readonly isLooking?: boolean;
  /** The result goes to the requester as JSON, even after a fault that ends the process. */
  result?(): Result;
}

/** An observer's way to the requester while its run is under way. */
export interface Channel<Message> {
  /** `json` is text that the requester gets as it is, since parsing it may be needless. */
  send(message: Message, json?: string): void;
  /** A queued message waits for others, and is lost if the process dies. */
  queue(message: Message, json?: string): void;
}

/** Makes an observer of one run from its settings, which are JSON. */
// biome-ignore lint/suspicious/noExplicitAny: a table holds factories of every type.
type Factory<Context> = (settings: any, channel: Channel<any>, context: Context) => Observer;

export type ObserverTable<Context = never> = Record<string, Factory<Context>>;

export type SettingsOf<Table extends ObserverTable> = {
  readonly [Name in keyof Table]?: Parameters<Table[Name]>[0];
};

export type ResultsOf<Table extends ObserverTable> = {
  [Name in keyof Table]?: ReturnType<Table[Name]> extends Observer<infer Result> ? Result : never;
};

export type ListenersOf<Table extends ObserverTable> = {
  [Name in keyof Table]?: Parameters<Table[Name]>[1] extends Channel<infer Message>
    ? (message: Message, json: string) => void
    : never;
};

/** Makes the observers that `settings` name. They see each tick in the order of the table. */
export function createObservers<Context, Table extends ObserverTable<Context>>(
  table: Table,
  settings: SettingsOf<Table>,
  channelOf: (name: string) => Channel<unknown>,
  context: Context,
): { observers: ReturnType<Table[string]>[]; results(): ResultsOf<Table> } {
  const names = Object.keys(table).filter((name) => settings[name] !== undefined);
  const observers = names.map(
    (name) => table[name]?.(settings[name], channelOf(name), context) as ReturnType<Table[string]>,
  );
  const results = () => names.map((name, index) => [name, observers[index]?.result?.()]);
  return { observers, results: () => Object.fromEntries(results()) };
}
