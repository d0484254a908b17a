import type { Options } from '../game/contract.js';
import type { Json } from '../state/json.js';
import type { Started, Summary } from './plan-record.js';

/** One plan of a sweep. */
export interface Cell
  extends Pick<Summary, 'finished' | 'successes' | 'rate' | 'interval' | 'verdicts'> {
  /** The value of each varied option. */
  values: Record<string, Json>;
  planId: string;
}

/** One line of `sweeps.jsonl`. `total` is the runs of each cell. */
export interface SweepRecord extends Started {
  build: string;
  /** Those that are not varied. */
  options?: Options;
  vary: { option: string; values: Json[] }[];
  /** The last option varies fastest. */
  cells: Cell[];
}
