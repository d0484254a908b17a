// Eggs, growth, meals and death, and the food that turns up on the surface.
import { MEALS_TO_GROW } from './housework.js';
import { roomIn, setGround, tileOf } from './nest.js';
import {
  type Ant,
  type Colony,
  centre,
  colonyOf,
  countAnts,
  isWorker,
  MARKED,
  NURSERY,
  SURFACE,
  setTask,
  type Task,
  TICKS_PER_SECOND,
  type Tile,
  type World,
} from './world.js';

export const MAX_HP = { worker: 12, queen: 240 };
/** In seconds. */
const TIME = { betweenEggs: 2, asEgg: 8, toStarve: 120, life: [360, 600] } as const;
const EGG_COST = 2;
/** A worker eats once in this many seconds. */
const MEAL_EVERY = 90;

export function newAnt(world: World, colony: number, task: Task, { x, y }: Tile): void {
  const life = world.random.ants.int(...TIME.life) * TICKS_PER_SECOND;
  world.ants.push({
    id: world.nextId++,
    colony,
    task,
    zone: colony,
    x: centre(x),
    y: centre(y),
    to: { x, y },
    from: { x, y },
    hp: task === 'Queen' ? MAX_HP.queen : MAX_HP.worker,
    busyUntil: 0,
    since: world.tick,
    diesAt: world.tick + life,
    work: 0,
    digging: 0,
  });
}

export function spotInNursery({ random: { ants } }: World): Tile {
  return {
    x: NURSERY.x + ants.int(0, NURSERY.width - 1),
    y: NURSERY.y + ants.int(0, NURSERY.height - 1),
  };
}

export function newPile({ random: { food } }: World): World['piles'][number] {
  return {
    x: food.int(2, SURFACE.width - 3),
    y: food.int(2, SURFACE.height - 3),
    amount: food.int(20, 60),
  };
}

/** Called once a second. */
export function passSecond(world: World, second: number): void {
  for (const ant of world.ants) {
    if (ant.task === 'Egg' && world.tick - ant.since >= TIME.asEgg * TICKS_PER_SECOND) {
      setTask(world, ant, 'Larva');
    } else if (ant.task === 'Larva' && ant.work >= MEALS_TO_GROW) setTask(world, ant, 'Idle');
    if (ant.task === 'Queen') continue;
    const colony = colonyOf(world, ant.colony);
    if (isWorker(ant) && (second + ant.id) % MEAL_EVERY === 0 && colony.food > 0) colony.food--;
    if (world.tick >= ant.diesAt) ant.hp = 0;
  }
  for (const colony of world.colonies) keepQueen(world, colony, second);
  world.piles = world.piles.map((pile) => (pile.amount > 0 ? pile : newPile(world)));
}

function keepQueen(world: World, colony: Colony, second: number): void {
  const queen = world.ants.find((ant) => ant.colony === colony.id && ant.task === 'Queen');
  if (!queen) return;
  colony.hungry = colony.food > 0 ? 0 : colony.hungry + 1;
  if (colony.hungry >= TIME.toStarve) queen.hp = 0;
  // She leaves enough in the store to feed the larvae.
  if (second % TIME.betweenEggs !== 0 || colony.food < 3 * EGG_COST) return;
  if (countAnts(world, colony.id, () => true) >= roomIn(colony, world.founders)) return;
  colony.food -= EGG_COST;
  newAnt(world, colony.id, 'Egg', spotInNursery(world));
}

export function buryTheDead(world: World, onQueen: (colony: Colony) => void): void {
  const isDead = (ant: Ant) => ant.hp <= 0;
  for (const ant of world.ants.filter(isDead)) {
    const colony = colonyOf(world, ant.colony);
    if (ant.task === 'Digging/Excavating') setGround(colony, tileOf(ant.digging), MARKED);
    if (ant.task !== 'Queen') continue;
    colony.queenAlive = false;
    onQueen(colony);
  }
  world.ants = world.ants.filter((ant) => !isDead(ant));
}
