// Puts each tick of a run on a tape, with as much of its terrain as there is time for.

import { drawZones, readFrame } from '../../play/frames.js';
import type { ObservedRun } from '../../play/observer.js';
import { realNow } from '../../play/time/real-clock.js';
import { FrameCacheWriter, type FrameChunk } from './frame-cache.js';

/** Terrain may take this long over a whole run, and this share of the time besides. */
const TERRAIN = { ms: 500, share: 0.1 };

export class FrameRecorder {
  private readonly recorder = new FrameCacheWriter();
  private readonly lastTick: number;
  private readonly startMs = realNow();
  private terrainMs = 0;

  constructor(lastTick = Infinity) {
    this.lastTick = lastTick;
  }

  /** Says whether the tape is still of use. */
  take(run: ObservedRun): boolean {
    const { recorder, lastTick } = this;
    const frame = readFrame(run);
    const now = realNow();
    const allowedMs = (TERRAIN.ms * run.tick) / lastTick + TERRAIN.share * (now - this.startMs);
    if (run.has('terrain') && run.tick > 0 && run.tick < lastTick && this.terrainMs > allowedMs)
      recorder.add(frame);
    else {
      const terrains = {};
      const terrain = drawZones(run, frame.agents, terrains);
      this.terrainMs += realNow() - now;
      recorder.add(frame, { terrain, terrains });
    }
    return !recorder.isFull;
  }

  finish(): FrameChunk[] {
    return this.recorder.finish();
  }
}
