// A state has many objects of few shapes. To hash one, it is quicker to list its fields than to
// build its encoded copy, and to sort each shape's keys only once.
import type { Json } from './json.js';

/** An object with more keys is likely a dictionary, whose keys will not come again. */
const MAX_KEYS = 256;
const MAX_FIRST_KEYS = 512;
const SHAPES_PER_FIRST_KEY = 8;

/** The hash takes this for the object that has these keys and values. It is never a tag's object. */
export class Fields {
  readonly keys: string[];
  readonly values: Json[];

  constructor(keys: string[], values: Json[]) {
    this.keys = keys;
    this.values = values;
  }
}

const shapesByFirstKey = new Map<string | undefined, { keys: string[]; order: number[] }[]>();

/** Gives the keys' indexes in the order that `sort` would put the keys. */
export function sortedOrder(keys: string[]): number[] {
  const shapes = shapesByFirstKey.get(keys[0]) ?? [];
  for (const shape of shapes) if (areEqual(shape.keys, keys)) return shape.order;
  const order = keys.map((_, index) => index);
  order.sort((a, b) => ((keys[a] as string) < (keys[b] as string) ? -1 : 1));
  if (keys.length > MAX_KEYS) return order;
  if (shapesByFirstKey.size >= MAX_FIRST_KEYS) shapesByFirstKey.clear();
  shapesByFirstKey.set(keys[0], [{ keys, order }, ...shapes.slice(0, SHAPES_PER_FIRST_KEY - 1)]);
  return order;
}

function areEqual(a: string[], b: string[]): boolean {
  if (a.length !== b.length) return false;
  for (let index = 0; index < a.length; index++) if (a[index] !== b[index]) return false;
  return true;
}
