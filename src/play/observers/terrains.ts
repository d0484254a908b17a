import { drawTerrain, readZones, type TerrainImage } from '../frames.js';
import type { ObservedRun, Observer } from '../observer.js';

const LOOK_EVERY = 16;

/** Gives each zone's terrain as it was when first seen, since a game may drop a zone that it has left. */
export function terrains(_settings: true): Observer<[zone: string, image: TerrainImage][]> {
  const images = new Map<string, TerrainImage>();
  const look = (run: ObservedRun) => {
    for (const zone of readZones(run, run.read.agents())) {
      const drawn = images.has(zone) ? undefined : drawTerrain(run, zone);
      if (drawn) images.set(zone, drawn.image);
    }
    return run.tick + LOOK_EVERY;
  };
  return { onTick: look, onEnd: look, result: () => [...images] };
}
