import type { Json } from '../../state/json.js';
import type { ObservedRun, Observer } from '../observer.js';

/** Gives the whole encoded state at one tick, with the paths in `ignore`, if the run gets there. */
export function capture({ atTick }: { atTick: number }): Observer<Json | undefined> {
  let state: Json | undefined;
  let tried = false;
  const onTick = (run: ObservedRun) => {
    if (run.tick < atTick) return atTick;
    if (run.tick === atTick && !tried) {
      tried = true;
      state = run.capture();
    }
    return Infinity;
  };
  // A fault in `status` ends the run before its observers see that tick.
  return { onTick, onEnd: onTick, result: () => state };
}
