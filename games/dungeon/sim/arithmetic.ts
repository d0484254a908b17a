// Every quantity in the world is a whole number, so that a run is the same on any Node version.

export const TICKS_PER_SECOND = 5;

export const seconds = (amount: number) => amount * TICKS_PER_SECOND;

export const divide = (amount: number, by: number) => Math.trunc(amount / by);

export const percentOf = (amount: number, percent: number) => divide(amount * percent, 100);

export const clamp = (value: number, min: number, max: number) =>
  Math.max(min, Math.min(max, value));

export interface Point {
  x: number;
  y: number;
}

/** In steps, where a diagonal counts as one. */
export function distance(a: Point, b: Point): number {
  return Math.max(Math.abs(a.x - b.x), Math.abs(a.y - b.y));
}
