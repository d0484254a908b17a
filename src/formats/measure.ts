import type { Score } from '../game/contract.js';
import type { Interval } from '../stats/wilson.js';

/** A measure is what runs are judged by. Each run gives it one value, or none. */
export interface Measure {
  kind: 'rate' | 'verdict' | 'finding' | 'symptom' | 'metric' | 'ticks' | 'tickMs';
  name: string;
  better: Score['better'];
}

export const RATE: Measure = { kind: 'rate', name: 'rate', better: 'higher' };

export const scoreMeasure = ({ metric, better }: Score): Measure => ({
  kind: 'metric',
  name: metric,
  better,
});

/** A result from before there were measures was judged by its rate. */
export const measureOf = ({ measure }: { measure?: Measure }) => measure ?? RATE;

/** Any other measure is a yes or a no, which is 1 or 0. */
export const isNumeric = ({ kind }: Measure) =>
  kind === 'metric' || kind === 'ticks' || kind === 'tickMs';

/** A value times this is the better, the higher it is. */
export const signOf = ({ better }: Measure) => (better === 'higher' ? 1 : -1);

/** `--by` reads this as the same measure, whatever else has its name. */
export function spellMeasure({ kind, name, better }: Measure): string {
  return `${kind === name ? 'run' : kind}.${name}:${better}`;
}

/** The figures cover every finished run, and are null while no run has a value. */
export interface ScoreSummary {
  measure: Measure;
  runs: number;
  /** This many of the runs have no value, and count as the worst one. */
  missing: number;
  mean: number | null;
  /** The 95% interval of the mean is also null for one run, or when the seed made no difference. */
  interval: Interval | null;
  /** This is the standard deviation of the runs. */
  sd: number | null;
  min: number | null;
  max: number | null;
}
