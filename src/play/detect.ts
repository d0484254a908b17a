// Shows a run's agents to the detectors.
import type { MotionSettings } from '../game/config.js';
import type { Game } from '../game/contract.js';
import { secondsToTicks } from '../game/limits.js';
import { findMotion } from '../motion/detectors.js';
import { type Finding, sortFindings, type Tile } from '../motion/finding.js';
import { tileOf, zoneOf } from '../motion/sighting.js';
import { findStanding } from '../motion/standing.js';
import { Tracker } from '../motion/tracks.js';
import { type CheckedTerrain, readAgents, readTerrain } from './agents.js';
import type { Run, Watcher } from './run.js';

export function windowTicks(
  { windowS }: MotionSettings,
  ticksPerSecond: number | null | undefined,
): number {
  return Math.max(2, secondsToTicks(windowS, ticksPerSecond ?? 1));
}

/** `blocked` and `cluster`, in the state at this tick. */
export function surveyState(
  run: Run,
  settings: MotionSettings,
): { liveAgents: number; findings: Finding[] } {
  const agents = readAgents(run);
  const terrains = new Map<string, CheckedTerrain | undefined>();
  const blockedKind = (zone: string, [x, y]: Tile) => {
    if (!terrains.has(zone)) terrains.set(zone, readTerrain(run, zone));
    const terrain = terrains.get(zone);
    const kind = terrain?.blocked?.length ? terrain.tileAt(x, y) : undefined;
    return kind !== undefined && terrain?.blocked?.includes(kind) ? kind : undefined;
  };
  const findings = findStanding(agents, run.game.cellSize ?? 1, blockedKind, settings);
  return { liveAgents: agents.length, findings: sortFindings(findings) };
}

export interface MotionWatch {
  watch: Watcher;
  /** In the window that ends at the last tick watched. */
  findings(): Finding[];
}

/** Asks for the agents on every tick from `fromTick`, and on none before it. */
export function watchMotion(game: Game, settings: MotionSettings, fromTick = 0): MotionWatch {
  const tracker = new Tracker(windowTicks(settings, game.ticksPerSecond), game.cellSize ?? 1);
  return {
    watch(run) {
      if (run.tick < fromTick) return fromTick;
      tracker.add(run.tick, readAgents(run));
      return run.tick + 1;
    },
    findings: () =>
      sortFindings(findMotion(tracker.suspects(), settings, game.ticksPerSecond ?? 1)),
  };
}

/** The tiles round a finding. */
export interface Sketch {
  zone: string;
  /** The tile at the top left. */
  origin: Tile;
  /** Tile kinds by row. Null outside the map, or where the game has no `terrain`. */
  rows: (string | null)[][];
  blocked: string[];
  /** Every agent in view. */
  agents: { tile: Tile; involved: boolean }[];
}

const SKETCH_REACH = { x: 12, y: 5 };

export function sketchAround(run: Run, { zone, tiles, agents: ids }: Finding): Sketch {
  const [x, y] = tiles[0] as Tile;
  const origin: Tile = [x - SKETCH_REACH.x, y - SKETCH_REACH.y];
  const terrain = readTerrain(run, zone);
  const span = (reach: number, from: number) =>
    Array.from({ length: 2 * reach + 1 }, (_, at) => from + at);
  const involved = new Set(ids);
  return {
    zone,
    origin,
    rows: span(SKETCH_REACH.y, origin[1]).map((row) =>
      span(SKETCH_REACH.x, origin[0]).map((column) => terrain?.tileAt(column, row) ?? null),
    ),
    blocked: terrain?.blocked ?? [],
    agents: readAgents(run)
      .filter((agent) => zoneOf(agent) === zone)
      .map((agent) => ({
        tile: tileOf(agent, run.game.cellSize ?? 1),
        involved: involved.has(agent.id),
      }))
      .filter(
        ({ tile }) =>
          Math.abs(tile[0] - x) <= SKETCH_REACH.x && Math.abs(tile[1] - y) <= SKETCH_REACH.y,
      ),
  };
}
