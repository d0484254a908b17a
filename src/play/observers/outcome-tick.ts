import type { Observer } from '../observer.js';

/** Gives the first tick at which the game has an outcome, which a run with a `stop` plays past. */
export function outcomeTick(_settings: true): Observer<number | undefined> {
  let found: number | undefined;
  return {
    onTick({ status, tick }) {
      if (!status.outcome) return tick + 1;
      found = tick;
      return Infinity;
    },
    result: () => found,
  };
}
