// This holds what the overview's play has sent so far, so that a viewer need not wait for its end.
import { EventEmitter, once } from 'node:events';
import { readFrameCache } from '../../workers/viewer/frame-cache.js';
import type {
  Filling,
  FillingReport,
  FrameBatch,
  FrameChunk,
  FrameRequest,
} from '../../workers/viewer/protocol.js';

/** Frames that the play should reach this soon are not worth a second play. */
const WAIT_MS = 2000;

export class OverviewProgress {
  /** This is set from the play's first report until the overview is made. */
  filling: Filling | undefined;
  private readonly changes = new EventEmitter().setMaxListeners(0);
  private readonly chunks: FrameChunk[] = [];
  private lastTick: number;
  private isOver = false;
  private ticksPerMs = 0;

  constructor(lastTick = Infinity) {
    this.lastTick = lastTick;
  }

  private get cachedTo(): number {
    return this.chunks.at(-1)?.to ?? -1;
  }

  report({ frameCache, elapsedMs, ...seen }: FillingReport): void {
    this.chunks.push(...frameCache);
    if (this.isOver) return;
    this.filling = { ...seen, cachedTo: this.cachedTo };
    this.ticksPerMs = seen.tick / elapsedMs;
    this.changes.emit('change');
  }

  /** Takes the last chunks of a play that ended at this tick. */
  played(ticks: number, frameCache: FrameChunk[]): void {
    this.chunks.push(...frameCache);
    this.lastTick = ticks;
    this.ticksPerMs = 0;
  }

  /** Call this once the overview is made, or has failed. */
  end(): void {
    [this.isOver, this.filling] = [true, undefined];
    this.changes.emit('change');
  }

  async firstReport(): Promise<Filling | undefined> {
    if (!this.isOver && !this.filling) await once(this.changes, 'change');
    return this.filling;
  }

  /** Gives nothing if the frame cache lacks these frames, and will not have them soon. */
  async cached(request: FrameRequest): Promise<FrameBatch | undefined> {
    const { from, count, stride = 1 } = request;
    const missing = () => Math.min(this.lastTick, from + (count - 1) * stride) - this.cachedTo;
    const isSoon = () =>
      this.filling?.tick === this.cachedTo && missing() < WAIT_MS * this.ticksPerMs;
    while (missing() > 0 && isSoon()) await once(this.changes, 'change');
    return missing() > 0 ? undefined : readFrameCache(this.chunks, this.lastTick, request);
  }
}
