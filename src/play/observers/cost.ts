import type { Observer } from '../observer.js';
import type { TickTimes, TimingSettings } from '../tick-timer.js';

/** Has the session time the game's ticks. */
export function cost(settings: TimingSettings): Observer<TickTimes | undefined> {
  let times: (() => TickTimes) | undefined;
  return {
    onTick({ session }) {
      times = session.timeTicks?.(settings);
      return Infinity;
    },
    result: () => times?.(),
  };
}
