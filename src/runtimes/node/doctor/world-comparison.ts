// Compares a world with its loaded copy. A field that `save` leaves out is missing from both of
// their states, so only the worlds themselves show what a load lost.
import type { Difference } from '../../../state/diff.js';
import { encodeNumber, entryName } from '../../../state/encode.js';
import { describeValue, type Json } from '../../../state/json.js';
import { typedArrayTagOf } from '../../../state/typed-arrays.js';

import { fieldsOf, isContainer } from '../../../state/walk.js';

/** A loaded world differs in the fields of this pattern, such as `players.*.team`. */
export interface LostField {
  pattern: string;
  examples: Difference[];
}

/** Pairs an object of the original world with the one in its place in the loaded world. */
interface ObjectPair {
  original: object;
  loaded: object;
  parent?: ObjectPair;
  key?: string;
}

type LostValue = [parent: ObjectPair, key: string, original: unknown];

const MOST_PATTERNS = 256;
const EXAMPLES = 4;
const SHOWN_ITEMS = 8;

export class WorldComparison {
  /** The key is the original object. */
  private readonly pairs = new Map<unknown, ObjectPair>();
  private readonly lost = new Map<string, { examples: Difference[]; values: LostValue[] }>();
  /** A world may be replaced whole, so it is compared as a field of this pair. */
  private readonly root: ObjectPair;

  constructor(original: unknown, loaded: unknown) {
    this.root = { original: [original], loaded: [loaded] };
    this.pairs.set(this.root.original, this.root);
    // A Map's iterator also visits what is added meanwhile, so the walk is breadth first.
    for (const pair of this.pairs.values()) {
      const [ours, theirs] = [fieldsOf(pair.original), fieldsOf(pair.loaded)];
      for (const key of new Set([...ours.keys(), ...theirs.keys()]))
        this.compare(pair, key, ours.get(key), theirs.get(key));
    }
  }

  get fields(): LostField[] {
    return Array.from(this.lost, ([pattern, { examples }]) => ({ pattern, examples }));
  }

  /** Gives the loaded world, with the original's values in these fields. The original is used up. */
  restore(patterns: string[]): unknown {
    for (const pattern of patterns) {
      for (const [pair, key, value] of this.lost.get(pattern)?.values ?? [])
        assign(pair, key, this.adopt(value));
    }
    return (this.root.loaded as unknown[])[0];
  }

  private compare(parent: ObjectPair, key: string, original: unknown, loaded: unknown): void {
    if (Object.is(original, loaded)) return;
    if (typeof original === 'function' && typeof loaded === 'function') return;
    const met = this.pairs.get(original);
    if (met && met.loaded === loaded) return;
    if (met && isContainer(loaded)) {
      const shared = `(same as ${pathOf(met.parent as ObjectPair, met.key).join('.') || 'the world'})`;
      this.note([parent, key, original], shared, '(another object)');
    } else if (isContainer(original) && isContainer(loaded) && haveOneShape(original, loaded))
      this.pairs.set(original, { original, loaded, parent, key });
    else this.note([parent, key, original], summarize(original), summarize(loaded));
  }

  private note(lostValue: LostValue, expected?: Json, actual?: Json): void {
    const [parent, key] = lostValue;
    const path = pathOf(parent, key).join('.');
    const pattern = path.replace(/\d+/g, '*');
    if (!this.lost.has(pattern) && this.lost.size < MOST_PATTERNS)
      this.lost.set(pattern, { examples: [], values: [] });
    const field = this.lost.get(pattern);
    field?.values.push(lostValue);
    const kind = actual === undefined ? 'missing' : expected === undefined ? 'added' : 'changed';
    if (field && field.examples.length < EXAMPLES)
      field.examples.push({ path, expected, actual, kind });
  }

  /** Makes a value of the original world link to the loaded world's objects. */
  private adopt(value: unknown): unknown {
    const counterpart = (it: unknown) => this.pairs.get(it)?.loaded;
    if (counterpart(value) || !isContainer(value)) return counterpart(value) ?? value;
    const unpaired = new Set([value]);
    for (const object of unpaired) {
      for (const [key, child] of fieldsOf(object)) {
        if (counterpart(child)) setField(object, key, counterpart(child));
        else if (isContainer(child)) unpaired.add(child);
      }
    }
    return value;
  }
}

function pathOf(parent: ObjectPair, key: string | undefined): string[] {
  const path = [];
  for (let at = { parent, key } as Partial<ObjectPair>; at.parent?.parent; at = at.parent)
    path.unshift(String(at.key));
  return path;
}

/** Whether the two can be compared field by field. Otherwise they differ as a whole. */
function haveOneShape(a: object, b: object): boolean {
  if (Object.getPrototypeOf(a) !== Object.getPrototypeOf(b)) return false;
  if (a instanceof Date) return Object.is(+a, +b);
  if (Array.isArray(a)) return a.length === (b as unknown[]).length;
  if (!(a instanceof Map || a instanceof Set || typedArrayTagOf(a))) return true;
  const [ours, theirs] = [listOf(a), listOf(b)];
  if (ours.length !== theirs.length) return false;
  for (let at = 0; at < ours.length; at++) {
    const areObjects = isContainer(ours[at]) && isContainer(theirs[at]);
    if (!areObjects && !Object.is(ours[at], theirs[at])) return false;
  }
  return true;
}

function listOf(object: object): ArrayLike<unknown> {
  const isKeyed = object instanceof Map || object instanceof Set;
  return isKeyed ? [...object.keys()] : (object as ArrayLike<unknown>);
}

/** A frozen object is replaced by a copy, in its parent too. */
function assign(pair: ObjectPair, key: string, value: unknown): void {
  if (Object.isFrozen(pair.loaded) && !(pair.loaded instanceof Map) && pair.parent) {
    const { loaded } = pair;
    const empty = Array.isArray(loaded) ? [] : Object.create(Object.getPrototypeOf(loaded));
    pair.loaded = Object.assign(empty, loaded);
    assign(pair.parent, pair.key as string, pair.loaded);
  }
  setField(pair.loaded, key, value);
}

function setField(object: object, key: string, value: unknown): void {
  if (object instanceof Map) {
    let at = 0;
    for (const its of object.keys())
      if (String(entryName(its, at++)) === key) object.set(its, value);
  } else if (object instanceof Set) {
    const items = [...object].map((item, at) => (String(at) === key ? value : item));
    object.clear();
    for (const item of items) object.add(item);
  } else if (Object.hasOwn(object, key) || !key.startsWith('#')) Reflect.set(object, key, value);
}

function summarize(value: unknown, isItem = false): Json | undefined {
  if (value === undefined) return undefined;
  if (typeof value === 'number' || typeof value === 'bigint') return encodeNumber(value);
  if (value === null || typeof value === 'string' || typeof value === 'boolean') return value;
  const isList =
    Array.isArray(value) ||
    value instanceof Map ||
    value instanceof Set ||
    (isContainer(value) && typedArrayTagOf(value));
  if (!isList || isItem) return `(${describeValue(value)})`;
  const items = listOf(value as object);
  const shown = Array.from(
    { length: Math.min(items.length, SHOWN_ITEMS) },
    (_, at) => summarize(items[at], true) ?? null,
  );
  return items.length > SHOWN_ITEMS ? [...shown, `(${items.length} in all)`] : shown;
}
