// Fighters gather at the rally point. One on the rival's entrance sends them down to its queen.
import { reach, reachSurface, stepToward } from './walking.js';
import {
  ABOVE,
  type Ant,
  colonyOf,
  distance,
  isBrood,
  isWithin,
  rivalOf,
  SURFACE,
  setTask,
  TICKS_PER_SECOND,
  type Tile,
  type World,
} from './world.js';

const BITE_TICKS = TICKS_PER_SECOND / 2;
const LOOK_TICKS = TICKS_PER_SECOND / 5;
/** In tiles. */
const BITE_RANGE = 2;

export function fight(world: World, ant: Ant): void {
  const { rally } = colonyOf(world, ant.colony);
  const rival = rivalOf(world, ant.colony);
  const foe = world.ants.find(
    (other) =>
      other.colony === rival.id &&
      other.zone === ant.zone &&
      distance(other.to, ant.to) <= BITE_RANGE &&
      !isBrood(other) &&
      other.hp > 0,
  );
  if (foe) bite(world, ant, foe);
  else if (!rally) setTask(world, ant, 'Foraging/ReturningToNest');
  else {
    const raids = distance(rally, rival.entrance) === 0;
    const there = raids ? reach(world, ant, 'queen', rival.id) : reachPost(world, ant, rally);
    ant.task = there ? 'Fighting/Holding' : 'Fighting/MovingToRally';
    if (there) ant.busyUntil = world.tick + LOOK_TICKS;
  }
}

/** Each has its own post round the rally point. */
function reachPost(world: World, ant: Ant, rally: Tile): boolean {
  if (!reachSurface(world, ant) || ant.zone !== ABOVE) return false;
  const own = { x: rally.x + (ant.id % 5) - 2, y: rally.y + (Math.floor(ant.id / 5) % 5) - 2 };
  const post = isWithin(SURFACE, own.x, own.y) ? own : rally;
  if (distance(ant.to, post) === 0) return true;
  stepToward(world, ant, post);
  return false;
}

/** Whoever is bitten bites back, if less hard. */
function bite(world: World, ant: Ant, foe: Ant): void {
  const random = world.random.ants;
  ant.task = 'Fighting/Engaging';
  ant.busyUntil = world.tick + BITE_TICKS;
  ant.work++;
  foe.hp -= random.int(1, 4);
  ant.hp -= random.int(0, 2);
  if (foe.hp <= 0) colonyOf(world, ant.colony).kills++;
  if (ant.hp <= 0) colonyOf(world, foe.colony).kills++;
}
