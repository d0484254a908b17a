// The buffer holds the frames near the tick that is shown, and fetches more as needed.
import type { Frame, TerrainImage } from '../../../../play/frames.js';
import type {
  DivergenceNotice,
  FrameBatch,
  FrameRequest,
  Overview,
} from '../../../../workers/viewer/protocol.js';
import { call, withQuery } from '../../api.js';

/** This many frames before the tick make the trails. */
export const TRAIL_FRAMES = 16;
const TRAIL_SECONDS = 4;
const FRAMES_AHEAD = 48;

/** An exact frame may cost a whole replay, so it is fetched only after this long at rest. */
const EXACT_DELAY_MS = 400;

export const viewPath = (id: string, rest = '') => `/view/${encodeURIComponent(id)}${rest}`;

export class FrameBuffer {
  /** The frames are in tick order, with no gap wider than the stride they were fetched at. */
  frames: Frame[] = [];
  terrains: Record<string, TerrainImage> = {};
  problem: string | undefined;
  diverged: DivergenceNotice | undefined;
  error: Error | undefined;
  /** Every position that has been seen in the run is whole, so agents are drawn mid-tile. */
  onTiles: boolean;
  onChange = () => {};
  readonly id: string;
  readonly lastTick: number;
  private readonly trailStride: number;
  private busy = false;
  private fetchingExact = false;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(id: string, { ticks, onTiles }: Overview, ticksPerSecond: number) {
    this.id = id;
    this.lastTick = ticks;
    this.onTiles = onTiles;
    this.trailStride = Math.max(1, Math.round((ticksPerSecond * TRAIL_SECONDS) / TRAIL_FRAMES));
  }

  /** Finds the last frame at or before a tick, or else the first that can be shown. */
  indexAt(tick: number): number {
    return Math.max(
      0,
      this.frames.findIndex(({ trailOnly }) => !trailOnly),
      this.frames.findLastIndex((frame) => frame.tick <= tick),
    );
  }

  covers(tick: number): boolean {
    const at = Math.min(tick, this.lastTick);
    return (
      (this.frames[this.indexAt(0)]?.tick ?? Infinity) <= at &&
      at <= (this.frames.at(-1)?.tick ?? -1)
    );
  }

  shows(tick: number): boolean {
    return this.frames[this.indexAt(tick)]?.tick === Math.min(tick, this.lastTick);
  }

  /** Fetches what is missing for a tick, and with a `stride`, for playing on from it. */
  prefetch(asked: number, stride?: number): void {
    this.cancel();
    if (this.busy || this.error) return;
    const tick = Math.min(Math.floor(asked), this.lastTick);
    const end = this.frames.at(-1)?.tick ?? -Infinity;
    if (stride && this.covers(tick)) {
      const ahead = this.frames.length - this.indexAt(tick);
      if (ahead > FRAMES_AHEAD || end >= this.lastTick) return;
      const kept = this.frames.slice(Math.max(0, this.indexAt(tick) - 8 * TRAIL_FRAMES));
      void this.fetch({ from: end + stride, count: FRAMES_AHEAD, stride }, kept);
    } else if (tick === end + 1)
      void this.fetch({ from: tick, count: 1 }, this.frames.slice(-8 * TRAIL_FRAMES));
    else if (!this.shows(tick)) {
      const behind = Math.min(TRAIL_FRAMES, Math.floor(tick / this.trailStride));
      void this.fetch(
        {
          from: tick - behind * this.trailStride,
          count: behind + 1,
          stride: this.trailStride,
          trail: true,
        },
        [],
      );
    } else if (this.frames[this.indexAt(tick)]?.rough && !this.fetchingExact)
      this.timer = setTimeout(() => void this.fetchExact(tick), EXACT_DELAY_MS);
  }

  /** Cancels the delayed fetch of an exact frame. */
  cancel(): void {
    clearTimeout(this.timer);
  }

  retry(): void {
    this.error = undefined;
    this.onChange();
  }

  private async fetch(request: FrameRequest, kept: Frame[]): Promise<void> {
    this.busy = true;
    await this.load(request, (frames) => {
      if (frames.length < request.count && (frames.at(-1)?.tick ?? -1) < this.lastTick)
        this.error = new Error(
          'This replay ended sooner than the first, so the game is nondeterministic. `runback doctor` looks for the cause.',
        );
      return [...kept, ...frames];
    });
    this.busy = false;
    this.onChange();
  }

  /** This fetch does not set `busy`, so other frames need not wait for it. */
  private async fetchExact(tick: number): Promise<void> {
    this.fetchingExact = true;
    await this.load({ from: tick, count: 1, exact: true }, ([exact]) =>
      this.frames.map((frame) =>
        frame.tick === tick ? { ...frame, ...exact, rough: false } : frame,
      ),
    );
    this.fetchingExact = false;
    this.onChange();
  }

  private async load(
    request: FrameRequest & { exact?: boolean },
    merge: (frames: Frame[]) => Frame[],
  ): Promise<void> {
    try {
      const reply = await call<FrameBatch>(withQuery(viewPath(this.id, '/reel'), { ...request }));
      this.frames = merge(reply.frames);
      // The overview only samples the run.
      this.onTiles &&= reply.frames.every(({ agents }) =>
        agents.every(({ x, y }) => Number.isInteger(x) && Number.isInteger(y)),
      );
      const used = new Set(this.frames.flatMap(({ terrain }) => Object.values(terrain)));
      const known = Object.entries({ ...reply.terrains, ...this.terrains });
      this.terrains = Object.fromEntries(known.filter(([key]) => used.has(key)));
      this.problem = reply.problem;
      this.diverged ??= reply.diverged;
    } catch (error) {
      this.error = error as Error;
    }
  }
}
