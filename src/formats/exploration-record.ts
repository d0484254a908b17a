import type { Options } from '../game/contract.js';
import type { Limits } from '../game/limits.js';
import type { Origin } from './origin.js';
import type { Asked, Started } from './plan-record.js';
import type { Fault, Verdict } from './run-record.js';
import type { Candidate, Furthest, SearchProgress, SearchTotals } from './search.js';
import type { Symptom } from './symptom.js';

export const STOP_AT = ['fault', 'win'] as const;

export type StopAt = (typeof STOP_AT)[number];

/** A stored run that shows what the search found. */
export interface FoundRun {
  seed: number;
  run: string;
  /** This counts the calls of `tick`, including one that fails. */
  ticks: number;
  inputs: number;
  /** Only in a `minimal` run is every input known to be needed. A hang, for one, is `not` shrunk. */
  shrunk: 'minimal' | 'partly' | 'not';
}

export interface FoundFault extends FoundRun, Fault {
  verdict: Verdict;
  /** This is the case that `--out` wrote. */
  file: string | null;
}

export interface FoundSymptom extends FoundRun, Symptom {}

/** The search met this, and a replay from the seed did not. */
export interface Unconfirmed {
  kind: Candidate['kind'];
  message: string;
  site: string | null;
  /** A fault was in this hook. */
  hook?: Fault['hook'];
  seed: number;
  ticks: number;
}

export const MAP_TILES = ['blocked', 'never', 'reached'] as const;

/** A zone's terrain on one seed, with the tiles that any agent stood on. */
export interface ZoneMap {
  zone: string;
  seed: number;
  width: number;
  height: number;
  /** Tiles are run-length encoded row by row, as pairs of an index into `MAP_TILES` and a count. */
  runs: number[];
}

/** This is one line of `explorations.jsonl`. `total` counts the seeds that the search could take up. */
export interface ExplorationRecord extends Started, Omit<SearchProgress, 'furthest' | 'causes'> {
  build: string;
  options: Options;
  limits: Limits;
  origin?: Origin;
  asked: Asked;
  /** The search was given these limits, in seconds and in ticks. */
  budget: { seconds: number | null; ticks: number | null };
  stopAt?: StopAt;
  /** The scenario has no win to look for. */
  endless: boolean;
  /** The scenario lists these. */
  milestones: string[];
  /** This names the metric that `furthest.score` is of. */
  scoreMetric?: string;
  /** It is null until the search has ended. */
  endedBy: SearchTotals['endedBy'] | StopAt | null;
  faults: FoundFault[];
  symptoms: FoundSymptom[];
  won: FoundRun | null;
  unconfirmed: Unconfirmed[];
  /** Unless the game was won, `run` is a stored run that goes this far. */
  furthest: (Omit<Furthest, 'log' | 'botTicks'> & { run?: string }) | null;
  maps: ZoneMap[];
  /** The cases were written to this folder. */
  out?: string;
}

/** Says how much is spent of the limit that is nearest. With no limit, `total` keeps up with `done`. */
export function spentOf({ budget, ticks, durationMs }: ExplorationRecord) {
  const seconds = durationMs / 1000;
  if (budget.ticks && ticks / budget.ticks >= seconds / (budget.seconds ?? Infinity))
    return { done: Math.min(ticks, budget.ticks), total: budget.ticks, unit: 'ticks' as const };
  const total = budget.seconds ?? Math.floor(seconds);
  return { done: Math.min(Math.floor(seconds), total), total, unit: 's' as const };
}
