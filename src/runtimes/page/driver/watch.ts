// Watches the order under way for a hang, and its page for too much memory.
import type { Limits } from '../../../game/limits.js';
import type { Order } from '../../remote/protocol.js';
import type { Usage } from './usage.js';

export const POLL_MS = 200;
/** Loading is Chromium's work as much as the game's, so a short `hangTimeoutS` does not bound it. */
const MIN_LOAD_S = 10;
/** A page that uses less of a processor than this, for this long, is waiting and not computing. */
const BLOCKED_SHARE = 0.02;
const SHARE_WINDOW_MS = 1000;
/** A page that waits may still use a little, as its Web Workers do, so this share of the time always counts. */
const LEAST_SHARE = 0.2;
/** A second play is known to be in the same hang this long after the first one's last sign of life. */
const SECOND_PLAY_MS = 400;

export type RunLimits = Pick<Limits, 'hangTimeoutS' | 'memoryMb'>;
export type Emergency = 'hang' | 'memory';

export class Watch {
  readonly limits: RunLimits;
  private readonly mostSilentMs: number;
  private readonly startMs = performance.now();
  /** The order's last sign of life came this long after its start. */
  private aliveMs = 0;
  private silence = new Silence();

  /** `first` watched an earlier play of this order, which hung. */
  constructor({ order }: Order, limits: RunLimits, first?: Watch) {
    const isLoad = order === 'open' && limits.hangTimeoutS > 0;
    const hangTimeoutS = Math.max(limits.hangTimeoutS, isLoad ? MIN_LOAD_S : 0);
    this.limits = { ...limits, hangTimeoutS };
    // No call before the one that hung can have lasted longer than all of them together.
    const knownMs = first ? SECOND_PLAY_MS + 2 * first.aliveMs : Infinity;
    this.mostSilentMs = Math.min(1000 * hangTimeoutS || Infinity, knownMs);
  }

  beat(): void {
    this.aliveMs = performance.now() - this.startMs;
    this.silence = new Silence();
  }

  /** Is called at each poll. */
  check({ processorMs, memoryMb }: Usage): Emergency | undefined {
    this.silence.add(POLL_MS, processorMs);
    if (this.limits.memoryMb > 0 && memoryMb > this.limits.memoryMb) return 'memory';
    return this.silence.countedMs >= this.mostSilentMs ? 'hang' : undefined;
  }
}

/** Counts how long a page has been silent. Time in which it waited for a busy machine counts less. */
class Silence {
  countedMs = 0;
  private uncountedMs = 0;
  private processorMs: number | undefined;

  add(elapsedMs: number, processorMs: number): void {
    this.processorMs ??= processorMs;
    this.uncountedMs += elapsedMs;
    const usedMs = Math.max(0, Math.min(processorMs - this.processorMs, this.uncountedMs));
    const isBlocked = usedMs < BLOCKED_SHARE * this.uncountedMs;
    if (isBlocked && this.uncountedMs < SHARE_WINDOW_MS) return;
    this.countedMs += Math.max(usedMs, (isBlocked ? 1 : LEAST_SHARE) * this.uncountedMs);
    [this.uncountedMs, this.processorMs] = [0, processorMs];
  }
}
