// Hashes that tell apart runs which end alike. Unlike checkpoints, they are taken at fixed ticks.
// Both observers let `save` fail, since one that stays broken is the run's fault at its end.
import { hash } from '../../state/hash.js';
import { InputWriter } from '../input-writer.js';
import type { Observer } from '../observer.js';

/** Gives the checkpoint hash of tick 0. */
export function startHash(_settings: true): Observer<string | undefined> {
  let found: string | undefined;
  return {
    onTick(run) {
      try {
        found = run.startHash();
      } catch {}
      return Infinity;
    },
    result: () => found,
  };
}

/** While the tick doubles, a `dense` hash takes in about this many bytes of a small state. */
const DENSE_BYTES = 8192;
/** A hash of less costs as much as one of this many. */
const MIN_BYTES = 64;

/**
 * Gives one hash of the run's inputs, and of its states at ticks 0, 1, 2, 4 and so on. A `dense` one
 * also takes the ticks between those, the more of them the smaller the state is.
 */
export function playHash(
  settings: true | 'dense',
  _channel: unknown,
  { countOwnBytes }: { countOwnBytes(bytes: number): void },
): Observer<string | undefined> {
  const log = new InputWriter(countOwnBytes);
  const states: string[] = [];
  let dense = settings === 'dense';
  let [doubled, stride] = [0, Infinity];
  return {
    onInputs: log.add,
    onTick(run) {
      try {
        states.push(run.hashState());
        const { tick } = run;
        if (tick >= doubled) {
          doubled = tick * 2 || 1;
          const bytes = dense ? JSON.stringify(run.state()).length : Infinity;
          dense = bytes < DENSE_BYTES;
          stride = dense
            ? Math.ceil((tick * Math.max(bytes, MIN_BYTES)) / DENSE_BYTES) || 1
            : Infinity;
        }
        return Math.min(doubled, tick + stride);
      } catch {
        return Infinity;
      }
    },
    result() {
      const text = log.text();
      return text && hash([text, states]);
    },
  };
}
