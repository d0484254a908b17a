import { MAP_TILES, type ZoneMap } from '../formats/exploration-record.js';
import { FIGURE, tableOf } from './cells.js';
import { percent } from './format-value.js';
import type { MapDrawing, Section } from './result-view.js';

type Mark = (typeof MAP_TILES)[number];

/** These suit a light and a dark page, and differ in lightness as well as in hue. */
const LAYERS: Record<Mark, { label: string; color: string }> = {
  reached: { label: 'reached', color: '#2f7bff' },
  never: { label: 'never reached', color: '#ffd05c' },
  blocked: { label: 'blocked', color: '#2b2f3a' },
};

const FIRST_ZONES = 12;

export function reachedSection(maps: ZoneMap[]): Section | undefined {
  const [first] = maps;
  if (!first) return undefined;
  const zones = maps.map(drawZone);
  const table = tableOf(zones, [
    ['Zone', ({ drawing }) => drawing.title],
    ['Reached', ({ tiles }) => `${tiles.reached} of ${tiles.reached + tiles.never} tiles`, FIGURE],
    ['Share', ({ tiles }) => percent(tiles.reached / (tiles.reached + tiles.never || 1)), FIGURE],
  ]);
  return {
    title: `What was reached on seed ${first.seed}`,
    note: 'A tile is reached if any agent stood on it. One that never was may still be within reach.',
    table: { ...table, first: FIRST_ZONES },
    maps: zones.map(({ drawing }) => drawing),
  };
}

function drawZone({ zone, width, height, runs }: ZoneMap) {
  const tiles = { reached: 0, never: 0, blocked: 0 };
  const paths = { reached: '', never: '', blocked: '' };
  for (let at = 0, tile = 0; at < runs.length; at += 2) {
    const mark = MAP_TILES[runs[at] as number] ?? 'blocked';
    const end = Math.min(tile + (runs[at + 1] as number), width * height);
    tiles[mark] += end - tile;
    while (tile < end) {
      const length = Math.min(end - tile, width - (tile % width));
      paths[mark] += `M${tile % width} ${Math.floor(tile / width)}h${length}v1h-${length}z`;
      tile += length;
    }
  }
  const layers = Object.entries(LAYERS).map(([mark, layer]) => ({
    ...layer,
    path: paths[mark as Mark],
  }));
  const drawing: MapDrawing = { title: zone, width, height, layers };
  return { drawing, tiles };
}
