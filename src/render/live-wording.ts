// Live plans and runs in words. It has no Node built-ins, so pages can use it too.
import type { LivePlan, LiveRun } from '../formats/live-record.js';
import { points, pointsRange } from './comparison-wording.js';
import { clock, percent } from './format-value.js';

export function gameTime({ tick, ticksPerSecond }: Pick<LiveRun, 'tick' | 'ticksPerSecond'>) {
  return ticksPerSecond ? clock(tick / ticksPerSecond) : `tick ${tick}`;
}

/** For a comparison, the change in rate. Empty where nothing is known yet. */
export function rateSoFar({ kind, rate, interval }: LivePlan): [rate: string, interval: string] {
  if (rate === null || !interval) return ['', ''];
  return kind === 'comparison'
    ? [`${points(rate)} points`, pointsRange(interval)]
    : [percent(rate), `${percent(interval[0])} to ${percent(interval[1])}`];
}

/** A comparison may be decided long before its last pair. */
export function timeLeft({ kind, msLeft }: LivePlan): string {
  if (msLeft === null) return '';
  return `${kind === 'comparison' ? 'up to ' : ''}${clock(Math.ceil(msLeft / 1000))}`;
}
