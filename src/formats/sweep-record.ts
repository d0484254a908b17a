import type { Options } from '../game/contract.js';
import type { Json } from '../state/json.js';
import type { Origin } from './origin.js';
import type { Asked, Keep, Started, Summary } from './plan-record.js';

export interface Cell
  extends Pick<
    Summary,
    'finished' | 'successes' | 'rate' | 'interval' | 'verdicts' | 'symptoms' | 'symptomRuns'
  > {
  values: Record<string, Json>;
  planId: string;
}

/** This is one line of `sweeps.jsonl`. `total` counts the runs of each cell. */
export interface SweepRecord extends Started {
  build: string;
  asked?: Asked;
  keep?: Keep;
  /** These options are not varied. */
  options?: Options;
  origin?: Origin;
  vary: { option: string; values: Json[] }[];
  /** The last option varies fastest. */
  cells: Cell[];
}
