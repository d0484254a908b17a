// A frame is one tick of a run as a viewer draws it.
import type { Agent } from '../game/contract.js';
import { zoneOf } from '../motion/agent-match.js';
import type { Tile } from '../motion/finding.js';
import { hash } from '../state/hash.js';
import type { ObservedRun } from './observer.js';

export interface Frame {
  tick: number;
  state: string | null;
  progress: number | null;
  /** Positions are in tiles, with their fractions. Each has its `zone`. */
  agents: Agent[];
  /** Each zone has a key into the reply's `terrains`. */
  terrain: Record<string, string>;
  /** A rough frame's terrain is that of a slightly earlier tick, since drawing it is slow. */
  rough?: boolean;
  trailOnly?: boolean;
}

export interface TerrainImage {
  width: number;
  height: number;
  /** The first tile is left out where it is [0, 0]. */
  origin?: Tile;
  kinds: string[];
  blocked: string[];
  colors: Record<string, string>;
  /** Tiles are run-length encoded row by row, as pairs of an index into `kinds` and a count. */
  runs: number[];
}

/** A larger map is not drawn. */
const MAX_TILES = 1 << 20;

/** A frame keeps positions to a hundredth of a tile. */
export const inTiles = (value: number, cellSize: number) =>
  Math.round((value * 100) / cellSize) / 100;

export function readFrame(run: ObservedRun): Omit<Frame, 'terrain'> {
  const { tick, status, game } = run;
  const agents = run.read.agents();
  for (const agent of agents) {
    agent.x = inTiles(agent.x, game.cellSize);
    agent.y = inTiles(agent.y, game.cellSize);
    agent.zone = zoneOf(agent);
    // The game may hand out an object that it goes on to change.
    agent.bars &&= { ...agent.bars };
  }
  return {
    tick,
    state: status.state ?? null,
    progress: status.progress ?? null,
    agents,
  };
}

/** Keeps only what a trail needs of a frame. */
export function toTrail(frame: Omit<Frame, 'terrain'>): Frame {
  const agents = frame.agents.map(({ id, x, y, zone }) => ({ id, x, y, zone }));
  return { ...frame, agents, terrain: {}, trailOnly: true };
}

/** Gives the game's own zones, and any other zone that an agent is in. */
export function readZones(run: ObservedRun, agents: Agent[]): string[] {
  const zones = [...new Set<string>([...run.read.zones(), ...agents.map(zoneOf)])];
  return zones.length === 0 && run.has('terrain') ? ['main'] : zones;
}

/** Gives each zone's key, and puts its image in `terrains`. */
export function drawZones(
  run: ObservedRun,
  agents: Agent[],
  terrains: Record<string, TerrainImage>,
): Frame['terrain'] {
  return Object.fromEntries(
    readZones(run, agents).flatMap((zone) => {
      const drawn = drawTerrain(run, zone);
      if (drawn) terrains[drawn.key] = drawn.image;
      return drawn ? [[zone, drawn.key]] : [];
    }),
  );
}

export function drawTerrain(
  run: ObservedRun,
  zone: string,
): { key: string; image: TerrainImage } | undefined {
  const terrain = run.read.terrain(zone);
  if (!terrain || terrain.width * terrain.height > MAX_TILES) return undefined;
  const { width, height, origin, blocked = [], colors = {} } = terrain;
  const [left, top] = origin;
  const isMoved = left !== 0 || top !== 0;
  const kinds: string[] = [];
  const runs: number[] = [];
  let last: string | undefined;
  for (let tile = 0; tile < width * height; tile++) {
    const kind = terrain.tileAt(left + (tile % width), top + Math.floor(tile / width)) as string;
    if (kind === last) (runs[runs.length - 1] as number)++;
    else runs.push(kinds.includes(kind) ? kinds.indexOf(kind) : kinds.push(kind) - 1, 1);
    last = kind;
  }
  return {
    key: hash([width, kinds, runs, ...(isMoved ? origin : [])]),
    image: { width, height, ...(isMoved && { origin }), kinds, blocked, colors, runs },
  };
}
