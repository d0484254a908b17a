// Digging and nursing, and which work an idle ant takes up.
import { canReach, indexOf, markBeside, setGround, tileOf } from './nest.js';
import { reach, stepToward } from './walking.js';
import {
  type Ant,
  BEING_DUG,
  colonyOf,
  countAnts,
  distance,
  isInside,
  isWorker,
  NURSERY,
  OPEN,
  SHAFT,
  STORE,
  setTask,
  type Task,
  TICKS_PER_SECOND,
  type World,
} from './world.js';

const DIG_TICKS = 2 * TICKS_PER_SECOND;
const MAX_DIGGERS = 3;
export const MEALS_TO_GROW = 2;

const isHungry = (ant: Ant) => ant.task === 'Larva' && ant.work < MEALS_TO_GROW;

export function takeUpWork(world: World, ant: Ant): void {
  const colony = colonyOf(world, ant.colony);
  const count = (fits: (other: Ant) => boolean) => countAnts(world, colony.id, fits);
  const doing = (job: string) => count(({ task }) => task.startsWith(job));
  const choose = (): Task => {
    if (colony.rally && 100 * doing('Fighting') < colony.fighters * count(isWorker)) {
      return 'Fighting/MovingToRally';
    }
    if (colony.food > 0 && 2 * doing('Nursing') < count(isHungry)) return 'Nursing/FetchingFood';
    if (canReach(colony, SHAFT, 'face') && doing('Digging') < MAX_DIGGERS) {
      return 'Digging/MovingToTile';
    }
    return 'Foraging/SearchingFood';
  };
  setTask(world, ant, choose());
}

export function goDigging(world: World, ant: Ant): void {
  if (!reach(world, ant, 'face')) return;
  const colony = colonyOf(world, ant.colony);
  const mark = markBeside(colony, ant.to);
  setTask(world, ant, mark ? 'Digging/Excavating' : 'Idle');
  if (!mark) return;
  setGround(colony, mark, BEING_DUG);
  ant.digging = indexOf(mark);
  ant.busyUntil = world.tick + DIG_TICKS;
}

export function finishDigging(world: World, ant: Ant): void {
  const colony = colonyOf(world, ant.colony);
  setGround(colony, tileOf(ant.digging), OPEN);
  colony.dug++;
  ant.work++;
  setTask(world, ant, 'Digging/MovingToTile');
}

export function fetchFood(world: World, ant: Ant): void {
  if (!reach(world, ant, 'store') || !isInside(STORE, ant.to)) return;
  const colony = colonyOf(world, ant.colony);
  setTask(world, ant, colony.food > 0 ? 'Nursing/Feeding' : 'Idle');
  colony.food = Math.max(0, colony.food - 1);
}

export function feed(world: World, ant: Ant): void {
  if (!reach(world, ant, 'nursery') || !isInside(NURSERY, ant.to)) return;
  const larva = world.ants.find((other) => other.colony === ant.colony && isHungry(other));
  if (larva && distance(larva.to, ant.to) > 0) {
    // A chamber is open floor from corner to corner.
    stepToward(world, ant, larva.to);
    return;
  }
  if (larva) {
    larva.work++;
    ant.work++;
  } else colonyOf(world, ant.colony).food++;
  setTask(world, ant, 'Idle');
}
