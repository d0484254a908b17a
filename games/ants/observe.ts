// The world as Runback's hooks see it. Nothing here changes it.
import type { Agent, Status, Terrain } from 'runback';
import { scentAt } from './sim/foraging.js';
import { MAX_HP } from './sim/life.js';
import { groundAt } from './sim/nest.js';
import {
  colonyOf,
  countAnts,
  distance,
  isBrood,
  isWorker,
  NEST,
  SURFACE,
  TILE_NAMES,
  type World,
} from './sim/world.js';

/** By colony id. */
const TEAMS = ['', 'colony 1', 'colony 2'];

/** By zone number. */
export const ZONES = ['surface', 'underground-1', 'underground-2'];

/** From the side of colony 1. With both queens alive at the end, the one that gathered more wins. */
export function status(world: World): Status {
  const [ours, theirs] = [colonyOf(world, 1), colonyOf(world, 2)];
  if (!ours.queenAlive) {
    const reason = ours.food === 0 ? 'the queen starved' : 'the queen was killed';
    return theirs.queenAlive
      ? { outcome: 'lost', reason }
      : { outcome: 'draw', reason: 'both queens died' };
  }
  if (!theirs.queenAlive) return { outcome: 'won' };
  if (world.tick < world.endsAt) {
    return { state: ours.rally ? 'rallying' : 'gathering', progress: ours.gathered };
  }
  const reason = `gathered ${ours.gathered} food against ${theirs.gathered}`;
  const lead = ours.gathered - theirs.gathered;
  return { outcome: lead > 0 ? 'won' : lead < 0 ? 'lost' : 'draw', reason };
}

/** The grids are most of the state, and a difference in them soon moves an ant. */
export function fingerprint({ random, ants, colonies }: World) {
  const places = ants.reduce((sum, { x, y, zone }) => (31 * sum + 7 * x + y + zone) | 0, 0);
  return [random, places, colonies.map(({ food, edits }) => [food, edits])];
}

export function agents(world: World): Agent[] {
  return world.ants.map((ant) => ({
    id: ant.id,
    x: ant.x,
    y: ant.y,
    zone: ZONES[ant.zone],
    team: TEAMS[ant.colony],
    task: ant.task,
    still: !isWorker(ant) || ant.task === 'Fighting/Holding',
    work: ant.work,
    bars: { health: ant.hp / MAX_HP[ant.task === 'Queen' ? 'queen' : 'worker'] },
  }));
}

export const COLORS: Record<string, string> = {
  Grass: '#7fa65a',
  Trail: '#b3bd74',
  Food: '#f2c94c',
  Entrance: '#3b2a1e',
  Solid: '#5b4331',
  Marked: '#8c6239',
  BeingDug: '#b9844d',
  Open: '#dcc3a0',
};

export function terrain(world: World, zone: string): Terrain | undefined {
  const nest = world.colonies[ZONES.indexOf(zone) - 1];
  if (nest) {
    const tileAt = (x: number, y: number) => TILE_NAMES[groundAt(nest, { x, y })] as string;
    return { ...NEST, tileAt, blocked: ['Solid', 'Marked', 'BeingDug'], colors: COLORS };
  }
  return zone === 'surface'
    ? { ...SURFACE, tileAt: (x, y) => surfaceAt(world, x, y), colors: COLORS }
    : undefined;
}

function surfaceAt(world: World, x: number, y: number): string {
  const tile = { x, y };
  if (world.colonies.some(({ entrance }) => distance(entrance, tile) === 0)) return 'Entrance';
  if (world.piles.some((pile) => distance(pile, tile) === 0)) return 'Food';
  return world.colonies.some((colony) => scentAt(world, colony, tile) > 0) ? 'Trail' : 'Grass';
}

export function metrics(world: World) {
  const { queenAlive, food, gathered, dug, kills } = colonyOf(world, 1);
  return {
    queenAlive,
    workers: countAnts(world, 1, isWorker),
    brood: countAnts(world, 1, isBrood),
    rivalWorkers: countAnts(world, 2, isWorker),
    food,
    gathered,
    dug,
    kills,
  };
}
