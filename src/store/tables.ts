import type { ComparisonRecord } from '../formats/comparison-record.js';
import type { ExplorationRecord } from '../formats/exploration-record.js';
import type { PlanRecord } from '../formats/plan-record.js';
import type { RunRecord } from '../formats/run-record.js';
import type { SweepRecord } from '../formats/sweep-record.js';

export const TABLES = ['runs', 'plans', 'comparisons', 'sweeps', 'explorations'] as const;
export type Table = (typeof TABLES)[number];

export interface Entries {
  runs: RunRecord;
  plans: PlanRecord;
  comparisons: ComparisonRecord;
  sweeps: SweepRecord;
  explorations: ExplorationRecord;
}

export type Found<T extends Table = Table> = { [K in T]: { table: K; entry: Entries[K] } }[T];

export const singular = (table: Table) => table.slice(0, -1);
