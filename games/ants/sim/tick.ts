import { fight } from './fighting.js';
import { carry, returnEmpty, search } from './foraging.js';
import { feed, fetchFood, finishDigging, goDigging, takeUpWork } from './housework.js';
import { buryTheDead, passSecond } from './life.js';
import { groundAt, setGround } from './nest.js';
import { glide } from './walking.js';
import {
  type Ant,
  type Command,
  isWithin,
  MARKED,
  NEST,
  SOLID,
  SURFACE,
  type Task,
  TICKS_PER_SECOND,
  type World,
} from './world.js';

type Emit = (type: string, data?: unknown) => void;

const rest = () => {};

const BEHAVIOUR: Record<Task, (world: World, ant: Ant) => void> = {
  Queen: rest,
  Egg: rest,
  Larva: rest,
  Idle: takeUpWork,
  'Foraging/SearchingFood': search,
  'Foraging/CarryingFood': carry,
  'Foraging/ReturningToNest': returnEmpty,
  'Digging/MovingToTile': goDigging,
  'Digging/Excavating': finishDigging,
  'Nursing/FetchingFood': fetchFood,
  'Nursing/Feeding': feed,
  'Fighting/MovingToRally': fight,
  'Fighting/Engaging': fight,
  'Fighting/Holding': fight,
};

export function advance(world: World, commands: Command[], emit: Emit): void {
  for (const command of commands) obey(world, command, emit);
  if (world.tick % TICKS_PER_SECOND === 0) passSecond(world, world.tick / TICKS_PER_SECOND);
  for (const ant of world.ants) {
    if (ant.hp > 0 && !glide(ant) && world.tick >= ant.busyUntil) BEHAVIOUR[ant.task](world, ant);
  }
  if (world.ants.some(({ hp }) => hp <= 0)) {
    buryTheDead(world, ({ id }) => emit('death', { name: `the queen of colony ${id}` }));
  }
  world.tick++;
}

/** A command that makes no sense is dropped, as a click on the wrong place is. */
function obey(world: World, command: Command, emit: Emit): void {
  const colony = world.colonies[command.colony - 1];
  if (!colony) return;
  switch (command.type) {
    case 'MarkDig':
      if (isWithin(NEST, command.x, command.y) && groundAt(colony, command) === SOLID) {
        setGround(colony, command, MARKED);
      }
      break;
    case 'CancelDig':
      if (groundAt(colony, command) === MARKED) setGround(colony, command, SOLID);
      break;
    case 'SetRally':
      if (!isWithin(SURFACE, command.x, command.y)) break;
      colony.rally = { x: command.x, y: command.y };
      emit('rally', { colony: colony.id, ...colony.rally });
      break;
    case 'ClearRally':
      colony.rally = null;
      break;
    case 'SetFighters':
      colony.fighters = command.percent;
  }
}
