// A look reads the state where it lies, which is quicker than encoding it.
import { decodeWithPrivate, entryName } from '../../state/encode.js';
import { descend, type Ignore } from '../../state/ignore.js';
import { MAX_DEPTH } from '../../state/json.js';
import { readPrivateFields } from '../../state/private-fields.js';
import { type TypedArray, typedArrayTagOf } from '../../state/typed-arrays.js';
import type { ObservedRun } from '../observer.js';

/** A smaller object is taken for a record, and not for a collection. */
const MIN_DICTIONARY_KEYS = 16;
/** Encoding makes a walk about this many times as costly. */
const ENCODING_COST = 10;

export interface Place {
  path: string;
  /** The path with `*` for each index and id. */
  pattern: string;
}

/** Gives the fields by which a symptom names its place. */
export function pathsOf({ path, pattern }: Place): { path: string; pathPattern?: string } {
  return path === pattern ? { path } : { path, pathPattern: pattern };
}

const mayHoldNan = (value: unknown) => typeof value === 'object' || Number.isNaN(value);

class MetPrivateFields extends Error {}

/** Visits what a state's hash covers, under the paths that a diff gives. An instance walks once. */
export abstract class StateWalk {
  /** About how many values the walk has cost. */
  cost = 0;
  /** A subclass sets this to end the walk early. */
  protected done = false;
  /** If this is set, `onScalar` gets only NaNs, which spares most calls. */
  protected onlyNans = false;
  private readonly keys: (string | number)[] = [];
  private readonly isMapKey: boolean[] = [];
  private isDecoded = false;

  /** Walks the state at the run's tick. It throws if `save` fails, or gives a cycle. */
  static over<Walk extends StateWalk>(run: ObservedRun, create: () => Walk): Walk {
    try {
      const walk = create();
      walk.visit(run.read.state('save'), run.ignore, 0);
      return walk;
    } catch (error) {
      if (!(error instanceof MetPrivateFields)) throw error;
    }
    // Private fields may link to anything, and only their encoding makes a tree of them.
    const walk = create();
    walk.isDecoded = true;
    walk.visit(decodeWithPrivate(run.state()), undefined, 0);
    walk.cost *= ENCODING_COST;
    return walk;
  }

  /** Each method gets the depth of its value, for `pathAt` and `placeAt`. */
  protected abstract onScalar(value: unknown, depth: number): void;
  protected abstract onCollection(size: number, depth: number): void;
  protected abstract onTypedArray(
    items: TypedArray,
    ignore: Ignore | undefined,
    depth: number,
  ): void;

  protected pathAt(depth: number): string {
    return this.keys.slice(0, depth).join('.');
  }

  protected keyAt(depth: number): string | number | undefined {
    return this.keys[depth - 1];
  }

  protected placeAt(depth: number): Place {
    const steps = this.keys.slice(0, depth).map((key, at) => {
      const isId = this.isMapKey[at] || typeof key === 'number' || /\d/.test(key);
      return isId ? String(key).replace(/[^.]+/g, '*') : key;
    });
    return { path: this.pathAt(depth), pattern: steps.join('.') };
  }

  protected visitChild(
    key: string | number,
    value: unknown,
    ignore: Ignore | undefined,
    depth: number,
    isMapKey = false,
  ): void {
    const inner = ignore && descend(ignore, key);
    if (inner?.whole) return;
    this.keys[depth] = key;
    this.isMapKey[depth] = isMapKey;
    if (typeof value === 'object' && value !== null) this.visit(value, inner, depth + 1);
    else this.onScalar(value, depth + 1);
  }

  protected visitItems(items: ArrayLike<unknown>, ignore: Ignore | undefined, depth: number): void {
    const { onlyNans } = this;
    this.cost += items.length;
    for (let index = 0; index < items.length && !this.done; index++) {
      const item = items[index];
      if (!onlyNans || mayHoldNan(item)) this.visitChild(index, item, ignore, depth);
    }
  }

  private visit(value: unknown, ignore: Ignore | undefined, depth: number): void {
    if (depth > MAX_DEPTH) throw new RangeError('The state has a cycle.');
    if (typeof value !== 'object' || value === null) {
      this.onScalar(value, depth);
      return;
    }
    const prototype = Object.getPrototypeOf(value);
    if (prototype === Object.prototype) this.visitKeys(value, ignore, depth);
    else if (prototype === Array.prototype) this.visitCollection(value, ignore, depth);
    else this.visitInstance(value, ignore, depth);
  }

  private visitInstance(value: object, ignore: Ignore | undefined, depth: number): void {
    const isCollection = this.visitCollection(value, ignore, depth);
    if (!isCollection && 'toJSON' in value && typeof value.toJSON === 'function') {
      this.visit(value.toJSON(), ignore, depth);
      return;
    }
    const fields = readPrivateFields(value);
    if (fields && !this.isDecoded) throw new MetPrivateFields();
    if (!isCollection) this.visitKeys(value, ignore, depth);
    if (fields) this.visitKeys(fields, ignore, depth);
  }

  private visitCollection(value: object, ignore: Ignore | undefined, depth: number): boolean {
    if (Array.isArray(value) || value instanceof Set) {
      const items = Array.isArray(value) ? value : [...value];
      this.onCollection(items.length, depth);
      this.visitItems(items, ignore, depth);
    } else if (value instanceof Map) {
      this.onCollection(value.size, depth);
      this.cost += value.size;
      let index = 0;
      for (const [key, item] of value) {
        if (this.done) break;
        this.visitChild(entryName(key, index++), item, ignore, depth, true);
      }
    } else if (typedArrayTagOf(value)) {
      this.onCollection((value as TypedArray).length, depth);
      this.onTypedArray(value as TypedArray, ignore, depth);
    } else return false;
    return true;
  }

  private visitKeys(object: object, ignore: Ignore | undefined, depth: number): void {
    const { onlyNans } = this;
    let size = 0;
    for (const key in object) {
      if (this.done) return;
      // biome-ignore lint/suspicious/noPrototypeBuiltins: the engine makes only this form free in a for-in loop.
      if (!Object.prototype.hasOwnProperty.call(object, key)) continue;
      size++;
      if (ignore && descend(ignore, key)?.whole) continue;
      const value = (object as Record<string, unknown>)[key];
      if (!onlyNans || mayHoldNan(value)) this.visitChild(key, value, ignore, depth);
    }
    this.cost += size;
    if (size >= MIN_DICTIONARY_KEYS) this.onCollection(size, depth);
  }
}
