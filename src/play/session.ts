// What a run needs of a game, whichever runtime the game's code runs in.
import type { RuntimeName } from '../formats/build.js';
import type { RealTimeUse } from '../formats/real-time.js';
import type { InputLog } from '../formats/recording.js';
import type { GivenHashes } from '../formats/run-record.js';
import type { Agent, Async, Game, Score, Setup, Status, Terrain } from '../game/contract.js';
import type { Random } from '../game/random.js';
import type { Json } from '../state/json.js';
import type { CallState } from './call-state.js';
import type { Explanation } from './faults.js';
import type { JudgeState } from './judge.js';
import type { TraceAnswer, TraceRequest } from './query/trace.js';
import type { TickTimes, TimingSettings } from './tick-timer.js';

/** What is known of a game without playing it. */
export interface GameInfo {
  name: string;
  ticksPerSecond: number | null;
  cellSize: number;
  ignore: string[];
  allow: string[];
  /** False if the game promises to need no fresh modules. */
  isolate: boolean;
  /** In these scenarios, lasting until the time limit is a success. */
  endless: string[];
  score?: Score;
  /** The keys of the contract that the game sets. A built-in bot counts as `bot`. */
  hooks: (keyof Game)[];
  /** The game has `moves`, and no bot of its own. */
  builtInBot?: boolean;
  /** A game in Node has none. */
  runtime?: RuntimeName;
  /** A linked program speaks this version of the protocol. */
  protocol?: number;
  /** Each thing that the game's runtime cannot do maps to a sentence that says why. */
  lacks?: Partial<Record<Capability, string>>;
}

/** A game in Node has all of these. */
export type Capability =
  /** A run can be played on code that an earlier run has used. */
  | 'reuse'
  /** Inputs are logged, and can be given again with no bot. */
  | 'inputs'
  /** The world can be read at any tick, or left unread. */
  | 'reading'
  /** A session can begin from a saved state. */
  | 'loading'
  /** The game's calls of built-ins can be counted and perturbed. */
  | 'interception';

/** A one-way program plays by itself, and is known only by its reports. */
export const isOneWay = ({ lacks }: GameInfo): boolean => lacks?.inputs !== undefined;

/** A stretch shows nothing of a value that went unreported for more than this share of it. */
export const MAX_GAP_SHARE = 0.25;

/** A saved state to begin from, in place of a new world. It is encoded. */
export interface SavedState {
  tick: number;
  state: Json;
  /** With this, the game's limits go on counting from where they stood. */
  judge?: JudgeState;
}

/** This terrain's `tileAt` gives undefined outside the map. */
export interface CheckedTerrain extends Omit<Terrain, 'tileAt'> {
  origin: [x: number, y: number];
  tileAt(x: number, y: number): string | undefined;
}

/** What can be read of the world at a session's tick. A missing hook reads as empty. */
export interface WorldReader {
  status(): Status;
  /** The name of the first invariant that is false. */
  brokenInvariant(): string | undefined;
  /** The state as the game gives it, which the run then encodes and hashes. */
  state(hook: 'save' | 'fingerprint'): unknown;
  metrics(): unknown;
  agents(): Agent[];
  /** The agents as the game gives them, where a NaN is no fault. */
  uncheckedAgents(): Iterable<unknown>;
  zones(): string[];
  terrain(zone: string): CheckedTerrain | undefined;
  diagnostics(): Json;
  moves(random: Random): Json[];
  place(): Json;
}

/** Where the inputs of a stretch of ticks come from. */
export interface InputPlan {
  log: InputLog;
  /** With this, the bot is asked at every tick, and its inputs are given from this tick on. */
  botFrom?: number;
}

export const AHEAD_HOOKS = ['metrics', 'save'] as const;
export type AheadHook = (typeof AHEAD_HOOKS)[number];
/** Each hook maps to the ticks at which it is read. */
export type ReadTicks = Partial<Record<AheadHook, number[]>>;

/** The run's side of `GameSession.advance`. */
export interface TickListener {
  /** Gives the inputs for the call of `tick` that starts at the session's tick. */
  inputs(): Async<Json[]>;
  /** Says where the inputs until before this tick will come from, for a game that plays ahead. */
  inputsUntil(tick: number): InputPlan;
  emit(type: string, data?: unknown): void;
  /** Judges and observes the session's tick. False ends this call of `advance`. */
  onTick(): boolean;
  /**
   * The latest tick at which `onTick` must be called next. A runtime for which that call is costly may
   * skip it until then, for as long as the status stays the same and the invariants hold.
   */
  untilTick(): number;
  /** Lists the reads that observers will make after the session's tick, as far as this one. */
  readsUntil?(tick: number): ReadTicks;
}

/** The runtime's part in reporting a fault. */
export interface FaultSource {
  /** Says which call into the game is under way. */
  calls: CallState;
  explain(error: unknown): Explanation;
  /** Takes what belongs to this machine, such as a build's path, out of a message. */
  relativize(message: string): string;
}

/** A game with a picture of its own draws only for someone who looks. */
export interface Pictures {
  /** The next picture will be of this tick. Call it first before the session opens. 0 draws every frame. */
  prepare(tick: number): void;
  /** Gives a JPEG in base64, if the game is still there to be seen. */
  take(): string | undefined;
}

/** One world of a game, from its making to its end. An error that a method throws is the game's fault. */
export interface GameSession {
  readonly game: GameInfo;
  readonly faults: FaultSource;
  readonly read: WorldReader;
  readonly tick: number;
  readonly pictures?: Pictures;
  /** A read costs as much as a walk over this many values of a state, where it is not a plain call. */
  readonly readCost?: number;
  /** The game makes the reads of `readsUntil` as it plays ahead, so `untilTick` need not stop for them. */
  readonly readsAhead?: boolean;
  /** Whether there is a world to read. */
  readonly isOpen: boolean;
  /** `emit` is for a game that has events at its first tick. */
  open(setup: Setup, from?: SavedState, emit?: TickListener['emit']): Promise<void>;
  advance(listener: TickListener): Promise<void>;
  /** The inputs that the game's own bot gives at this tick. */
  askBot(): Async<Json[]>;
  /** Times the game's ticks from here on, and gives a reader of the times. A runtime that cannot leaves it out. */
  timeTicks?(settings: TimingSettings): () => TickTimes;
  /** Finds the lines that write to the world in one tick. A runtime that cannot leaves it out. */
  trace?(request: TraceRequest): TraceAnswer;
  /** A game that reports only now and then gives the most ticks for which a value was held over. */
  longestGap?(value: 'save' | 'agents', fromTick: number): number;
  /** Such a game also hashes each value that it has given, since a run samples only some. */
  givenHashes?(): GivenHashes;
  /** The addresses outside its build that the game has tried to reach, if the runtime refuses them. */
  blockedRequests?(): string[];
  /** What the game has used so far that keeps time of its own. */
  realTimeUses?(): RealTimeUse[];
  close(): Promise<void>;
}
