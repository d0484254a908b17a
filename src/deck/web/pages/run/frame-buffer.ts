// The buffer holds the frames near the tick that is shown, and fetches more as needed.
import type { Frame, TerrainImage } from '../../../../play/frames.js';
import type {
  DivergenceNotice,
  Filling,
  FrameBatch,
  FrameRequest,
  Outline,
  Overview,
} from '../../../../workers/viewer/protocol.js';
import { call, type Query, withQuery } from '../../api.js';

/** This many frames before the tick make the trails. */
export const TRAIL_FRAMES = 16;
const TRAIL_SECONDS = 4;
const FRAMES_AHEAD = 48;

/** A frame that may cost a whole replay is fetched only after this long at rest. */
const REST_MS = 400;

export const viewPath = (id: string, rest = '') => `/view/${encodeURIComponent(id)}${rest}`;

export class FrameBuffer {
  /** The frames are in tick order, with no gap wider than the stride they were fetched at. */
  frames: Frame[] = [];
  terrains: Record<string, TerrainImage> = {};
  problem: string | undefined;
  diverged: DivergenceNotice | undefined;
  error: Error | undefined;
  /** Every position that has been seen in the run is whole, so agents are drawn mid-tile. */
  onTiles = true;
  outline: Pick<Outline, 'zones' | 'teams'> = { zones: [], teams: [] };
  /** This is set until the run has been played through and checked. */
  filling: Filling | undefined;
  /** Frames that are not drawn are not worth a second replay. */
  isDrawn = true;
  lastTick: number;
  onChange = () => {};
  readonly id: string;
  private readonly trailStride: number;
  /** A `far` fetch waits for a replay, and must not hold up those of frames that are filled in. */
  private readonly busy = { near: false, far: false };
  private fetches = 0;
  private fetchingExact = false;
  private resting = { tick: -1, sinceMs: 0 };
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(id: string, lastTick: number, ticksPerSecond: number) {
    this.id = id;
    this.lastTick = lastTick;
    this.trailStride = Math.max(1, Math.round((ticksPerSecond * TRAIL_SECONDS) / TRAIL_FRAMES));
  }

  /** Takes in how far the run has been played through. */
  note(seen: Filling | Overview): void {
    this.outline = seen;
    this.onTiles &&= seen.onTiles;
    if ('ticks' in seen) {
      // What failed early may work now.
      if (this.filling) this.error = undefined;
      [this.filling, this.lastTick] = [undefined, seen.ticks];
    } else this.filling = seen;
  }

  /** Says whether the frame on show is another than the one that a replay is still to reach. */
  isBehind(tick: number): boolean {
    return this.filling !== undefined && this.frames.length > 0 && !this.covers(tick);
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
    if (this.error) return;
    const wanted = Math.min(Math.floor(asked), this.lastTick);
    // The start is there at once, and is shown while a replay goes on to a later tick.
    const tick = this.frames.length === 0 && this.isFar(wanted) ? 0 : wanted;
    const lane = this.isFar(tick) ? 'far' : 'near';
    if (this.busy.near || this.busy[lane] || (lane === 'far' && !stride && !this.isDrawn)) return;
    const end = this.frames.at(-1)?.tick ?? -Infinity;
    if (stride && this.covers(tick)) {
      const ahead = this.frames.length - this.indexAt(tick);
      if (ahead > FRAMES_AHEAD || end >= this.lastTick) return;
      const kept = this.frames.slice(Math.max(0, this.indexAt(tick) - 8 * TRAIL_FRAMES));
      void this.fetch(lane, { from: end + stride, count: FRAMES_AHEAD, stride }, kept);
    } else if (tick === end + 1)
      void this.fetch(lane, { from: tick, count: 1 }, this.frames.slice(-8 * TRAIL_FRAMES));
    else if (!this.shows(tick)) {
      const behind = Math.min(TRAIL_FRAMES, Math.floor(tick / this.trailStride));
      const from = tick - behind * this.trailStride;
      const request = { from, count: behind + 1, stride: this.trailStride, trail: true };
      const start = () => void this.fetch(lane, request, []);
      // A replay cannot be called back, so it waits until the scrubber rests.
      if (lane === 'far' && !stride) this.later(tick, start);
      else start();
    } else if (this.frames[this.indexAt(tick)]?.rough && !this.fetchingExact)
      this.later(tick, () => void this.fetchExact(tick));
  }

  private isFar(tick: number): boolean {
    return this.filling !== undefined && tick > Math.max(0, this.filling.cachedTo);
  }

  /** The time counts from when the tick was first wanted, since each report of progress asks anew. */
  private later(tick: number, work: () => void): void {
    if (this.resting.tick !== tick) this.resting = { tick, sinceMs: performance.now() };
    this.timer = setTimeout(work, this.resting.sinceMs + REST_MS - performance.now());
  }

  /** While the run fills in, the page says that nothing is checked yet, and so may have early answers. */
  pathOf(route: string, query: Query): string {
    return withQuery(viewPath(this.id, route), { ...query, early: this.filling && true });
  }

  /** Cancels a delayed fetch. */
  cancel(): void {
    clearTimeout(this.timer);
  }

  retry(): void {
    this.error = undefined;
    this.onChange();
  }

  private async fetch(lane: 'near' | 'far', request: FrameRequest, kept: Frame[]): Promise<void> {
    const number = ++this.fetches;
    this.busy[lane] = true;
    await this.load(request, (frames) => {
      if (number !== this.fetches) return this.frames;
      if (frames.length < request.count && (frames.at(-1)?.tick ?? -1) < this.lastTick)
        this.error = new Error(
          'This replay ended sooner than the first, so the game is nondeterministic. `runback doctor` looks for the cause.',
        );
      return [...kept, ...frames];
    });
    this.busy[lane] = false;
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
      const reply = await call<FrameBatch>(this.pathOf('/reel', { ...request }));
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
