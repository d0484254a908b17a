// A recorder adds each tick of a run to a frame cache, with as much of its terrain as there is time for.

import { drawZones, readFrame } from '../../play/frames.js';
import type { ObservedRun } from '../../play/observer.js';
import { realNow } from '../../play/time/real-clock.js';
import { FrameCacheWriter } from './frame-cache.js';

/** Terrain may take this long over a whole run, and this share of the time besides. */
const TERRAIN = { ms: 500, share: 0.1 };

export class FrameRecorder {
  readonly writer = new FrameCacheWriter();
  private readonly lastTick: number;
  private readonly startMs = realNow();
  private terrainMs = 0;

  constructor(lastTick = Infinity) {
    this.lastTick = lastTick;
  }

  /** Says whether the cache has room for more. */
  take(run: ObservedRun): boolean {
    const { writer, lastTick } = this;
    const frame = readFrame(run);
    const now = realNow();
    const allowedMs = (TERRAIN.ms * run.tick) / lastTick + TERRAIN.share * (now - this.startMs);
    if (run.has('terrain') && run.tick > 0 && run.tick < lastTick && this.terrainMs > allowedMs)
      writer.add(frame);
    else {
      const terrains = {};
      const terrain = drawZones(run, frame.agents, terrains);
      this.terrainMs += realNow() - now;
      writer.add(frame, { terrain, terrains });
    }
    return !writer.isFull;
  }
}
