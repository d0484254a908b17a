import { realNow } from './time/real-clock.js';

/** A stride grows no faster than this, since a few quick ticks say little of the next. */
const MAX_GROWTH = 4;

/** Counts ticks in place of time, so that an observer need not read the clock at every tick. */
export class Stride {
  private ticks = 1;
  private sinceMs = realNow();

  /** The real time since the last stride began. */
  get elapsedMs(): number {
    return realNow() - this.sinceMs;
  }

  /** Begins a stride that should last `wantedMs`, and gives its ticks. `tookMs` is the last one's time. */
  next(wantedMs: number, tookMs = this.elapsedMs, growth = MAX_GROWTH): number {
    const ticks = Math.ceil((this.ticks * wantedMs) / Math.max(tookMs, 1e-4));
    return this.begin(Math.min(ticks, this.ticks * growth));
  }

  /** Begins a stride of this many ticks. Default: as many as the last. */
  begin(ticks = this.ticks): number {
    this.ticks = Math.max(1, ticks);
    this.sinceMs = realNow();
    return this.ticks;
  }
}
