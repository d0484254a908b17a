import type { Score, Setup } from '../game/contract.js';
import type { Hook } from '../game/hooks.js';
import type { Limits } from '../game/limits.js';
import type { SeedChoice } from '../game/sample.js';
import type { Scan, ScanSettings } from '../motion/scan.js';
import type { Json } from '../state/json.js';
import type { RuntimeName } from './build.js';
import type { RunCost } from './cost.js';
import type { Origin } from './origin.js';
import type { RealTimeUse } from './real-time.js';
import type { Symptom } from './symptom.js';

/** Every stored format shares this version. */
export const SCHEMA = 2;

/** The verdicts are tried in this order. */
export const VERDICTS = [
  'setup_failed',
  'crashed',
  'hung',
  'invariant_failed',
  'success',
  'lost',
  'draw',
  'aborted',
  'party_wiped',
  'paused_timeout',
  'stalled_timeout',
  'no_progress',
  'overall_timeout',
  'disabled',
] as const;

export type Verdict = (typeof VERDICTS)[number];

export function isFault(verdict: string): boolean {
  return VERDICTS.slice(0, 4).includes(verdict as Verdict);
}

export function isFailure(verdict: string): boolean {
  return verdict !== 'success' && verdict !== 'aborted';
}

/** Each verdict of a run that timed out, with the limit that expired. */
export const TIMEOUT_LIMITS: Partial<Record<Verdict, keyof Limits>> = {
  paused_timeout: 'pauseGraceS',
  stalled_timeout: 'stallGraceS',
  no_progress: 'noProgressS',
  overall_timeout: 'overallTimeoutS',
};

export const FAULT_KINDS = ['error', 'exit', 'memory', 'hang', 'invariant'] as const;

export interface Fault {
  /** `background` stands for a callback or promise that no hook waited for. */
  hook: Hook;
  tick: number;
  /** The site is `file:line:column` in the game's source. */
  site: string | null;
  kind: (typeof FAULT_KINDS)[number];
  /** This is the error's message, or the invariant's name. */
  message: string;
}

export interface Ending {
  verdict: Verdict;
  reason: string;
  fault?: Fault;
  /** The run of an endless game succeeded by lasting until the time limit, with no outcome. */
  lasted?: true;
}

export interface MetricSeries {
  /** It is null if the metric ended as NaN or an infinity, and `endedAs` then says which. */
  last: number | null;
  endedAs?: string;
  min: number;
  max: number;
  mean: number;
  /** This is the tick of the first sample that was not zero. */
  firstTick: number | null;
}

export interface GameEvent {
  tick: number;
  type: string;
  data?: Json;
}

export interface Pause {
  tick: number;
  endTick: number | null;
  reason: string;
}

export interface LogLine {
  tick: number;
  level: string;
  text: string;
}

/**
 * Each is a sum over the ticks so far, modulo 2^32. Two plays that began at different ticks can
 * therefore be compared by what each has gained since a tick that both have.
 */
/** A one-way program's run has one of these for each kind of value that it reported. */
export type GivenHashes = { save?: number; agents?: number; everyMetric?: number };

export interface ReportedHashes extends GivenHashes {
  status: number;
  events: number;
  metrics: number;
}

export interface Telemetry {
  metrics: Record<string, MetricSeries>;
  events: GameEvent[];
  timeline: { tick: number; state: string }[];
  pauses: Pause[];
  milestones: { name: string; tick: number }[];
  /** This many entries are missing from the middle of each list. */
  dropped: { events: number; timeline: number; pauses: number };
  /** A record of schema 1, or a foreign one, has no such hashes. */
  reportedHashes?: ReportedHashes;
}

/** The build, setup and limits determine all of an outcome. */
export interface Outcome extends Ending, Telemetry {
  ticks: number;
  /** The hash is null where there was no world, or it could not be saved. */
  stateHash: string | null;
  diagnostics: Json;
  /** A page asked for these addresses outside its build, and was refused. Queries are left out. */
  blockedRequests?: string[];
  /** A page used these features, which keep time of their own. */
  realTimeUses?: RealTimeUse[];
}

/** A shard carries its whole plan's seeds and settings, so that records alone can sum the plan up. */
export interface Shard extends PlanSeeds {
  index: number;
  count: number;
  milestones: string[];
  scan?: ScanSettings;
  /** Its runs had fresh modules from the start. */
  isolate?: boolean;
}

/** A run carries its plan's seeds, so that records alone show whether they are all there. */
export interface PlanSeeds extends SeedChoice {
  total: number;
}

export interface RunRecord extends Outcome, Setup {
  schema: number;
  id: string;
  planId: string | null;
  game: string;
  build: string;
  node: string;
  /** A game in Node has none. */
  runtime?: RuntimeName;
  /** The game is a program that only reports, so the run has no inputs. */
  oneWay?: boolean;
  limits: Limits;
  /** A turn-based game has null. */
  ticksPerSecond: number | null;
  /** The checkpoint hash of tick 0 tells apart runs that end alike. */
  startHash?: string;
  /** A comparison's run has this hash of its inputs and of states on its way. */
  playHash?: string;
  /** The game declared this score. */
  score?: Score;
  origin?: Origin;
  log?: LogLine[];
  scan?: Scan;
  /** An empty list means that none was found. A record with no list was not watched for them. */
  symptoms?: Symptom[];
  /** A shard's run has `shard` instead. `inputsHash` is taken while the plan's runs are all alike. */
  plan?: PlanSeeds & { inputsHash?: string };
  shard?: Shard & { inputsHash?: string; warnings?: { code: string; message: string }[] };
  /** Another harness played the run: ask `isForeign`. Its seed is 0 if it had none. */
  imported?: {
    from: string;
    /** The key tells apart runs that came with the same id. */
    key: string;
    /** The run could have reached these, in this order. */
    milestones: string[];
  };
  original?: Record<string, Json>;
  startedAt: string;
  durationMs: number;
  /** Like the two times above, the cost depends on the machine. */
  cost?: RunCost;
}
