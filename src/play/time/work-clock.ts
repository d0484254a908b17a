import { realNow } from './real-clock.js';

/** The operating system's account of this process so far. */
export interface ProcessUse {
  processorMs: number;
  /** How often the process was made to give up a processor. */
  preemptions: number;
}

/** Asking the system takes a microsecond or two, so it is asked only this often. */
const ASK_EVERY_MS = 1;

/** A real clock that can tell how much of a long time was the process's own, on a busy machine too. */
export class WorkClock {
  readonly now: () => number;
  private readonly use: (() => ProcessUse) | undefined;
  private lastUse: ProcessUse | undefined;
  private askedAtMs = -Infinity;

  constructor(use?: () => ProcessUse, now = realNow) {
    this.use = use;
    this.now = now;
  }

  /**
   * Gives the most work that the process can have done since the last call. That is unbounded unless
   * it was preempted, since a game that blocks makes its player wait too.
   */
  mostWorkMs(nowMs: number): number {
    if (!this.use || nowMs - this.askedAtMs < ASK_EVERY_MS) return Infinity;
    const [before, after] = [this.lastUse, this.use()];
    [this.lastUse, this.askedAtMs] = [after, nowMs];
    return before && after.preemptions > before.preemptions
      ? after.processorMs - before.processorMs
      : Infinity;
  }
}
