// What the doctor asks of one play, and what it gets back.
import type { InputLog } from '../play/recording.js';
import type { Json } from '../state/json.js';

/**
 * Hooks that should only look. `save` is one too, and is tried by leaving out `hashEvery`.
 * `diagnostics` is not: nothing comes after it.
 */
export const OBSERVERS = ['fingerprint', 'agents', 'zones', 'terrain', 'metrics'] as const;
export type Observer = (typeof OBSERVERS)[number];

export const MATH_CALLS = ['Math.sin', 'Math.cos', 'Math.exp', 'Math.log', 'Math.pow'] as const;
export type Nudgeable = 'Math.random' | 'clock' | 'sort' | (typeof MATH_CALLS)[number];

/** Other answers to one kind of call, from its call number `from` on. */
export interface Nudge {
  call: Nudgeable;
  way: 1 | -1;
  from: number;
}

export interface CallSite {
  call: string;
  /** Of the first call from here. */
  tick: number;
  /** In the user's source, where the stack reaches it. */
  site: string;
  /** The call itself, where a library makes it. */
  librarySite?: string;
}

export interface Spied {
  counts: Partial<Record<Nudgeable, number>>;
  firstNudged?: CallSite;
  timers: CallSite[];
  /** Calls that Runback cannot make virtual. */
  unseeded: CallSite[];
}

export interface Exam {
  /** Watch the game's calls to the engine, from before its modules are evaluated. */
  spy?: true;
  /** Needs `spy`. */
  nudge?: Nudge;
  /** Hash the state at each tick that is a multiple of this. */
  hashEvery?: number;
  /** Call these hooks at each multiple of `observeEvery`. */
  observe?: Observer[];
  observeEvery?: number;
  /** Keep the state, less `ignore`, at each tick of this range, both ends included. */
  keepStates?: [from: number, to: number];
  /** Keep the whole state, fit for `load`, at these ticks. */
  saveAt?: number[];
  /** Go on from a loaded copy of the world at every `every`th tick from `first` to `last`. */
  reload?: { every: number; first: number; last: number };
  /** Try `save` and these hooks as often as is cheap, and time them. */
  inspect?: Observer[];
  /** End the play here, if it has not ended by itself. */
  stopAt?: number;
  stopAfterMs?: number;
}

export interface Inspection {
  /** Each time, in ms: the `inspect` hooks, a save and its hash, and a checkpoint. */
  costs: { observe: number; hash: number; checkpoint: number }[];
  /** The largest encoded `save`. */
  bytes: number;
  /** The paths in `ignore` that matched nothing. */
  unmatched: string[];
  /** The first of the agents' bars that was no number from 0 to 1. */
  oddBar?: { name: string; value: string };
  changed: { state: boolean; fingerprint: boolean };
}

export interface ExamNotes {
  spied?: Spied;
  /** The bot's inputs. Empty in a replay. */
  log: InputLog;
  /** By tick. */
  hashes: Record<number, string>;
  states: Record<number, Json>;
  saves: Record<number, Json>;
  /** Spent in `create` or `load`. */
  setupMs: number;
  inspection?: Inspection;
}
