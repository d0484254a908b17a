import { distance, type Point } from './arithmetic.js';
import type { Pool, Scene, Unit, World } from './world.js';

/** Ticks a step. */
export const RUN = 2;
export const WALK = 3;
export const STROLL = 5;

const POOL_RADIUS = 1;

export function poolAt(world: World, at: Point): Pool | undefined {
  return world.pools.find((pool) => distance(pool, at) <= POOL_RADIUS);
}

export function inReach({ world, layout }: Scene, from: Point, to: Point, range: number): boolean {
  return distance(from, to) <= range && layout.grid.sees(from, to, world.closed);
}

export function stepTo(world: World, unit: Unit, to: Point, pace: number): void {
  unit.x = to.x;
  unit.y = to.y;
  unit.stepAt = world.tick + pace;
}

/** One step along a shortest way, once the last is over. `wary`: never from safe ground into a pool. */
export function stepToward(
  { world, layout }: Scene,
  unit: Unit,
  goal: Point,
  pace: number,
  wary = false,
): void {
  if (world.tick < unit.stepAt) return;
  const next = layout.grid.next(unit, goal, world.closed);
  if (!next) return;
  if (!wary || !poolAt(world, next)) stepTo(world, unit, next, pace);
  else {
    const round = layout.grid
      .neighbours(unit, world.closed)
      .find((tile) => !poolAt(world, tile) && distance(tile, next) === 1);
    if (round) stepTo(world, unit, round, pace);
  }
}
