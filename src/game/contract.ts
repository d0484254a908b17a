import type { Json } from '../state/json.js';
import type { Limits } from './limits.js';
import type { BotRandom } from './random.js';

export type Async<T> = T | Promise<T>;

/** Where the contract leaves a type to the game. `unknown` would force casts on every adapter. */
// biome-ignore lint/suspicious/noExplicitAny: see above
export type Untyped = any;

export interface Setup<O = Options> {
  scenario: string;
  seed: number;
  options: O;
}

export type Options = Record<string, Json>;

/** The part of a zod 4 object that Runback uses, so that any 4.x copy fits. */
export interface OptionsSchema<O> {
  readonly _zod: { output: O };
  safeParse(value: unknown): { success: boolean };
}

export interface TickContext {
  /** This call leads from `tick` to `tick + 1`. */
  tick: number;
  /** Adds an event to the record. `data` must be JSON. */
  emit(type: string, data?: unknown): void;
}

export interface Menu<O> {
  option: string;
  title: string;
  choices(request: { scenario: string; options: O }): { value: Json; label: string }[];
}

export interface Scenario<O> {
  title?: string;
  aliases?: string[];
  defaults?: Partial<O>;
  limits?: Partial<Limits>;
  /** Extra columns of `runback list`. */
  info?: Record<string, string | number>;
  /** In order. One is reached by `emit("milestone", { name })`. */
  milestones?: string[];
}

export interface Status {
  /** `disabled`: the bots gave up. */
  outcome?: 'won' | 'lost' | 'draw' | 'disabled';
  reason?: string;
  /** A new highest value is progress. */
  progress?: number;
  /** Such as "pulling" or "resting". Its changes make the status timeline. */
  state?: string;
  wiped?: boolean;
  /** Why the run is paused, while it is. */
  paused?: string;
  /** Why the run is stalled, while it is. */
  stalled?: string;
}

export interface Agent {
  id: string | number;
  x: number;
  y: number;
  /** Default: "main". */
  zone?: string;
  team?: string;
  task?: string;
  name?: string;
  /** Stands or patrols by design, so it is never reported for its motion. */
  still?: boolean;
  /** Useful things done so far. While it rises, the agent is not stuck. */
  work?: number;
  /** From 0 to 1, such as health and mana. */
  bars?: Record<string, number>;
}

/** All in tiles. */
export interface Terrain {
  width: number;
  height: number;
  tileAt(x: number, y: number): string;
  /** Tile kinds on which no agent belongs. */
  blocked?: string[];
  colors?: Record<string, string>;
}

/** `W` is the world, `I` an input and `O` the options. Write hooks in this order to infer them. */
export interface Game<W = Untyped, I = Untyped, O = Untyped> {
  name: string;
  /** Omitted: turn-based, and one tick counts as one second. */
  ticksPerSecond?: number;
  /** Omitted: one scenario, named "default". */
  scenarios?: Record<string, Scenario<NoInfer<O>>>;
  /** A zod 4 object, whose result is JSON that parses again unchanged. */
  options?: OptionsSchema<O>;
  limits?: Partial<Limits>;
  /** Default: true, fresh modules for every run. False is the game's promise that it needs none. */
  isolate?: boolean;
  /** Why a typed request cannot run, if so. `given` names its words, `seed` and `total` included. */
  refuse?(request: { scenario: string; options: NoInfer<O>; given: string[] }): string | undefined;
  /** Values worth trying for one option. */
  menus?: Record<string, Menu<NoInfer<O>>>;

  create(setup: Setup<O>): Async<W>;
  /** Asked before each tick. Inputs are plain JSON. A replay reads the log and never calls the bot. */
  bot?(setup: Setup<O> & { random: BotRandom }): (world: W, tick: number) => Async<I[]>;
  /** Changes the world in place; an immutable game keeps `{ state }`. Awaited; its value is ignored. */
  tick(world: W, inputs: I[], context: TickContext): unknown;
  status(world: W, tick: number): Status;
  dispose?(world: W): void;

  /** JSON, plus Map, Set, BigInt, typed arrays, NaN, Infinity and -0. */
  save(world: W): unknown;
  load?(saved: Untyped, setup: Setup<O>): Async<NoInfer<W>>;
  /** A cheap subset of the state, hashed at checkpoints in place of `save`. */
  fingerprint?(world: W): unknown;
  /** Paths left out of hashes and diffs: "commandQueue", "units.*.sprite". */
  ignore?: string[];
  /** Reads a parsed snapshot file that the game itself wrote. */
  readSnapshot?(file: Untyped): {
    seed: number;
    tick: number;
    inputs: { tick: number; input: NoInfer<I> }[];
    state: unknown;
    scenario?: string;
    options?: Partial<NoInfer<O>>;
  };

  agents?(world: W): Iterable<Agent>;
  /** An agent's tile is `floor(x / cellSize)`. Default: 1. */
  cellSize?: number;
  /** Default: the zones that agents have been seen in. */
  zones?(world: W): string[];
  terrain?(world: W, zone: string): Terrain | undefined;
  /** Sampled each game second and at the end. */
  metrics?(world: W): Record<string, number | boolean>;
  /** Checked at tick 0 and after every tick. */
  invariants?: Record<string, (world: W) => boolean>;
  /** Read once at the end, into the record. Must be JSON. */
  diagnostics?(world: W): unknown;
}

/** Types an adapter. It returns its argument, which is checked when Runback loads it. */
export function defineGame<W, I = Untyped, O = Record<never, never>>(
  game: Game<W, I, O>,
): Game<W, I, O> {
  return game;
}

export function scenariosOf(game: Game): Record<string, Scenario<Options>> {
  return game.scenarios ?? { default: {} };
}
