// The world is plain data, apart from its random streams. Every number in it is whole.
import type { Random } from 'runback';

export const TICKS_PER_SECOND = 20;
/** Positions are fixed-point: this many to a tile. */
export const CELL = 256;
export const SURFACE = { width: 72, height: 48 };
export const NEST = { width: 40, height: 28 };

export const TILE_NAMES = ['Solid', 'Marked', 'BeingDug', 'Open'] as const;
export const [SOLID, MARKED, BEING_DUG, OPEN] = [0, 1, 2, 3];

export const BUGS = ['none', 'wedge', 'eddy', 'dirt'] as const;
export type Bug = (typeof BUGS)[number];

export interface Tile {
  x: number;
  y: number;
}

export interface Chamber extends Tile {
  width: number;
  height: number;
}

/** Every nest begins alike: a shaft from the top, and two chambers off it. */
export const SHAFT: Tile = { x: 20, y: 0 };
export const STORE: Chamber = { x: 24, y: 4, width: 5, height: 3 };
export const NURSERY: Chamber = { x: 10, y: 8, width: 7, height: 4 };
export const THRONE: Tile = { x: 11, y: 10 };

export type Task =
  | 'Queen'
  | 'Egg'
  | 'Larva'
  | 'Idle'
  | 'Foraging/SearchingFood'
  | 'Foraging/CarryingFood'
  | 'Foraging/ReturningToNest'
  | 'Digging/MovingToTile'
  | 'Digging/Excavating'
  | 'Nursing/FetchingFood'
  | 'Nursing/Feeding'
  | 'Fighting/MovingToRally'
  | 'Fighting/Engaging'
  | 'Fighting/Holding';

/** The surface is zone 0, and a nest's zone is its colony's id. */
export const ABOVE = 0;

export interface Ant {
  id: number;
  colony: number;
  task: Task;
  zone: number;
  /** Fixed-point. */
  x: number;
  y: number;
  /** The tile that it stands on or is stepping to, and the one before. */
  to: Tile;
  from: Tile;
  hp: number;
  /** It decides nothing before this tick. */
  busyUntil: number;
  /** When it took up its task. */
  since: number;
  diesAt: number;
  /** A larva's meals, or a worker's useful deeds. */
  work: number;
  /** The tile that it is digging, as an index into its nest. */
  digging: number;
}

export interface Colony {
  id: number;
  entrance: Tile;
  tiles: Uint8Array;
  /** Counts the changes to `tiles`. */
  edits: number;
  /** For each surface tile, the tick at which this colony's trail there has faded. */
  trail: Int32Array;
  food: number;
  gathered: number;
  dug: number;
  kills: number;
  queenAlive: boolean;
  /** Seconds in a row with an empty store. */
  hungry: number;
  rally: Tile | null;
  /** The per cent of workers that a rally point calls up. */
  fighters: number;
}

export type Command = { colony: number } & (
  | { type: 'MarkDig' | 'CancelDig' | 'SetRally'; x: number; y: number }
  | { type: 'ClearRally' }
  | { type: 'SetFighters'; percent: number }
);

export interface World {
  tick: number;
  endsAt: number;
  bug: Bug;
  /** The fewest ants that a nest has room for, however little is dug. */
  founders: number;
  random: Record<'food' | 'ants', Random>;
  nextId: number;
  ants: Ant[];
  colonies: Colony[];
  piles: (Tile & { amount: number })[];
  /** Issued and not yet handed to a tick. The page fills and drains it. */
  commandQueue: Command[];
}

export const colonyOf = (world: World, id: number) => world.colonies[id - 1] as Colony;
export const rivalOf = (world: World, id: number) => colonyOf(world, 3 - id);
export const isBrood = ({ task }: Ant) => task === 'Egg' || task === 'Larva';
export const isWorker = (ant: Ant) => ant.task !== 'Queen' && !isBrood(ant);
export const distance = (a: Tile, b: Tile) => Math.abs(a.x - b.x) + Math.abs(a.y - b.y);
export const centre = (tile: number) => tile * CELL + CELL / 2;

export function isWithin(area: { width: number; height: number }, x: number, y: number): boolean {
  return x >= 0 && y >= 0 && x < area.width && y < area.height;
}

export const isInside = (chamber: Chamber, { x, y }: Tile) =>
  isWithin(chamber, x - chamber.x, y - chamber.y);

export function neighbours({ x, y }: Tile): Tile[] {
  return [
    { x: x + 1, y },
    { x, y: y + 1 },
    { x: x - 1, y },
    { x, y: y - 1 },
  ];
}

export function setTask(world: World, ant: Ant, task: Task): void {
  ant.task = task;
  ant.since = world.tick;
}

export function countAnts(world: World, colony: number, fits: (ant: Ant) => boolean): number {
  let count = 0;
  for (const ant of world.ants) if (ant.colony === colony && fits(ant)) count++;
  return count;
}
