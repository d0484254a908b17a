import type { LivePlan, LiveRun } from '../formats/live-record.js';
import { points } from './comparison-wording.js';
import { clock, percent, span } from './format-value.js';

export function gameTime({ tick, ticksPerSecond }: Pick<LiveRun, 'tick' | 'ticksPerSecond'>) {
  return ticksPerSecond ? clock(tick / ticksPerSecond) : `tick ${tick}`;
}

/** A comparison's rate is the change from A to B. */
export function rateSoFar({ kind, rate, interval }: LivePlan): [rate: string, interval: string] {
  if (rate === null || !interval) return ['', ''];
  return kind === 'comparison'
    ? [`${points(rate)} points`, span(interval, points)]
    : [percent(rate), span(interval)];
}

/** A comparison may be decided long before its last pair. */
export function timeLeft({ kind, msLeft }: LivePlan): string {
  if (msLeft === null) return '';
  return `${kind === 'comparison' ? 'up to ' : ''}${clock(Math.ceil(msLeft / 1000))}`;
}
