// A look that found something is followed up in further plays of the run, which look more closely.
import type { ObservedRun, Observer, PlayAgain } from '../observer.js';

/** One play may spend about this many values on its looks, unless a few looks cost more. */
const VALUES_PER_PLAY = 1_000_000;
const MIN_LOOKS = 8;
/** A look costs this many values, however small the state. */
const LOOK_OVERHEAD = 50;

/** Gives how many looks a play can afford, if each costs this many values. */
export function affordableLooks(cost: number): number {
  return Math.max(MIN_LOOKS, Math.floor(VALUES_PER_PLAY / (cost + LOOK_OVERHEAD)));
}

/** Gives both ends and the ticks between them, evenly spread where there are more than `most`. */
export function spread(from: number, to: number, most: number): number[] {
  const steps = Math.min(to - from, most - 1);
  return Array.from({ length: steps + 1 }, (_, step) =>
    step === steps ? to : from + Math.floor(((to - from) * step) / steps),
  );
}

/** Plays the run again as far as the last of `ticks`, and calls `look` at each. */
export function lookAgainAt(
  playAgain: PlayAgain,
  ticks: number[],
  look: (run: ObservedRun) => void,
  onInputs?: Observer['onInputs'],
) {
  const due = [...new Set(ticks)].sort((a, b) => a - b);
  let next = 0;
  const onTick = (run: ObservedRun) => {
    if (run.tick === due[next]) {
      next++;
      try {
        look(run);
      } catch {
        // A state that cannot be read at one tick shows nothing there.
      }
    }
    return due[next] ?? Infinity;
  };
  // A fault in `status` ends the run before its observers see that tick.
  return playAgain(due.at(-1) ?? 0, { onTick, onEnd: onTick, onInputs });
}
