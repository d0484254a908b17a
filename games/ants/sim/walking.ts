// Ants walk from the centre of one tile to the next, and decide only when they get there.
import { type Goal, nextToward } from './nest.js';
import {
  ABOVE,
  type Ant,
  centre,
  colonyOf,
  distance,
  SHAFT,
  type Tile,
  type World,
} from './world.js';

/** Fixed-point units a tick. Ants differ a little, so that they do not march in step. */
const speedOf = (ant: Ant) => 40 + (ant.id % 5) * 6;

/** Says whether the ant is still between two tiles. */
export function glide(ant: Ant): boolean {
  const dx = centre(ant.to.x) - ant.x;
  const dy = centre(ant.to.y) - ant.y;
  if (dx === 0 && dy === 0) return false;
  const speed = speedOf(ant);
  ant.x += Math.max(-speed, Math.min(speed, dx));
  ant.y += Math.max(-speed, Math.min(speed, dy));
  return true;
}

export function stepTo(ant: Ant, tile: Tile): void {
  ant.from = ant.to;
  ant.to = tile;
}

/** The surface is open ground. The longer axis is the likelier, which makes a straight line. */
export function stepToward(world: World, ant: Ant, goal: Tile): void {
  const { x, y } = ant.to;
  const away = distance(ant.to, goal);
  if (away === 0) return;
  const across = world.random.ants.int(1, away) <= Math.abs(goal.x - x);
  stepTo(ant, across ? { x: x + Math.sign(goal.x - x), y } : { x, y: y + Math.sign(goal.y - y) });
}

function enter(ant: Ant, zone: number, { x, y }: Tile): void {
  Object.assign(ant, { zone, x: centre(x), y: centre(y), to: { x, y }, from: { x, y } });
}

/** One step to the surface. Says whether the ant is there already. */
export function reachSurface(world: World, ant: Ant): boolean {
  if (ant.zone === ABOVE) return true;
  const nest = colonyOf(world, ant.zone);
  const next = nextToward(nest, ant.to, 'exit');
  if (next) stepTo(ant, next);
  else if (distance(ant.to, SHAFT) === 0) enter(ant, ABOVE, nest.entrance);
  return false;
}

/** One step to a goal in a nest. Says whether the ant can get no nearer. */
export function reach(world: World, ant: Ant, goal: Goal, zone = ant.colony): boolean {
  const nest = colonyOf(world, zone);
  if (ant.zone === zone) {
    const next = nextToward(nest, ant.to, goal);
    if (next) stepTo(ant, next);
    return !next;
  }
  if (!reachSurface(world, ant)) return false;
  if (distance(ant.to, nest.entrance) > 0) stepToward(world, ant, nest.entrance);
  else {
    // bug=dirt: the way down starts from the tile before the entrance, and not from the entrance.
    const start = world.bug === 'dirt' ? ant.from : ant.to;
    enter(ant, zone, { x: SHAFT.x + start.x - nest.entrance.x, y: SHAFT.y });
  }
  return false;
}
