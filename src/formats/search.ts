// What a search finds. Nothing here has been confirmed by a replay from the seed.
import type { InputLog } from './recording.js';
import type { Ending } from './run-record.js';
import type { Symptom } from './symptom.js';

/** A way through the game: these inputs, played on this seed from tick 0 as far as `ticks`. */
export interface Route {
  seed: number;
  ticks: number;
  log: InputLog;
  /** The game's bot gave all the inputs before this tick. A fault of `bot` needs the bot to play again. */
  botTicks: number;
}

/** Two candidates with one `cause` are one fault, one symptom, or both a win. */
export type Candidate = Route & { cause: string } & (
    | { kind: 'fault' | 'win'; ending: Ending }
    | { kind: 'symptom'; symptom: Symptom }
  );

/** The best state so far: by the count of milestones, then progress, then score, then what the slow fields have gained. */
export interface Furthest extends Route {
  progress: number | null;
  score: number | null;
  /** The route reached these, in this order. */
  milestones: string[];
  /** The game's `status().state` there. */
  state: string | null;
  /** The search had played this many ticks when it got there. */
  foundAt: number;
}

/** The tiles of one zone that any agent stood on, on one seed. */
export interface ReachedTiles {
  seed: number;
  zone: string;
  tiles: [x: number, y: number][];
}

export interface SearchProgress {
  /** Every call of `tick` counts, and so do those that only led back to a state. */
  ticks: number;
  /** This many states showed something new. */
  states: number;
  /** The search had played this many ticks when the last new state appeared. */
  lastNewAt: number;
  /** A new state appeared in the last fifth of the ticks. */
  stillFinding: boolean;
  furthest: Furthest | null;
  /** The search has played on these seeds. */
  seeds: number[];
  /** How often it went back to a state in each way. */
  returns: { load: number; replay: number };
  /** A loaded state played otherwise than a replayed one, so the search went on by replay. */
  loadDisagreed: boolean;
  /** How often each cause was met. */
  causes: Record<string, number>;
}

export interface SearchTotals extends SearchProgress {
  /** It is `exhausted` if no seed left anything to play on from, as when `create` always fails. */
  endedBy: 'budget' | 'ticks' | 'signal' | 'exhausted';
  /** A game with no `agents` has none. */
  reached: ReachedTiles[];
}
