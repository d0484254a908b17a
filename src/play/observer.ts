// An observer watches one run. A request names those that it wants, with their settings.
import type { GameEvent } from '../formats/run-record.js';
import type { Json } from '../state/json.js';
import type { Run } from './run.js';

export interface Observer<Result = unknown> {
  /** Is called before the world is made. */
  onStart?(): void;
  /** Is shown the run at its first tick, and returns the next tick that it wants to see. */
  onTick?(run: Run): number;
  /** Is called last thing before each call of `tick`, which may change the inputs. */
  onInputs?(tick: number, inputs: Json[]): void;
  onEvent?(event: GameEvent): void;
  /** Is shown the run once it is over, if it had a world, before that is disposed of. */
  onEnd?(run: Run): void;
  /** What the requester gets, as JSON. It is asked for once, after a fatal fault too. */
  result?(): Result;
}

/** An observer's way to the requester while its run is under way. */
export interface Channel<Message> {
  /** `json` is text that the requester gets as it is, since parsing it may be needless. */
  send(message: Message, json?: string): void;
  /** As `send`, but the message may wait for others, and is lost if the process dies. */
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
