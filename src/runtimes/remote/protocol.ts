// What a worker says to a game that runs elsewhere. Each order gets one answer, and both are JSON.

import type { InputLog } from '../../formats/recording.js';
import type { Fault } from '../../formats/run-record.js';
import type { Setup, Status } from '../../game/contract.js';
import type { Hook } from '../../game/hooks.js';
import type { TraceRequest } from '../../play/query/trace.js';
import {
  AHEAD_HOOKS,
  type AheadHook,
  type ReadTicks,
  type SavedState,
} from '../../play/session.js';
import type { TickTimes, TimingSettings } from '../../play/tick-timer.js';
import type { Json } from '../../state/json.js';

export type Order = OpenOrder | PlayOrder | ReadOrder | { order: 'close' };

/** The game makes its world. Its journal has the first status. */
export interface OpenOrder {
  order: 'open';
  setup: Setup;
  from?: SavedState;
}

/**
 * The game plays one tick or more, as far as `until`. It answers sooner after a tick that broke an
 * invariant, or on which `outcome`, `wiped`, `paused`, `stalled` or `progress` was set or unset.
 */
export interface PlayOrder {
  order: 'play';
  until: number;
  /** These inputs are given at their ticks, which all lie in this order and before `botFrom`. */
  log: InputLog;
  /** With this, the bot is asked at every tick, and its inputs are given from this tick on. */
  botFrom?: number;
  /** A game whose host `readsAhead` lists these reads in its journal. */
  readAt?: ReadTicks;
  /** The game may time its ticks from here on. */
  timing?: TimingSettings;
}

/** An order goes on past a change of status only if this holds. */
export function isJudgedAlike(a: Status, b: Status): boolean {
  return (
    (a.outcome ?? null) === (b.outcome ?? null) &&
    !a.wiped === !b.wiped &&
    !a.paused === !b.paused &&
    !a.stalled === !b.stalled &&
    (typeof a.progress === 'number') === (typeof b.progress === 'number')
  );
}

type ReadHook = Extract<
  Hook,
  'save' | 'fingerprint' | 'metrics' | 'agents' | 'zones' | 'terrain' | 'diagnostics'
>;

/** The answer's `value` is what the hook returned, encoded as a state is. */
export interface ReadOrder {
  order: 'read';
  hook: ReadHook | 'moves' | 'place';
  /** `moves` draws from a generator with this seed. */
  seed?: number;
  /** `terrain` takes a zone. */
  zone?: string;
  /** Only a runtime whose sessions have `trace` sends this, and its answer then takes the hook's place. */
  trace?: TraceRequest;
}

/** `moves` and `place` choose inputs, so their faults are a bot's. */
export const hookOfRead = ({ hook }: ReadOrder): Hook =>
  hook === 'moves' || hook === 'place' ? 'bot' : hook;

/** An order calls these after a tick, so their faults are at the tick that it led to. */
export const JUDGING_HOOKS = ['status', 'invariants', ...AHEAD_HOOKS] as const;
export type JudgingHook = (typeof JUDGING_HOOKS)[number];

/** A terrain's `tiles` are the kinds of all its tiles, row by row. */
export interface TerrainValue {
  width: number;
  height: number;
  origin?: [x: number, y: number];
  blocked?: string[];
  colors?: Record<string, string>;
  tiles: string[];
}

/** A journal lists these in the order in which they happened. */
export type Entry = { tick: number } & (
  | { inputs: Json[] }
  | { event: string; data?: Json }
  /** A status holds until the next. */
  | { status: Status }
  | { broken: string }
  | { read: AheadHook; value: Json }
  | LogEntry
);

export interface LogEntry {
  log: string;
  level?: string;
  /** The hook that was under way. Default: `tick`. */
  hook?: Hook;
  /** The line reports an error. */
  error?: { message: string; stack: string };
}

export interface RemoteFault {
  hook: Hook;
  message: string;
  /** Default: `error`. After any other kind, the game takes no more orders. */
  kind?: Exclude<Fault['kind'], 'invariant'>;
  /** The game takes no more orders, although the fault is an `error`. */
  isFatal?: boolean;
  /** The stack is text in the game's language, which its runtime knows how to read. */
  stack?: string;
}

export interface Answer {
  /** The game is at this tick. A fault of `bot` or `tick` is in the call that starts here. */
  tick: number;
  /** Only the bot's inputs are listed, and only a status that differs from the last. */
  journal?: Entry[];
  value?: Json;
  fault?: RemoteFault;
  /** `close` gives the times that `timing` asked for. */
  times?: TickTimes;
}
