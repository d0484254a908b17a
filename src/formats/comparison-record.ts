import type { Options } from '../game/contract.js';
import type { Limits } from '../game/limits.js';
import type { Request } from '../game/request.js';
import type { Decision, PairCounts, Thresholds } from '../stats/pairs.js';
import type { Interval } from '../stats/wilson.js';
import type { Keep, Started, Summary } from './plan-record.js';
import type { Verdict } from './run-record.js';

export type ComparisonVerdict = Decision | 'inconclusive';

/** What one side plays. */
export interface ComparedSide {
  /** Where it comes from, for people: "HEAD (1a2b3c4)", "the working tree", "plan p4x…". */
  label: string;
  game: string;
  build: string;
  options: Options;
  limits: Limits;
  milestones: string[];
  /** Every run gets fresh module state. */
  isolate: boolean;
  /** Under `--plans`. */
  planId?: string;
  /** The plan was imported, so its runs cannot be replayed. */
  imported?: boolean;
}

/** Its summary is over the runs that were counted. */
export type Side = ComparedSide & Summary;

/** A seed on which only one side succeeded. */
export interface Flip {
  seed: number;
  a: { id: string; verdict: Verdict };
  b: { id: string; verdict: Verdict };
}

/** Of each run's last value. After a sequential stop it is descriptive, with no interval or `p`. */
export interface MetricChange {
  a: number;
  b: number;
  difference: number;
  /** Pairs, or the runs of the smaller side. */
  count: number;
  /** Not adjusted for the number of metrics, as `p` is. */
  interval: Interval | null;
  p: number | null;
}

/** A fault that B has and A never showed, with the first run that had it. */
export interface Regression {
  /** The fault's verdict. */
  kind: Verdict;
  seed: number;
  run: string;
  /** The first line of that run's reason. */
  reason: string;
}

/** What the counted runs show. */
export interface Evidence extends PairCounts {
  verdict: ComparisonVerdict;
  /** Any of these makes the verdict `worse`. Schema 1 has neither this nor `faults`. */
  regressions?: Regression[];
  /** How many of B's runs had a fault. Under `--plans`, those with no partner count too. */
  faults?: number;
  /** Why the success rates cannot be compared, however the pairs fell. */
  untestable?: 'seed_ignored' | 'no_success' | 'base_incomplete';
  pairs: number;
  /** B's rate minus A's. A sequential stop tends to inflate it, so read `interval` first. */
  difference: number | null;
  /** Null under `seed_ignored` and `base_incomplete`. */
  interval: Interval | null;
  /** For a fixed-size test. With several scenarios, after Holm's correction. */
  p?: number;
  /** For `inconclusive`: about how many more pairs it would take. Null: over a million, or unknown. */
  morePairs: number | null;
  a: Side;
  b: Side;
  /** The first `wins` and `losses`, up to 500 of each. */
  fixed: Flip[];
  broke: Flip[];
  metrics: Record<string, MetricChange>;
  /** In ticks, over successes only: else failing fast would look like a speed-up. */
  length: MetricChange | null;
  /** The interval as the pairs came in, for a sequential test. */
  trace: { pairs: number; interval: Interval }[];
}

/** What was typed, less the seeds, `total` and other scenarios: enough to go on with a comparison. */
export interface ComparisonRequest
  extends Pick<Request, 'scenario' | 'words' | 'options' | 'limits'> {
  base?: string;
  baseGame?: string;
  baseOptions?: Record<string, unknown>;
}

/** One line of `comparisons.jsonl`. */
export interface ComparisonRecord extends Started, Evidence, Thresholds {
  /** `paired` and `unpaired` are the fixed-size tests. `identical` needed no run. */
  method: 'sequential' | 'paired' | 'unpaired' | 'identical';
  /** Scenarios compared in one command. A sequential test's `alpha` is already divided by it. */
  tests: number;
  /** With several scenarios, the ids of all their comparisons. */
  set?: string[];
  /** Missing under `--plans`. */
  asked?: ComparisonRequest;
  keep: Keep;
  ticksPerSecond: number | null;
  /** The runs that it played. */
  played: number;
  /** The counted runs that another command played. Since schema 2, only `--plans` has any. */
  reused: number;
}
