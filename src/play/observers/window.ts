// Draws a page for a person who watches it in a window, at the game's own pace.
import type { Observer } from '../observer.js';
import { realNow } from '../time/real-clock.js';

/** The last frame stays this long. */
const LINGER_MS = 2000;
/** A play that is further behind than this does not hurry to catch up. */
const MAX_LAG_MS = 100;

export function inWindow(
  _settings: true,
  _channel: unknown,
  { block }: { block(ms: number): void },
): Observer {
  let dueMs = 0;
  return {
    onStart: ({ session }) => session.pictures?.prepare(0),
    onTick(run) {
      run.beginOwnWork();
      dueMs = Math.max(dueMs + 1000 / (run.game.ticksPerSecond ?? 1), realNow() - MAX_LAG_MS);
      block(Math.max(0, dueMs - realNow()));
      return run.tick + 1;
    },
    onEnd(run) {
      run.beginOwnWork();
      if (!run.session.faults.calls.stopRequested) block(LINGER_MS);
    },
  };
}
