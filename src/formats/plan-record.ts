import type { Warning } from '../errors.js';
import type { Options } from '../game/contract.js';
import type { Limits } from '../game/limits.js';
import type { Request } from '../game/request.js';
import type { FindingKind } from '../motion/finding.js';
import type { ScanSettings } from '../motion/scan.js';
import type { Interval } from '../stats/wilson.js';
import type { CostSummary } from './cost.js';
import type { ScoreSummary } from './measure.js';
import type { Origin } from './origin.js';
import { type PlanSeeds, type Shard, VERDICTS, type Verdict } from './run-record.js';
import type { Symptom, SymptomKind } from './symptom.js';

export const KEEP_CHOICES = ['all', 'failures', 'none'] as const;
export type Keep = (typeof KEEP_CHOICES)[number];

export interface RunRef {
  id: string;
  seed: number;
  ticks: number;
}

export interface FailureGroup {
  verdict: Verdict;
  /** This is the reason's first line, with `N` for each number. */
  reason: string;
  site: string | null;
  count: number;
  shortest: RunRef;
}

/** The summary covers the last value of each run that reported the metric. */
export interface MetricSummary {
  runs: number;
  mean: number;
  min: number;
  minSeed: number;
  max: number;
  maxSeed: number;
}

export interface FindingGroup {
  kind: FindingKind;
  /** For `flapping`, the tasks are joined by ` ↔ `. */
  task: string | null;
  runs: number;
  /** The example is the run and window with the most agents. */
  example: { id: string; seed: number; tick: number; agents: number };
}

export interface ScanSummary {
  withFindings: number;
  /** The groups are sorted by kind, and then the commonest come first. */
  findings: FindingGroup[];
  /** `agents` or `terrain` failed in these runs. The error is the lowest seed's. */
  cutShort: { runs: number; seed: number; error: string } | null;
}

/** A group has the details of its example, which is the run that showed it soonest. */
export interface SymptomGroup extends Symptom {
  /** This line in the adapter's `allow` quiets the group. */
  allow: string;
  runs: number;
  seed: number;
  run: string;
}

export interface SymptomRuns {
  /** A foreign run, or one of schema 1, was not watched. */
  watched: number;
  withSymptoms: number;
  byKind: Partial<Record<SymptomKind, number>>;
}

export interface Summary {
  /** An aborted run is not finished, and is counted in `verdicts` only. */
  finished: number;
  successes: number;
  rate: number | null;
  /** The 95% Wilson interval is null with no runs, or when the seed made no difference. */
  interval: Interval | null;
  verdicts: Partial<Record<Verdict, number>>;
  reasons: FailureGroup[];
  /** Each verdict lists its failure with the fewest ticks. */
  shortest: (RunRef & { verdict: Verdict })[];
  funnel: { name: string; reached: number }[];
  metrics: Record<string, MetricSummary>;
  scan?: ScanSettings & ScanSummary;
  /** This sums up the game's score, or in a sweep's cell what `--by` named. */
  score?: ScoreSummary;
  /** The groups are sorted by kind, and then the commonest come first. Both are absent if no run was watched. */
  symptoms?: SymptomGroup[];
  symptomRuns?: SymptomRuns;
  /** This is the only part of a summary that depends on the machine. */
  cost?: CostSummary;
}

export interface Started extends PlanSeeds {
  schema: number;
  id: string;
  /** Ctrl-C, an error or the death of the process leaves it `interrupted`. */
  state: 'running' | 'completed' | 'interrupted';
  game: string;
  node: string;
  scenario: string;
  concurrent: number;
  warnings: Warning[];
  pid: number;
  startedAt: string;
  durationMs: number;
}

/** A gate is one `--require`. */
export interface Gate {
  expression: string;
  actual: number | null;
  /** A gate never passes in a plan that has not completed. */
  passed: boolean;
  /** This counts the runs that gave a value, where some did not. */
  runs?: number;
  /** The value is the share of runs that showed a kind of this. With `runs`, the gate never passes. */
  of?: 'finding' | 'symptom';
}

/** A gate's name stands either for a share of the runs or for a metric. */
export function isShare(name: string): boolean {
  return name === 'rate' || VERDICTS.includes(name as Verdict);
}

export function splitGate(expression: string) {
  const [, name = '', operator = '', bound = ''] =
    /^([^<>=!]*)([<>=!]+)(.*)$/s.exec(expression) ?? [];
  return { name: name.trim(), operator, bound: bound.trim() };
}

/** An imported plan's records or its own summary say what it was asked to play. */
export interface AskedRuns extends Partial<PlanSeeds> {
  total: number;
  /** Another harness's summary says that it did not complete. */
  stopped?: boolean;
}

/** The seeds of a plan made from imported runs may be scattered, repeated or missing. */
export interface ImportedPlan {
  /** This is `runback`, or the harness that played the runs. */
  from: string;
  runs: number;
  /** This counts distinct seeds, from the plan's `seed` to `lastSeed`. */
  seeds: number;
  lastSeed: number;
  seedless: number;
  scenarios: string[];
  asked?: AskedRuns;
}

/** This is what was typed, less the seeds, `total` and other scenarios. */
export interface Asked extends Pick<Request, 'scenario' | 'words' | 'options' | 'limits'> {
  /** `--isolate` overruled the game. */
  isolate?: boolean;
  /** A comparison or a sweep was given this `--by`. */
  by?: string;
}

export interface PlanRecord extends Started, Summary {
  asked?: Asked;
  imported?: ImportedPlan;
  build: string;
  options: Options;
  limits: Limits;
  /** Every run gets fresh modules, unless the game keeps its promise to need none. */
  isolate: boolean;
  keep: Keep;
  milestones: string[];
  ticksPerSecond: number | null;
  gates?: Gate[];
  origin?: Origin;
  sweepId?: string;
  /** In a shard, `seed`, `total` and the summary are the shard's own. */
  shard?: Shard;
  /** A plan that was joined from shards has this. `missing` lists those that are not whole. */
  shards?: Omit<Shard, 'index'> & { missing: number[] };
}
