import type { Options } from '../game/contract.js';
import type { ScanSettings } from '../motion/scan.js';
import type { Json } from '../state/json.js';
import type { Measure } from './measure.js';
import type { Origin } from './origin.js';
import type { Asked, Keep, Started, Summary } from './plan-record.js';

export interface Cell
  extends Pick<
    Summary,
    | 'finished'
    | 'successes'
    | 'rate'
    | 'interval'
    | 'verdicts'
    | 'score'
    | 'symptoms'
    | 'symptomRuns'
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
  /** `by` is the measure's name. Unless it is the rate, each cell's `score` sums it up. */
  by?: string;
  measure?: Measure;
  scan?: ScanSettings;
  vary: { option: string; values: Json[] }[];
  /** The last option varies fastest. */
  cells: Cell[];
}
