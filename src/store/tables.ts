import type { RunRecord } from '../play/record.js';
import type { ComparisonRecord } from './comparison-record.js';
import type { PlanRecord } from './plan-record.js';
import type { SweepRecord } from './sweep-record.js';

/** Each is a file of JSON lines, and a table of the index. */
export const TABLES = ['runs', 'plans', 'comparisons', 'sweeps'] as const;
export type Table = (typeof TABLES)[number];

export interface Entries {
  runs: RunRecord;
  plans: PlanRecord;
  comparisons: ComparisonRecord;
  sweeps: SweepRecord;
}

/** An entry, with its table. */
export type Found<T extends Table = Table> = { [K in T]: { table: K; entry: Entries[K] } }[T];

export const singular = (table: Table) => table.slice(0, -1);
