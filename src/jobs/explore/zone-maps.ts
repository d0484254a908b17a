import { MAP_TILES, type ZoneMap } from '../../formats/exploration-record.js';
import type { ReachedTiles } from '../../formats/search.js';
import type { TerrainImage } from '../../play/frames.js';

/** Lays the tiles that were reached on a seed over that seed's terrains. */
export function zoneMaps(
  seed: number,
  terrains: [zone: string, image: TerrainImage][],
  reached: ReachedTiles[],
): ZoneMap[] {
  return terrains.map(([zone, image]) => {
    const own = reached.filter((it) => it.seed === seed && it.zone === zone);
    const { width, height } = image;
    const tiles = own.flatMap((it) => it.tiles);
    return { zone, seed, width, height, runs: markTiles(image, tiles) };
  });
}

function markTiles(image: TerrainImage, tiles: ReachedTiles['tiles']): number[] {
  const { width, kinds, blocked, origin: [left, top] = [0, 0] } = image;
  const inside = tiles.filter(([x]) => x >= left && x < left + width);
  const stoodOn = new Set(inside.map(([x, y]) => (y - top) * width + x - left));
  const runs: number[] = [];
  for (let at = 0, tile = 0; at < image.runs.length; at += 2) {
    const unreached = blocked.includes(kinds[image.runs[at] as number] as string)
      ? 'blocked'
      : 'never';
    for (const end = tile + (image.runs[at + 1] as number); tile < end; tile++) {
      const mark = MAP_TILES.indexOf(stoodOn.has(tile) ? 'reached' : unreached);
      if (runs.at(-2) === mark) (runs[runs.length - 1] as number)++;
      else runs.push(mark, 1);
    }
  }
  return runs;
}
