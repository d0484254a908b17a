// Plays one colony by commands, as a player would: it digs for room, guards food and raids.
import { canReach, groundAt, roomIn, tileOf } from './sim/nest.js';
import {
  type Colony,
  type Command,
  colonyOf,
  countAnts,
  distance,
  isWorker,
  OPEN,
  rivalOf,
  SHAFT,
  TICKS_PER_SECOND,
  type World,
} from './sim/world.js';

const THINK_TICKS = 5 * TICKS_PER_SECOND;
const GALLERY_LENGTH = 6;
/** It musters once in this many thoughts, and stands down halfway to the next. */
const MUSTER_EVERY = 16;
/** It raids with this many workers for each hundred of its rival's. */
const RAID_AT = 130;

export interface Temper {
  /** The per cent of workers that it calls to a rally. 0: it never rallies. */
  fighters: number;
  random(): number;
}

export function colonyAi(world: World, id: number, temper: Temper): Command[] {
  if (world.tick % THINK_TICKS !== 0) return [];
  const colony = colonyOf(world, id);
  if (world.tick === 0) return [{ type: 'SetFighters', colony: id, percent: temper.fighters }];
  return [...planGallery(world, colony, temper), ...planRally(world, colony, temper)];
}

function planGallery(world: World, colony: Colony, { random }: Temper): Command[] {
  const crowded = countAnts(world, colony.id, () => true) + 3 >= roomIn(colony, world.founders);
  if (!crowded || colony.dug >= 300 || canReach(colony, SHAFT, 'face')) return [];
  const open = [...colony.tiles.keys()].filter((index) => colony.tiles[index] === OPEN).map(tileOf);
  // Near the top, a gallery would run beside the shaft's mouth.
  const deep = open.filter(({ y }) => y >= 4);
  const start = deep[Math.floor(random() * deep.length)] ?? SHAFT;
  const [dx, dy] = random() < 0.4 ? [0, 1] : [random() < 0.5 ? -1 : 1, 0];
  return Array.from({ length: GALLERY_LENGTH }, (_, step) => ({
    x: start.x + dx * (step + 1),
    y: start.y + dy * (step + 1),
  }))
    .filter((tile) => groundAt(colony, tile) !== OPEN)
    .map((tile) => ({ type: 'MarkDig', colony: colony.id, ...tile }));
}

function planRally(world: World, colony: Colony, { fighters }: Temper): Command[] {
  const phase = (world.tick / THINK_TICKS) % MUSTER_EVERY;
  if (phase === MUSTER_EVERY / 2 && colony.rally)
    return [{ type: 'ClearRally', colony: colony.id }];
  if (phase !== 0 || fighters === 0) return [];
  const rival = rivalOf(world, colony.id);
  const workers = ({ id }: Colony) => countAnts(world, id, isWorker);
  const contest = (pile: World['piles'][number]) =>
    distance(pile, colony.entrance) + distance(pile, rival.entrance);
  const [contested = colony.entrance] = world.piles.toSorted((a, b) => contest(a) - contest(b));
  const { x, y } = 100 * workers(colony) >= RAID_AT * workers(rival) ? rival.entrance : contested;
  return [{ type: 'SetRally', colony: colony.id, x, y }];
}
