// A colony's underground grid, and the ways through it.
import {
  type Colony,
  isInside,
  isWithin,
  MARKED,
  NEST,
  NURSERY,
  neighbours,
  OPEN,
  SHAFT,
  SOLID,
  STORE,
  THRONE,
  type Tile,
} from './world.js';

export const indexOf = ({ x, y }: Tile) => y * NEST.width + x;
export const tileOf = (index: number): Tile => ({
  x: index % NEST.width,
  y: Math.floor(index / NEST.width),
});

export function groundAt({ tiles }: Colony, tile: Tile): number {
  return isWithin(NEST, tile.x, tile.y) ? (tiles[indexOf(tile)] as number) : SOLID;
}

export function setGround(colony: Colony, tile: Tile, ground: number): void {
  colony.tiles[indexOf(tile)] = ground;
  colony.edits++;
}

export function firstTiles(): Uint8Array {
  const isDug = ({ x, y }: Tile) =>
    (x === SHAFT.x && y <= 9) ||
    (y === 5 && x > SHAFT.x && x < STORE.x) ||
    (y === 9 && x < SHAFT.x && x > NURSERY.x);
  return Uint8Array.from({ length: NEST.width * NEST.height }, (_, index) => {
    const tile = tileOf(index);
    return isDug(tile) || isInside(STORE, tile) || isInside(NURSERY, tile) ? OPEN : SOLID;
  });
}

const GOALS = {
  exit: (_colony: Colony, tile: Tile) => indexOf(tile) === indexOf(SHAFT),
  store: (_colony: Colony, tile: Tile) => isInside(STORE, tile),
  nursery: (_colony: Colony, tile: Tile) => isInside(NURSERY, tile),
  queen: (_colony: Colony, tile: Tile) => indexOf(tile) === indexOf(THRONE),
  face: (colony: Colony, tile: Tile) => markBeside(colony, tile) !== undefined,
};

export type Goal = keyof typeof GOALS;

export const markBeside = (colony: Colony, tile: Tile) =>
  neighbours(tile).find((next) => groundAt(colony, next) === MARKED);

const FAR = 0xffff;

/** They follow from the tiles alone, so they are no part of the state. */
const flows = new WeakMap<Colony, { edits: number; to: Partial<Record<Goal, Uint16Array>> }>();

function flowTo(colony: Colony, goal: Goal): Uint16Array {
  let known = flows.get(colony);
  if (known?.edits !== colony.edits) {
    known = { edits: colony.edits, to: {} };
    flows.set(colony, known);
  }
  known.to[goal] ??= flood(colony, goal);
  return known.to[goal];
}

function flood(colony: Colony, goal: Goal): Uint16Array {
  const { tiles } = colony;
  const steps = new Uint16Array(tiles.length).fill(FAR);
  const queue: number[] = [];
  const visit = (index: number, count: number) => {
    if (tiles[index] !== OPEN || steps[index] !== FAR) return;
    steps[index] = count;
    queue.push(index);
  };
  for (let index = tiles.indexOf(OPEN); index >= 0; index = tiles.indexOf(OPEN, index + 1)) {
    if (GOALS[goal](colony, tileOf(index))) visit(index, 0);
  }
  for (const index of queue) {
    const [x, count] = [index % NEST.width, (steps[index] as number) + 1];
    if (x > 0) visit(index - 1, count);
    if (x < NEST.width - 1) visit(index + 1, count);
    if (index >= NEST.width) visit(index - NEST.width, count);
    if (index + NEST.width < tiles.length) visit(index + NEST.width, count);
  }
  return steps;
}

export const canReach = (colony: Colony, from: Tile, goal: Goal) =>
  flowTo(colony, goal)[indexOf(from)] !== FAR;

/** The next tile on the way. Nothing at the goal, or where there is no way. */
export function nextToward(colony: Colony, from: Tile, goal: Goal): Tile | undefined {
  const steps = flowTo(colony, goal);
  const here = steps[indexOf(from)] as number;
  if (here === 0 || here === FAR) return undefined;
  return neighbours(from).find(
    (next) => isWithin(NEST, next.x, next.y) && (steps[indexOf(next)] as number) < here,
  );
}

/** Ants, brood included, that the nest has room for. */
export const roomIn = (colony: Colony, founders: number) => founders + 10 + (colony.dug >> 1);
