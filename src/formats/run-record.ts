import type { Options } from '../game/contract.js';
import type { Hook } from '../game/hooks.js';
import type { Limits } from '../game/limits.js';
import type { Scan, ScanSettings } from '../motion/scan.js';
import type { Json } from '../state/json.js';

/** The version of every stored format. */
export const SCHEMA = 2;

/** In the order in which they are tried. */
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

export interface Fault {
  /** `background`: a callback or promise that no hook waited for. */
  hook: Hook;
  tick: number;
  /** `file:line:column` in the game's source, where there is one. */
  site: string | null;
  kind: 'error' | 'exit' | 'memory' | 'hang' | 'invariant';
  /** The error's message, or the invariant's name. */
  message: string;
}

export interface Ending {
  verdict: Verdict;
  reason: string;
  fault?: Fault;
}

export interface MetricSeries {
  last: number;
  min: number;
  max: number;
  mean: number;
  /** The tick of the first sample that was not zero. */
  firstTick: number | null;
}

export interface GameEvent {
  tick: number;
  type: string;
  data?: Json;
}

export interface Pause {
  tick: number;
  /** Null if the run ended paused. */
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
export interface ReportedHashes {
  status: number;
  events: number;
  metrics: number;
}

/** What a run showed on its way. */
export interface Telemetry {
  metrics: Record<string, MetricSeries>;
  events: GameEvent[];
  timeline: { tick: number; state: string }[];
  pauses: Pause[];
  milestones: { name: string; tick: number }[];
  /** How many entries are missing from the middle of each list. */
  dropped: { events: number; timeline: number; pauses: number };
  /** Of every status, event and metric sample. A record of schema 1, or an imported one, has none. */
  reportedHashes?: ReportedHashes;
}

/** All that follows from build, setup and limits. */
export interface Outcome extends Ending, Telemetry {
  ticks: number;
  /** Null where there was no world, or it could not be saved. */
  stateHash: string | null;
  diagnostics: Json;
}

/** One share of a plan, with what it takes to sum up the whole from records alone. */
export interface Shard {
  /** From 1 to `count`. */
  index: number;
  count: number;
  /** The whole plan's first seed, its sample if it has one, and its runs. */
  seed: number;
  sample?: number;
  total: number;
  milestones: string[];
  scan?: ScanSettings;
  /** Its runs had fresh modules from the start. */
  isolate?: boolean;
}

/** What a plan was to play, so that its records alone show whether they are all there. */
export interface PlanSeeds {
  seed: number;
  sample?: number;
  total: number;
}

/** One line of `runs.jsonl`. */
export interface RunRecord extends Outcome {
  schema: number;
  id: string;
  planId: string | null;
  game: string;
  build: string;
  node: string;
  scenario: string;
  seed: number;
  options: Options;
  limits: Limits;
  /** Null for a turn-based game. */
  ticksPerSecond: number | null;
  /** The checkpoint hash of tick 0, which tells apart runs that end alike. */
  startHash?: string;
  /** The end of the game's log, for a failed run. */
  log?: LogLine[];
  /** In a plan with `--motion`. */
  scan?: Scan;
  /** In a plan that is not split. `inputsHash` is taken while the plan's runs are all alike. */
  plan?: PlanSeeds & { inputsHash?: string };
  /** In a plan with `--shard`. */
  shard?: Shard & { inputsHash?: string; warnings?: { code: string; message: string }[] };
  /** For a run of another harness, which cannot be replayed. Its seed is 0 if it had none. */
  imported?: {
    from: string;
    /** Tells apart runs that came with the same id. */
    key: string;
    /** Those that it could have reached, in order. */
    milestones: string[];
  };
  /** That harness's own record. */
  original?: Record<string, Json>;
  startedAt: string;
  durationMs: number;
}
