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
  const steps = new Uint16Array(colony.tiles.length).fill(FAR);
  const queue: Tile[] = [];
  for (let index = 0; index < steps.length; index++) {
    if (colony.tiles[index] !== OPEN || !GOALS[goal](colony, tileOf(index))) continue;
    steps[index] = 0;
    queue.push(tileOf(index));
  }
  for (const tile of queue) {
    for (const next of neighbours(tile)) {
      if (groundAt(colony, next) !== OPEN || steps[indexOf(next)] !== FAR) continue;
      steps[indexOf(next)] = (steps[indexOf(tile)] as number) + 1;
      queue.push(next);
    }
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
