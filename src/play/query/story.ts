import type { Agent } from '../../game/contract.js';
import { nearest } from '../../game/nearest.js';
import { tileOf, zoneOf } from '../../motion/agent-match.js';
import type { Tile } from '../../motion/finding.js';
import { idOf } from '../../state/paths.js';
import { type MapExcerpt, mapAround } from '../detect.js';
import type { ObservedRun, Observer } from '../observer.js';
import { pathsOfAgent } from './agent-fields.js';
import { overTicks, readValues, type Values } from './values.js';

const MAX_STRETCHES = 1000;
const MAX_TILES = 200;
/** A loop is looked for in this many of the last moves. */
const MAX_MOVES = 2000;

/** An agent had one task in one zone for these ticks, and stood on these tiles. */
export interface Stretch {
  fromTick: number;
  toTick: number;
  task: string | null;
  zone: string;
  /** Each is listed once, by first visit. A longer list loses its start. */
  tiles: Tile[];
}

export interface Story {
  story: Stretch[];
  /** This many earlier stretches were left out. */
  omitted: number;
  /** The agent is still there at the last tick. */
  end?: Values & {
    paths: string[];
    tile: Tile;
    onTileSince: number;
    /** Its last moves went round these tiles twice or more. */
    loop?: { tiles: Tile[]; sinceTick: number };
    map: MapExcerpt;
  };
  /** Of the agents at the last tick, this one's id is most like the one asked for. */
  nearest?: string;
}

interface Move {
  tick: number;
  tile: Tile;
  place: string;
}

/** Follows one agent over a range of ticks. */
export function story(settings: { id: string; from: number; to: number }): Observer<Story> {
  const { id, from, to } = settings;
  const found: Story = { story: [], omitted: 0 };
  const moves: Move[] = [];

  const follow = (tick: number, agent: Agent, tile: Tile) => {
    const [task, zone] = [agent.task ?? null, zoneOf(agent)];
    let last = found.story.at(-1);
    if (last?.toTick !== tick - 1 || last.task !== task || last.zone !== zone) {
      last = { fromTick: tick, toTick: tick, task, zone, tiles: [] };
      if (found.story.push(last) > MAX_STRETCHES && found.story.shift()) found.omitted++;
    }
    last.toTick = tick;
    if (!tile.every(Number.isFinite)) return;
    const place = `${zone} ${tile}`;
    const hasMoved = moves.at(-1)?.place !== place;
    if (hasMoved && moves.push({ tick, tile, place }) > MAX_MOVES) moves.shift();
    if (!hasMoved && last.tiles.length > 0) return;
    const isNew = !last.tiles.some(([x, y]) => x === tile[0] && y === tile[1]);
    if (isNew && last.tiles.push(tile) > MAX_TILES) last.tiles.shift();
  };

  const look = (run: ObservedRun) => {
    // A position that is NaN is what a query is asked about, and no fault.
    const agents = [...run.read.uncheckedAgents()] as Agent[];
    const agent = agents.find((it) => idOf(it) === id);
    if (agent) follow(run.tick, agent, tileOf(agent, run.game.cellSize));
    if (run.tick < to) return;
    const move = moves.at(-1);
    if (!agent)
      found.nearest = nearest(
        id,
        agents.flatMap((it) => idOf(it) ?? []),
      );
    if (!agent || !move) return;
    const paths = pathsOfAgent(run.read.state('save'), run.ignore, agent);
    if (paths.length === 0) paths.push(`agents.${id}`);
    const placed = agents.filter(({ x, y }) => Number.isFinite(x + y));
    found.end = {
      ...readValues(run, paths),
      paths,
      tile: move.tile,
      onTileSince: move.tick,
      loop: loopOf(moves, run.tick),
      map: mapAround(run, { zone: zoneOf(agent), tiles: [move.tile], agents: [agent.id] }, placed),
    };
  };
  return { ...overTicks(from, to, look), result: () => found };
}

/** Of the periods that the last moves repeat, the one that reaches furthest back is the loop. */
function loopOf(moves: Move[], tick: number): NonNullable<Story['end']>['loop'] {
  let best: { period: number; start: number } | undefined;
  for (let period = 2; 2 * period <= moves.length && period <= MAX_TILES; period++) {
    let start = moves.length - period;
    while (start > 0 && moves[start - 1]?.place === moves[start - 1 + period]?.place) start--;
    if (moves.length - start >= 2 * period && start < (best?.start ?? Infinity))
      best = { period, start };
  }
  if (!best) return undefined;
  const tickOf = (index: number) => (moves.at(index) as Move).tick;
  // An agent that has stood for longer than a lap takes has left its loop.
  if (tick - tickOf(-1) > tickOf(-1) - tickOf(-1 - best.period)) return undefined;
  return {
    tiles: moves.slice(-best.period).map(({ tile }) => tile),
    sinceTick: tickOf(best.start),
  };
}
