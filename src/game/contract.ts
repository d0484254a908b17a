import type { Json } from '../state/json.js';
import type { Limits } from './limits.js';
import type { BotRandom, Random } from './random.js';

export type Async<T> = T | Promise<T>;

/** The game chooses this type. `unknown` would force casts on every adapter. */
// biome-ignore lint/suspicious/noExplicitAny: see above
export type Untyped = any;

export interface Setup<O = Options> {
  scenario: string;
  seed: number;
  options: O;
}

export type Options = Record<string, Json>;

/** Runback uses only this part of a zod 4 object, so that any 4.x copy fits. */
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
  /** Default: the game's. */
  endless?: boolean;
  /** These are extra columns of `runback list`. */
  info?: Record<string, string | number>;
  /** The milestones are in order. One is reached by `emit("milestone", { name })`. */
  milestones?: string[];
}

/** A game's score is one of its metrics, at the end of a run. */
export interface Score {
  metric: string;
  better: 'higher' | 'lower';
}

export interface Status {
  /** `disabled` means that the bots gave up. */
  outcome?: 'won' | 'lost' | 'draw' | 'disabled';
  reason?: string;
  /** A new highest value is progress. */
  progress?: number;
  /** The state is a word such as "pulling" or "resting". Its changes make the status timeline. */
  state?: string;
  wiped?: boolean;
  /** This gives the reason while the run is paused. */
  paused?: string;
  /** This gives the reason while the run is stalled. */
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
  /** The agent stands or patrols by design, and is not stuck, unless this flickers. */
  still?: boolean;
  /** This counts useful things done so far. While it rises, the agent is not stuck. */
  work?: number;
  /** Each bar, such as health or mana, goes from 0 to 1. */
  bars?: Record<string, number>;
}

/** Sizes and positions are in tiles. */
export interface Terrain {
  width: number;
  height: number;
  /** The map's first tile, such as [-30, -30] for one centred on zero. Default: [0, 0]. */
  origin?: [x: number, y: number];
  /** It gets an agent's own tile coordinates, which begin at `origin`. */
  tileAt(x: number, y: number): string;
  /** No agent belongs on these kinds of tile. */
  blocked?: string[];
  colors?: Record<string, string>;
}

/** `W` is the world, `I` an input and `O` the options. Write hooks in this order to infer them. */
export interface Game<W = Untyped, I = Untyped, O = Untyped> {
  name: string;
  /** Without this, the game is turn-based, and one tick counts as one second. */
  ticksPerSecond?: number;
  /** Without this, the game has one scenario, named "default". */
  scenarios?: Record<string, Scenario<NoInfer<O>>>;
  /** This is a zod 4 object, whose result is JSON that parses again unchanged. */
  options?: OptionsSchema<O>;
  limits?: Partial<Limits>;
  /** Default: true, fresh modules for every run. False is the game's promise that it needs none. */
  isolate?: boolean;
  /** Lasting until `overallTimeoutS` is `success`. */
  endless?: boolean;
  /** Plans and sweeps lead with the score, and `compare` judges by it. */
  score?: Score;
  /** These symptoms are by design, such as "nan:units.*.target" or "logged_error:*deprecated*". */
  allow?: string[];
  /** Returns why a request cannot run, if so. `given` names its words, `seed` and `total` included. */
  refuse?(request: { scenario: string; options: NoInfer<O>; given: string[] }): string | undefined;
  /** A menu lists values worth trying for one option. */
  menus?: Record<string, Menu<NoInfer<O>>>;

  create(setup: Setup<O>): Async<W>;
  /** The bot is asked for JSON inputs before each tick. A replay reads the log, and never calls it. */
  bot?(setup: Setup<O> & { random: BotRandom }): (world: W, tick: number) => Async<I[]>;
  /** Lists the inputs worth trying now, or a sample of them. With no `bot`, a built-in one plays them. */
  moves?(world: W, random: Random): I[];
  /** A hint for a search: two worlds with one place count as the same. */
  place?(world: W): Json;
  /** Changes the world in place; an immutable game keeps `{ state }`. Its result is only awaited. */
  tick(world: W, inputs: I[], context: TickContext): unknown;
  status(world: W, tick: number): Status;
  dispose?(world: W): void;

  /** The state may hold JSON, Map, Set, BigInt, typed arrays, NaN, Infinity and -0. */
  save(world: W): unknown;
  load?(saved: Untyped, setup: Setup<O>): Async<NoInfer<W>>;
  /** Returns a cheap subset of the state, which checkpoints hash in place of `save`. */
  fingerprint?(world: W): unknown;
  /** Hashes and diffs leave out these paths, such as "commandQueue" or "units.*.sprite". */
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
  /** Metrics are sampled each game second and at the end. */
  metrics?(world: W): Record<string, number | boolean>;
  /** Invariants are checked at tick 0 and after every tick. */
  invariants?: Record<string, (world: W) => boolean>;
  /** Returns JSON, which is read into the record once, at the end. */
  diagnostics?(world: W): unknown;
}

/** Types an adapter. It returns its argument, which is checked when Runback loads it. */
export function defineGame<W, I = Untyped, O = Record<never, never>>(
  game: Game<W, I, O>,
): Game<W, I, O> {
  return game;
}

export function endlessScenariosOf(game: Game): string[] {
  return Object.entries(scenariosOf(game)).flatMap(([name, { endless = game.endless }]) =>
    endless ? name : [],
  );
}

export function scenariosOf(game: Game): Record<string, Scenario<Options>> {
  return game.scenarios ?? { default: {} };
}
