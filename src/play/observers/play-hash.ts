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

/** Gives one hash of the run's inputs, and of its states at ticks 0, 1, 2, 4 and so on. */
export function playHash(
  _settings: true,
  _channel: unknown,
  { countOwnBytes }: { countOwnBytes(bytes: number): void },
): Observer<string | undefined> {
  const log = new InputWriter(countOwnBytes);
  const states: string[] = [];
  return {
    onInputs: log.add,
    onTick(run) {
      try {
        states.push(run.hashState());
        return run.tick * 2 || 1;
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
