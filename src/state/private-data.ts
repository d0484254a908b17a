// A game never chose to save its private fields, so they may hold anything: callbacks, handles, and
// links to the rest of the world. This turns them into plain data, and runs none of the game's code.

import { hash } from './hash.js';
import { descend, type Ignore } from './ignore.js';
import { describeValue, setKey } from './json.js';
import { type PrivateFields, readPrivateFields } from './private-fields.js';
import { typedArrayTagOf } from './typed-arrays.js';

type Key = string | number;
type Visit = (child: unknown, key: Key) => unknown;

/** An object is written out at one location. Every other private link to it names that path. */
interface ObjectLocation {
  parent: object | undefined;
  key: Key;
  path: string;
  ignore: Ignore | undefined;
}

/** A list or object of up to this many scalars is written wherever it is met, shared or not. */
const SMALL = 16;
/** What lies deeper, such as the tail of a linked list, is written as further pieces. */
const PIECE_DEPTH = 40;
const MAX_PATH_LENGTH = 200;

/** An instance serves one encoding of one state. */
export class PrivateData {
  private readonly state: unknown;
  private readonly ignore: Ignore | undefined;
  private places: Map<object, ObjectLocation> | undefined;
  /** These objects wait for a piece of their own while pieces are being written. */
  private deep: [object, Ignore | undefined][] | undefined;

  constructor(state: unknown, ignore: Ignore | undefined) {
    this.state = state;
    this.ignore = ignore;
  }

  /** The result is a tree that `encode` accepts. */
  of(instance: object, fields: PrivateFields, ignore: Ignore | undefined): PrivateFields {
    return mapKeys(fields, this.copier(instance, ignore, 0));
  }

  private copier(parent: object, ignore: Ignore | undefined, depth: number): Visit {
    return (child, key) => {
      const inner = descend(ignore, key);
      if (inner?.whole) return undefined;
      if (!isContainer(child)) return scalarOf(child);
      if (isSmall(child)) return this.copy(child, inner, depth);
      const place = this.placeOf(child, parent);
      if (!place) return `(${describeValue(child)})`;
      if (place.parent !== parent || place.key !== key)
        return `(same as ${place.path || 'the state'})`;
      return depth < PIECE_DEPTH ? this.copy(child, inner, depth) : this.inPieces(child, inner);
    };
  }

  private copy(object: object, ignore: Ignore | undefined, depth: number): unknown {
    const visit = this.copier(object, ignore, depth + 1);
    const contents = mapContents(object, visit);
    const fields = readPrivateFields(object);
    if (!fields) return contents;
    const isPlain = Object.getPrototypeOf(contents) === Object.prototype;
    return { ...(isPlain ? contents : { contents }), ...mapKeys(fields, visit) };
  }

  private inPieces(object: object, ignore: Ignore | undefined): unknown {
    if (this.deep) return `(piece ${this.deep.push([object, ignore]) - 1})`;
    const pieces: unknown[] = [];
    this.deep = [[object, ignore]];
    for (const [next, inner] of this.deep) pieces.push(this.copy(next, inner, 0));
    this.deep = undefined;
    return { pieces };
  }

  /** An object has no location if only ignored paths reach it. */
  private placeOf(object: object, parent: object): ObjectLocation | undefined {
    if (!this.places) {
      this.places = new Map();
      placeAll(this.places, this.state, '', this.ignore);
    }
    // A getter or a `toJSON` may hand out an instance that the state does not hold.
    if (!this.places.has(parent)) placeAll(this.places, parent, '?', undefined);
    return this.places.get(object);
  }
}

/** Each object gets its shortest path, and a public one if it has any. Key order plays no part. */
function placeAll(
  places: Map<object, ObjectLocation>,
  root: unknown,
  rootPath: string,
  rootIgnore: Ignore | undefined,
): void {
  if (!isContainer(root)) return;
  const queue = [root];
  places.set(root, { parent: undefined, key: '', path: rootPath, ignore: rootIgnore });
  const placer = (parent: object): Visit => {
    const { path, ignore } = places.get(parent) as ObjectLocation;
    const stem = path.length > MAX_PATH_LENGTH ? hash(path) : path;
    return (child, key) => {
      if (!isContainer(child) || places.has(child)) return;
      const inner = descend(ignore, key);
      if (inner?.whole) return;
      places.set(child, { parent, key, path: stem ? `${stem}.${key}` : `${key}`, ignore: inner });
      queue.push(child);
    };
  };
  for (const object of queue) mapContents(object, placer(object));
  const publicCount = queue.length;
  for (const [index, object] of queue.entries()) {
    if (index >= publicCount) mapContents(object, placer(object));
    const fields = readPrivateFields(object);
    if (fields) mapKeys(fields, placer(object));
  }
}

function isContainer(value: unknown): value is object {
  if (typeof value !== 'object' || value === null || value === globalThis) return false;
  return !(value instanceof Date || value instanceof Promise || isWeak(value));
}

function isWeak(value: object): boolean {
  return value instanceof WeakMap || value instanceof WeakSet || value instanceof WeakRef;
}

function scalarOf(value: unknown): unknown {
  if (value instanceof Date) return value.getTime();
  if (typeof value === 'symbol') return String(value);
  const hasNoData = typeof value === 'function' || (typeof value === 'object' && value !== null);
  return hasNoData ? `(${describeValue(value)})` : value;
}

function isSmall(object: object): boolean {
  const { length, size } = Array.isArray(object) || isCollection(object) ? (object as Sized) : {};
  if ((length ?? size ?? 0) > SMALL || bytesOf(object)) return false;
  let weight = 0;
  const weigh: Visit = (child) => {
    weight += isContainer(child) ? Infinity : 1;
  };
  mapContents(object, weigh);
  mapKeys(readPrivateFields(object) ?? {}, weigh);
  return weight <= SMALL;
}

type Sized = { length?: number; size?: number };

function isCollection(object: object): boolean {
  return object instanceof Map || object instanceof Set || typedArrayTagOf(object) !== undefined;
}

function bytesOf(object: object): Uint8Array | undefined {
  const isView = object instanceof DataView;
  const buffer = isView ? object.buffer : object;
  if (!(buffer instanceof ArrayBuffer)) return undefined;
  // A buffer that was handed over, as WebAssembly's is when it grows, takes no views.
  if (buffer.byteLength === 0) return new Uint8Array();
  return isView
    ? new Uint8Array(buffer, object.byteOffset, object.byteLength)
    : new Uint8Array(buffer);
}

/** Makes a copy that holds what `visit` makes of each public child. A Set becomes a list. */
function mapContents(object: object, visit: Visit): object {
  if (Array.isArray(object) || object instanceof Set) return Array.from(object, visit);
  if (object instanceof Map) return mapEntries(object, visit);
  if (typedArrayTagOf(object)) return object;
  return bytesOf(object) ?? mapKeys(object, visit);
}

function mapEntries(map: Map<unknown, unknown>, visit: Visit): Map<unknown, unknown> {
  return new Map(
    Array.from(map, ([key, item], index) => {
      // Two keys that have no data would otherwise become one.
      const hasIdentity = Object(key) === key || typeof key === 'symbol';
      const copied = hasIdentity ? [visit(key, `key ${index}`)] : key;
      return [copied, visit(item, hasIdentity ? index : String(key))];
    }),
  );
}

/** A getter is not called. */
function mapKeys(object: object, visit: Visit): Record<string, unknown> {
  const mapped: Record<string, unknown> = {};
  for (const key of Object.keys(object).sort()) {
    const item = visit(Object.getOwnPropertyDescriptor(object, key)?.value, key);
    if (item !== undefined) setKey(mapped, key, item);
  }
  return mapped;
}
