// Searchers follow trails outward, and carriers lay them on the way home.
import { reach, reachSurface, stepTo, stepToward } from './walking.js';
import {
  ABOVE,
  type Ant,
  type Colony,
  colonyOf,
  distance,
  isInside,
  isWithin,
  neighbours,
  STORE,
  SURFACE,
  setTask,
  TICKS_PER_SECOND,
  type Tile,
  type World,
} from './world.js';

const SMELL_RANGE = 5;
const GIVE_UP_TICKS = 40 * TICKS_PER_SECOND;
/** A pass makes a trail last this much longer, up to the second figure. */
const TRAIL_TICKS = [15 * TICKS_PER_SECOND, 45 * TICKS_PER_SECOND] as const;
/** In per cent, for each step. */
const CHANCE = { toLeaveTrail: 4, toTurn: 25 };

const surfaceIndex = ({ x, y }: Tile) => y * SURFACE.width + x;

export const scentAt = (world: World, { trail }: Colony, tile: Tile) =>
  Math.max(0, (trail[surfaceIndex(tile)] as number) - world.tick);

function layTrail(world: World, colony: Colony, tile: Tile): void {
  const lasts = Math.min(scentAt(world, colony, tile) + TRAIL_TICKS[0], TRAIL_TICKS[1]);
  colony.trail[surfaceIndex(tile)] = world.tick + lasts;
}

export function search(world: World, ant: Ant): void {
  if (!reachSurface(world, ant)) return;
  const colony = colonyOf(world, ant.colony);
  const pile = world.piles.find((it) => it.amount > 0 && distance(it, ant.to) <= SMELL_RANGE);
  if (pile && distance(pile, ant.to) === 0) {
    pile.amount--;
    ant.work++;
    setTask(world, ant, 'Foraging/CarryingFood');
  } else if (pile) stepToward(world, ant, pile);
  else if (world.bug === 'eddy') mill(world, colony, ant);
  else if (world.tick - ant.since > GIVE_UP_TICKS) setTask(world, ant, 'Foraging/ReturningToNest');
  else {
    const home = distance(ant.to, colony.entrance);
    const outward = waysOn(ant).filter((tile) => distance(tile, colony.entrance) > home);
    const strays = world.random.ants.int(1, 100) <= CHANCE.toLeaveTrail;
    stepTo(ant, (strays ? undefined : strongest(world, colony, outward)) ?? wander(world, ant));
  }
}

/** bug=eddy: a searcher lays trail too, and follows it whichever way it leads, so it meets its own. */
function mill(world: World, colony: Colony, ant: Ant): void {
  layTrail(world, colony, ant.to);
  stepTo(ant, strongest(world, colony, waysOn(ant)) ?? wander(world, ant));
}

/** An ant never turns straight back. */
function waysOn({ to, from }: Ant): Tile[] {
  return neighbours(to).filter((it) => isWithin(SURFACE, it.x, it.y) && distance(it, from) > 0);
}

function strongest(world: World, colony: Colony, tiles: Tile[]): Tile | undefined {
  let best: Tile | undefined;
  for (const tile of tiles) {
    if (scentAt(world, colony, tile) > (best ? scentAt(world, colony, best) : 0)) best = tile;
  }
  return best;
}

function wander(world: World, ant: Ant): Tile {
  const { to, from } = ant;
  const ways = waysOn(ant);
  const ahead = ways.find(({ x, y }) => x === 2 * to.x - from.x && y === 2 * to.y - from.y);
  const turns = world.random.ants.int(1, 100) <= CHANCE.toTurn;
  return ahead && !turns ? ahead : world.random.ants.pick(ways);
}

export function carry(world: World, ant: Ant): void {
  const colony = colonyOf(world, ant.colony);
  if (ant.zone === ABOVE) layTrail(world, colony, ant.to);
  if (!reach(world, ant, 'store')) return;
  // bug=wedge: the way ends at the chamber's edge, and this test is off by one there.
  const floor = world.bug === 'wedge' ? { ...STORE, x: STORE.x + 1 } : STORE;
  if (!isInside(floor, ant.to)) return;
  colony.food++;
  colony.gathered++;
  ant.work++;
  setTask(world, ant, 'Idle');
}

export function returnEmpty(world: World, ant: Ant): void {
  if (reach(world, ant, 'exit')) setTask(world, ant, 'Idle');
}
