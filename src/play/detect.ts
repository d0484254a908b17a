// Shows a run's agents to the detectors.
import type { MotionSettings } from '../game/config.js';
import type { Agent } from '../game/contract.js';
import { secondsToTicks } from '../game/limits.js';
import { tileOf, zoneOf } from '../motion/agent-match.js';
import { findStanding, type Misplaced, type PileOf } from '../motion/blocked-and-clustered.js';
import { findMotion } from '../motion/detectors.js';
import { type Finding, sortFindings, type Tile } from '../motion/finding.js';
import { Tracker } from '../motion/tracks.js';
import { WorkHistory } from '../motion/work-history.js';
import { HOOK } from './call-state.js';
import { ContractError } from './hook-results.js';
import type { ObservedRun } from './observer.js';
import type { CheckedTerrain } from './session.js';
import { MAX_GAP_SHARE } from './session.js';

export function windowTicks(
  { windowS }: MotionSettings,
  ticksPerSecond: number | null | undefined,
): number {
  return Math.max(2, secondsToTicks(windowS, ticksPerSecond ?? 1));
}

/** In one state, all agents on a tile are a pile. With no `motion`, `still` counts as steady. */
export function allButStill(motion?: MotionWindow): PileOf {
  return ({ id, still }) => (still && !motion?.tracker.stillFlickers(id) ? undefined : '');
}

/** Finds the kinds that come from where the agents stand at this tick. */
export function findStandingIn(
  run: ObservedRun,
  settings: MotionSettings,
  pileOf: PileOf,
): Finding[] {
  const agents = run.read.agents();
  const terrains = new Map<string, CheckedTerrain | undefined>();
  const misplaced: Misplaced = (zone, [x, y]) => {
    if (!terrains.has(zone)) terrains.set(zone, run.read.terrain(zone));
    const terrain = terrains.get(zone);
    if (!terrain) return undefined;
    const { origin, width, height, blocked } = terrain;
    const [column, row] = [x - origin[0], y - origin[1]];
    if (column < 0 || row < 0 || column >= width || row >= height) return { kind: 'outside' };
    if (!blocked?.length) return undefined;
    const tileKind = terrain.tileAt(x, y) as string;
    return blocked.includes(tileKind) ? { kind: 'blocked', tileKind } : undefined;
  };
  return sortFindings(findStanding(agents, run.game.cellSize, misplaced, pileOf, settings));
}

/** Tracks a run's agents over its last `ticks` ticks. */
export class MotionWindow {
  readonly ticks: number;
  readonly tracker: Tracker;
  private readonly run: ObservedRun;
  private readonly settings: MotionSettings;
  private readonly history: WorkHistory;

  constructor(run: ObservedRun, settings: MotionSettings) {
    this.run = run;
    this.settings = settings;
    this.ticks = windowTicks(settings, run.game.ticksPerSecond);
    this.tracker = new Tracker(this.ticks, run.game.cellSize);
    this.history = new WorkHistory(this.ticks);
  }

  /** Gives the agents that it read. */
  addTick(): Agent[] {
    const agents = this.run.read.agents();
    this.tracker.add(this.run.tick, agents);
    this.history.add(this.run.tick, agents);
    return agents;
  }

  /** Notes the agents' `work` at a tick before the window, and gives the next tick to do so at. */
  addEarlierTick(): number {
    this.history.add(this.run.tick, this.run.read.agents());
    return this.history.nextSampleAfter(this.run.tick);
  }

  findings(): Finding[] {
    const { run, tracker, history, settings } = this;
    this.needReports();
    // The detectors' time is not the game hanging.
    run.beginOwnWork();
    return sortFindings(
      findMotion(tracker.suspects(history), settings, run.game.ticksPerSecond ?? 1),
    );
  }

  /** An agent whose position is only held over would pass for stationary. */
  private needReports(): void {
    const { session, tick } = this.run;
    const gap = session.longestGap?.('agents', tick - this.ticks) ?? 0;
    const most = Math.max(1, Math.floor(this.ticks * MAX_GAP_SHARE));
    if (gap <= most) return;
    session.faults.calls.enter(HOOK.agents, tick);
    throw new ContractError(
      `the program reported no agents${gap < Infinity ? ` for ${gap} ticks` : ''}. Give "agents" in a report at least every ${most} ticks`,
    );
  }
}

/** The tiles round a finding. */
export interface MapExcerpt {
  zone: string;
  /** The tile at the top left. */
  origin: Tile;
  /** Each row holds tile kinds. A kind is null outside the map, or if the game has no `terrain`. */
  rows: (string | null)[][];
  blocked: string[];
  /** Every agent in view. */
  agents: { tile: Tile; involved: boolean }[];
}

const MAP_REACH = { x: 12, y: 5 };

export function mapAround(
  run: ObservedRun,
  { zone, tiles, agents: ids }: Pick<Finding, 'zone' | 'tiles' | 'agents'>,
  agents = run.read.agents(),
): MapExcerpt {
  const [x, y] = tiles[0] as Tile;
  const origin: Tile = [x - MAP_REACH.x, y - MAP_REACH.y];
  const terrain = run.read.terrain(zone);
  const span = (reach: number, from: number) =>
    Array.from({ length: 2 * reach + 1 }, (_, at) => from + at);
  const involved = new Set(ids);
  return {
    zone,
    origin,
    rows: span(MAP_REACH.y, origin[1]).map((row) =>
      span(MAP_REACH.x, origin[0]).map((column) => terrain?.tileAt(column, row) ?? null),
    ),
    blocked: terrain?.blocked ?? [],
    agents: agents
      .filter((agent) => zoneOf(agent) === zone)
      .map((agent) => ({
        tile: tileOf(agent, run.game.cellSize),
        involved: involved.has(agent.id),
      }))
      .filter(
        ({ tile }) => Math.abs(tile[0] - x) <= MAP_REACH.x && Math.abs(tile[1] - y) <= MAP_REACH.y,
      ),
  };
}
