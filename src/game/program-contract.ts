import type { Json } from '../state/json.js';
import type { Agent, Game, Setup, Status, Untyped } from './contract.js';

/** What a program says of one tick. Its status holds until the next report. */
export interface Report extends Status {
  tick: number;
  events?: { type: string; data?: Json }[];
  /** Each metric, like `agents` and `save`, holds until a report gives it again. */
  metrics?: Record<string, number | boolean>;
  agents?: Agent[];
  save?: Json;
  /** The name of an invariant that is false. */
  invariant?: string;
}

/** The keys of `defineGame` that describe a game. The others are hooks, which a program has inside it. */
export const DESCRIBING_KEYS = [
  'name',
  'ticksPerSecond',
  'scenarios',
  'options',
  'limits',
  'endless',
  'score',
  'allow',
  'refuse',
  'menus',
  'ignore',
  'readSnapshot',
  'cellSize',
] as const;

/** `O` is the options. Paths are from the adapter's folder, of which each run gets a copy. */
export interface ProgramSettings<O = Untyped>
  extends Pick<Game<Untyped, Untyped, O>, (typeof DESCRIBING_KEYS)[number]> {
  /** Returns the program and its arguments, which no shell reads. */
  command(setup: Setup<O>): string[];
  /** The program uses a client, and takes orders. */
  linked?: boolean;
  /** For a program that cannot be changed. Returns what a line of its output means, if anything. */
  read?(setup: Setup<O>): (line: string) => Report | undefined;
  /** `read` gets the lines of this file as the program writes them, in place of its output. */
  logFile?: string;
  /** Returns the text of files to write before the program starts, by path. */
  files?(setup: Setup<O>): Record<string, string>;
  /** Returns variables to add to the program's environment. */
  env?(setup: Setup<O>): Record<string, string>;
  /** Where Runback runs as root, the program runs as `nobody`. */
  dropRoot?: boolean;
}

export interface ProgramGame<O = Untyped> extends ProgramSettings<O> {
  runtime: 'program';
}

/** Types the adapter of a program in any language. Its result is checked when Runback loads it. */
export function defineProgram<O = Record<never, never>>(
  settings: ProgramSettings<O>,
): ProgramGame<O> {
  return { ...settings, runtime: 'program' };
}

export function isProgramGame(adapter: unknown): adapter is ProgramGame {
  return (adapter as Partial<ProgramGame> | null | undefined)?.runtime === 'program';
}
