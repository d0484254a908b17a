import type { Warning } from '../errors.js';
import type { Options } from '../game/contract.js';
import type { Limits } from '../game/limits.js';
import type { FindingKind } from '../motion/finding.js';
import type { ScanSettings } from '../motion/scan.js';
import type { Interval } from '../stats/wilson.js';
import { type PlanSeeds, type Shard, VERDICTS, type Verdict } from './run-record.js';

/** Which runs keep their recording. */
export const KEEP_CHOICES = ['all', 'failures', 'none'] as const;
export type Keep = (typeof KEEP_CHOICES)[number];

export interface RunRef {
  id: string;
  seed: number;
  ticks: number;
}

export interface FailureGroup {
  verdict: Verdict;
  /** The reason's first line, with `N` for each number. */
  reason: string;
  site: string | null;
  count: number;
  shortest: RunRef;
}

/** Over the last value of each run that reported the metric. */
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
  /** For `flapping`, the tasks joined by ` ↔ `. */
  task: string | null;
  runs: number;
  /** The run and window to open: the one with the most agents. */
  example: { id: string; seed: number; tick: number; agents: number };
}

export interface ScanSummary {
  /** Runs that have any. */
  withFindings: number;
  /** By kind, and within a kind the commonest first. */
  findings: FindingGroup[];
  /** Runs in which `agents` or `terrain` failed, with the lowest seed's error. */
  cutShort: { runs: number; seed: number; error: string } | null;
}

export interface Summary {
  /** Runs that ended by themselves. An aborted run is in `verdicts` only. */
  finished: number;
  successes: number;
  rate: number | null;
  /** The 95% Wilson interval. Null with no runs, or when the seed made no difference. */
  interval: Interval | null;
  verdicts: Partial<Record<Verdict, number>>;
  /** The commonest first. */
  reasons: FailureGroup[];
  /** The failure with the fewest ticks, for each verdict. */
  shortest: (RunRef & { verdict: Verdict })[];
  funnel: { name: string; reached: number }[];
  metrics: Record<string, MetricSummary>;
  /** With `--motion`. */
  scan?: ScanSettings & ScanSummary;
}

/** What a plan, a comparison and a sweep all have. */
export interface Started {
  schema: number;
  id: string;
  /** `interrupted`: by Ctrl-C, an error, or the death of its process. */
  state: 'running' | 'completed' | 'interrupted';
  game: string;
  node: string;
  scenario: string;
  /** The first of `total` seeds. With no `sample`, they are in a row. */
  seed: number;
  sample?: number;
  total: number;
  concurrent: number;
  warnings: Warning[];
  pid: number;
  startedAt: string;
  durationMs: number;
}

/** One `--require`. */
export interface Gate {
  expression: string;
  /** Null where no run gave a value. */
  actual: number | null;
  /** Never true in a plan that has not completed. */
  passed: boolean;
  /** The runs that gave a value, where some did not. */
  runs?: number;
}

/** Whether a gate's name stands for a share of the runs, and not for a metric. */
export function isShare(name: string): boolean {
  return name === 'rate' || VERDICTS.includes(name as Verdict);
}

export function splitGate(expression: string) {
  const [, name = '', operator = '', bound = ''] =
    /^([^<>=!]*)([<>=!]+)(.*)$/s.exec(expression) ?? [];
  return { name: name.trim(), operator, bound: bound.trim() };
}

/** What an imported plan was asked to play, by its records or by its own summary. */
export interface AskedRuns extends Partial<PlanSeeds> {
  total: number;
  /** Another harness's summary says that it did not complete. */
  stopped?: boolean;
}

/** For a plan made from imported runs, whose seeds may be scattered, repeated or missing. */
export interface ImportedPlan {
  /** `runback`, or the harness that played the runs. */
  from: string;
  runs: number;
  /** Distinct seeds, from the plan's `seed` to `lastSeed`. */
  seeds: number;
  lastSeed: number;
  /** Runs with no seed. */
  seedless: number;
  scenarios: string[];
  /** Missing where nothing says it. */
  asked?: AskedRuns;
}

/** One line of `plans.jsonl`. */
export interface PlanRecord extends Started, Summary {
  imported?: ImportedPlan;
  build: string;
  options: Options;
  limits: Limits;
  /** Every run gets fresh modules. False while a game keeps its promise to need none. */
  isolate: boolean;
  keep: Keep;
  milestones: string[];
  ticksPerSecond: number | null;
  gates?: Gate[];
  /** The sweep of which this plan is a cell. */
  sweepId?: string;
  /** For one share of a plan. `seed`, `total` and the summary are the share's. */
  shard?: Shard;
  /** For a plan that was joined from its shards. `missing` has those that are not whole. */
  shards?: Omit<Shard, 'index'> & { missing: number[] };
}
