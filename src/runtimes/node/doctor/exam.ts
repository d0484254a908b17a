// What the doctor asks of one play, and what it gets back.
import type { InputLog } from '../../../formats/recording.js';
import type { ReportedHashes } from '../../../formats/run-record.js';
import type { Reported } from '../../../play/reported.js';
import type { Difference } from '../../../state/diff.js';
import type { Json } from '../../../state/json.js';

/**
 * Hooks that should only look. `save` is one too, and is tried by leaving out `hashEvery`.
 * `diagnostics` is not: nothing comes after it.
 */
export const OBSERVERS = ['fingerprint', 'agents', 'zones', 'terrain', 'metrics'] as const;
export type Observer = (typeof OBSERVERS)[number];

/** The functions whose results ECMAScript leaves to the engine. `sqrt` is exact in every engine. */
export const MATH_CALLS = [
  'Math.sin',
  'Math.cos',
  'Math.tan',
  'Math.asin',
  'Math.acos',
  'Math.atan',
  'Math.atan2',
  'Math.sinh',
  'Math.cosh',
  'Math.tanh',
  'Math.asinh',
  'Math.acosh',
  'Math.atanh',
  'Math.exp',
  'Math.expm1',
  'Math.log',
  'Math.log1p',
  'Math.log2',
  'Math.log10',
  'Math.pow',
  'Math.cbrt',
  'Math.hypot',
] as const;
export type Nudgeable =
  'Math.random' | 'clock' | 'locale' | 'time zone' | 'sort' | (typeof MATH_CALLS)[number];

/** Swedish sorts Ä after Z, Turkish has its own capital of i, and Czech sorts "ch" after h. */
export const OTHER_LOCALES = ['sv-SE', 'tr-TR', 'cs-CZ'];
/** One lies on each side of UTC. Both have summer time, and an offset that is no whole hour. */
export const OTHER_TIME_ZONES = ['Pacific/Chatham', 'America/St_Johns'];
/** Each clock is ahead of the usual one, so that time never runs back when it takes over. */
export const OTHER_CLOCKS = [
  { startMs: 17_293_517_431.7, rate: 1.37, msPerRead: 1.3 },
  { startMs: 40_123_456_788.3, rate: 0.61, msPerRead: 0.003 },
  // Ticks come back to back, so a gate that waits for the next frame stays shut.
  { startMs: 52_345_678_901.1, rate: 0.001, msPerRead: 0.001 },
  // Ticks come rarely, as in a hidden tab, so a guard against long frames takes effect.
  { startMs: 63_456_789_012.9, rate: 61, msPerRead: 0.003 },
];

/** How many ways there are to nudge a call. */
export function waysToNudge(call: Nudgeable): number {
  if (call === 'clock') return OTHER_CLOCKS.length;
  if (call === 'locale') return OTHER_LOCALES.length;
  if (call === 'time zone') return OTHER_TIME_ZONES.length;
  return call === 'sort' ? 1 : 2;
}

/** Other answers to some kinds of call, each from its call number `from` on. */
export interface Nudge {
  calls: Nudgeable[];
  /** It counts from 0, and is below `waysToNudge` of each call. */
  way: number;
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
  /** Calls that Runback cannot make virtual. */
  unseeded: CallSite[];
  /** Where the game starts WebAssembly, or keeps data on its world in a WeakMap or WeakSet. */
  unseen: CallSite[];
}

export interface SpySettings {
  nudge?: Nudge;
  /** Calls in the last tick before this one get their stacks too. */
  stopAt?: number;
}

export interface Exam {
  /** Keep the bot's inputs. */
  logInputs?: boolean;
  /** Hash the state at each tick that is a multiple of this. */
  hashEvery?: number;
  /** Sample the metrics each game second, and not only at the end. */
  sampleMetrics?: boolean;
  /** Call these hooks at each multiple of `observeEvery`. */
  observe?: Observer[];
  observeEvery?: number;
  /** Keep the state, less `ignore`, at each tick of this range, both ends included. */
  keepStates?: [from: number, to: number];
  /** Keep the whole state, fit for `load`, at these ticks. */
  saveAt?: number[];
  /** Keep from this many to twice as many whole states, spread evenly over the hashed ticks. */
  saveEvenly?: number;
  /** Go on from a loaded copy of the world at every `every`th tick from `first` to `last`. */
  reload?: { every: number; first: number; last: number };
  /** At a reload, note what the load lost, and put back these patterns of fields. */
  restore?: string[] | 'all';
  /** Try `save` and these hooks as often as is cheap, and time them. */
  inspect?: Observer[];
  /** The share of the play's time that `inspect` may take. Default: 0.5. */
  inspectShare?: number;
  /** Keep the first few thousand values of the last state. */
  keepValues?: true;
  /** Note the process's processor time at the end, and leave out the bot's inputs. */
  timed?: true;
  /** End the play here, if it has not ended by itself. */
  stopAt?: number;
  /** End it once this time has passed, at a multiple of `stopEvery`. */
  stopAfterMs?: number;
  stopEvery?: number;
}

/** What lies at each path, such as "a WeakMap". A path has `*` for its numbers. */
export type OddValues = Record<string, string>;

/** The fields of one pattern, such as `players.*.team`, in which a loaded world differs. */
export interface LostField {
  pattern: string;
  examples: Difference[];
}

/** What a play had reported by one tick. */
export interface ReportedSoFar extends ReportedHashes {
  /** The hash of that tick's status. */
  now: number;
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
  /** In the world, and in no state. */
  unseen: OddValues;
  /** In the state, and not in its JSON. */
  jsonLosses: OddValues;
  changed: { state: boolean; fingerprint: boolean };
}

export interface ExamNotes {
  /** The bot's inputs. Empty in a replay. */
  log: InputLog;
  /** By tick. */
  hashes: Record<number, string>;
  /** At the first tick, the last, and each that was hashed. */
  reported: Record<number, ReportedSoFar>;
  /** The hash of the metrics at the end. */
  lastMetrics?: number;
  sampledMetrics?: boolean;
  states: Record<number, Json>;
  /** What was reported at each tick of `keepStates`. */
  reports: Record<number, Reported>;
  saves: Record<number, Json>;
  /** Spent in `create` or `load`. */
  setupMs: number;
  inspection?: Inspection;
  lost?: LostField[];
  /** The game's timers that were pending at the reload. */
  pendingTimers?: number;
  /** By path. */
  values?: Record<string, Json>;
  processorMs?: number;
}

export const emptyNotes = (): ExamNotes => ({
  log: { ticks: [], inputs: [] },
  hashes: {},
  reported: {},
  states: {},
  reports: {},
  saves: {},
  setupMs: 0,
});
