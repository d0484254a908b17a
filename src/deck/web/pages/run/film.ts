// The frames round the tick that is shown, fetched as they are needed.
import type { Frame, TerrainImage } from '../../../../play/frames.js';
import type { Reel, ReelRequest } from '../../../../workers/film.js';
import { call, withQuery } from '../../api.js';

/** Frames behind the tick, which make the trails. */
export const TRAIL_FRAMES = 16;
const TRAIL_SECONDS = 4;
const FRAMES_AHEAD = 48;

export class Film {
  /** In tick order, with no gap wider than the stride that they were fetched at. */
  strip: Frame[] = [];
  terrains: Record<string, TerrainImage> = {};
  problem: string | undefined;
  error: string | undefined;
  onChange = () => {};
  readonly id: string;
  readonly lastTick: number;
  private readonly trailStride: number;
  private busy = false;

  constructor(id: string, lastTick: number, ticksPerSecond: number) {
    this.id = id;
    this.lastTick = lastTick;
    this.trailStride = Math.max(1, Math.round((ticksPerSecond * TRAIL_SECONDS) / TRAIL_FRAMES));
  }

  /** The index of the last frame at or before a tick, or else of the first. */
  indexAt(tick: number): number {
    return Math.max(
      0,
      this.strip.findLastIndex((frame) => frame.tick <= tick),
    );
  }

  covers(tick: number): boolean {
    const at = Math.min(tick, this.lastTick);
    return (this.strip[0]?.tick ?? Infinity) <= at && at <= (this.strip.at(-1)?.tick ?? -1);
  }

  shows(tick: number): boolean {
    return this.strip[this.indexAt(tick)]?.tick === Math.min(tick, this.lastTick);
  }

  /** Fetches what is missing for this tick: with a `stride`, for playing on from it. */
  want(asked: number, stride?: number): void {
    if (this.busy || this.error) return;
    const tick = Math.min(Math.floor(asked), this.lastTick);
    const end = this.strip.at(-1)?.tick ?? -Infinity;
    if (stride && this.covers(tick)) {
      const ahead = this.strip.length - this.indexAt(tick);
      if (ahead > FRAMES_AHEAD || end >= this.lastTick) return;
      const kept = this.strip.slice(Math.max(0, this.indexAt(tick) - 8 * TRAIL_FRAMES));
      void this.fetch({ from: end + stride, count: FRAMES_AHEAD, stride }, kept);
    } else if (tick === end + 1)
      void this.fetch({ from: tick, count: 1 }, this.strip.slice(-8 * TRAIL_FRAMES));
    else if (!this.shows(tick)) {
      const behind = Math.min(TRAIL_FRAMES, Math.floor(tick / this.trailStride));
      void this.fetch(
        { from: tick - behind * this.trailStride, count: behind + 1, stride: this.trailStride },
        [],
      );
    }
  }

  private async fetch(request: ReelRequest, kept: Frame[]): Promise<void> {
    this.busy = true;
    try {
      const reel = await call<Reel>(
        withQuery(`/view/${encodeURIComponent(this.id)}/reel`, { ...request }),
      );
      const ended =
        reel.frames.length < request.count && (reel.frames.at(-1)?.tick ?? -1) < this.lastTick;
      if (ended) this.error = `The replay ends early: ${reel.ending?.reason ?? 'it was stopped'}`;
      this.strip = [...kept, ...reel.frames];
      const used = new Set(this.strip.flatMap(({ terrain }) => Object.values(terrain)));
      const known = Object.entries({ ...reel.terrains, ...this.terrains });
      this.terrains = Object.fromEntries(known.filter(([key]) => used.has(key)));
      this.problem = reel.problem;
    } catch (error) {
      this.error = (error as Error).message;
    }
    this.busy = false;
    this.onChange();
  }
}
