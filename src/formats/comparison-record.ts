import type { Options } from '../game/contract.js';
import type { Limits } from '../game/limits.js';
import type { FindingKind } from '../motion/finding.js';
import type { ScanSettings } from '../motion/scan.js';
import type { Decision, PairCounts, Thresholds } from '../stats/pairs.js';
import type { Interval } from '../stats/wilson.js';
import type { Measure } from './measure.js';
import type { Origin } from './origin.js';
import type { Asked, FindingGroup, Keep, Started, Summary } from './plan-record.js';
import type { Verdict } from './run-record.js';
import type { SymptomKind } from './symptom.js';

export type ComparisonVerdict = Decision | 'inconclusive';

export interface ComparedSide {
  /** The label is for people: "HEAD (1a2b3c4)", "the working tree", "plan p4x…". */
  label: string;
  game: string;
  build: string;
  options: Options;
  limits: Limits;
  milestones: string[];
  isolate: boolean;
  origin?: Origin;
  /** The side's runs were scanned for findings. */
  scan?: ScanSettings;
  /** Only `--plans` sets this. */
  planId?: string;
  /** Another harness played the plan. Ask `isForeign`. */
  imported?: boolean;
}

/** The summary covers only the runs that were counted. */
export type SideResult = Omit<ComparedSide, 'scan'> & Summary;

/** A flip is a seed on which one side did better. Under any measure but the rate, it has the values. */
export interface Flip {
  seed: number;
  a: { id: string; verdict: Verdict; value?: number | null };
  b: Flip['a'];
}

/** This compares each run's last value. After a sequential stop it has no interval or `p`. */
export interface MetricChange {
  a: number;
  b: number;
  difference: number;
  /** This counts pairs, or the runs of the smaller side. */
  count: number;
  /** Unlike `p`, the interval is not adjusted for the number of metrics. */
  interval: Interval | null;
  p: number | null;
}

/** A regression is a fault or a symptom that B has and A never showed, with the first run that had it. */
export interface Regression {
  kind: Verdict | SymptomKind;
  seed: number;
  run: string;
  /** For a symptom, this is its path or its message. */
  reason: string;
  /** Only a symptom has these. `allow` is the line that would quiet it. */
  tick?: number;
  site?: string;
  allow?: string;
}

/** `missing` counts the runs with no value, which are in `mean` as the worst one. */
export interface MeasuredSide {
  mean: number | null;
  missing: number;
}

/** This counts each side's runs with one kind and task of finding. */
export interface FindingChange extends Pick<FindingGroup, 'kind' | 'task'> {
  a: number;
  b: number;
  examples: Partial<Record<'a' | 'b', FindingGroup['example']>>;
}

export interface FindingChanges {
  /** This says why the sides' findings cannot be compared. There are then no groups. */
  incomparable?: 'only_a_scanned' | 'only_b_scanned' | 'other_thresholds';
  groups: FindingChange[];
  /** The scan could not tell whether this many of a side's runs had a kind. */
  unchecked: Record<'a' | 'b', Partial<Record<FindingKind, number>>>;
}

export interface Evidence extends PairCounts {
  verdict: ComparisonVerdict;
  /** Any of these makes the verdict `worse`. Schema 1 has neither this nor `faults`. */
  regressions?: Regression[];
  /** This counts B's runs with a fault, under `--plans` also those with no partner. */
  faults?: number;
  /** This says why the sides cannot be compared. */
  untestable?: 'seed_ignored' | 'no_success' | 'no_value' | 'base_incomplete';
  pairs: number;
  /** These count the pairs whose play differs at all, and those known to be alike. Unpaired plans have neither. */
  changed?: number;
  alike?: number;
  firstChanged?: Flip;
  /** Any measure but the rate has this. `tolerance` is a number's margin, in its own unit. */
  measured?: { a: MeasuredSide; b: MeasuredSide; tolerance?: number };
  /** This is B's rate or mean minus A's. A sequential stop tends to inflate it, so read `interval` first. */
  difference: number | null;
  /** The interval is null where the sides cannot be compared, and for a number with few pairs. */
  interval: Interval | null;
  /** Only a fixed-size test has a p-value. Several scenarios get Holm's correction. */
  p?: number;
  /** An `inconclusive` test needs about this many more pairs. Null means over a million, or unknown. */
  morePairs: number | null;
  a: SideResult;
  b: SideResult;
  /** These list the first 500 `wins` and `losses`. */
  fixed: Flip[];
  broke: Flip[];
  metrics: Record<string, MetricChange>;
  /** It is missing where neither side was scanned. */
  findings?: FindingChanges;
  /** The length is in ticks and over successes only, or failing fast would look like a speed-up. */
  length: MetricChange | null;
  trace: { pairs: number; interval: Interval }[];
}

/** A resume reads this. */
export interface ComparisonRequest extends Asked {
  base?: string;
  /** This is the commit that A's revision stood for. */
  baseCommit?: string;
  baseGame?: string;
  baseOptions?: Record<string, unknown>;
}

export interface ComparisonRecord extends Started, Evidence, Thresholds {
  /** `paired` and `unpaired` are the fixed-size tests. `identical` needed no run. */
  method: 'sequential' | 'paired' | 'unpaired' | 'identical';
  /** `by` is the measure's name. Ask `measureOf`, since schema 1 has neither. */
  by?: string;
  measure?: Measure;
  /** The command fails on any other verdict. */
  require?: 'better';
  /** This counts the command's scenarios. A sequential test's `alpha` is already divided by it. */
  tests: number;
  set?: string[];
  /** `--plans` leaves this out. */
  asked?: ComparisonRequest;
  keep: Keep;
  ticksPerSecond: number | null;
  played: number;
  /** Another command played this many of the counted runs. Since schema 2, only `--plans` has any. */
  reused: number;
}
