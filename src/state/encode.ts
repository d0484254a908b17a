// A state is encoded as JSON. What JSON lacks becomes an object whose only key is a tag: {"$map": [[k, v]]}.
// Key order is kept, since a correct `load` may depend on it.
import { Fields } from './fields.js';
import { descend, type Ignore } from './ignore.js';
import {
  describeValue,
  enterParent,
  isObject,
  type Json,
  type JsonObject,
  setKey,
  under,
  ValueError,
} from './json.js';
import { PrivateData } from './private-data.js';
import { addPrivateReader, type PrivateFields, readPrivateFields } from './private-fields.js';
import {
  type Packed,
  pack,
  TYPED_ARRAYS,
  type TypedArray,
  type TypedArrayTag,
  typedArrayTagOf,
  unpack,
} from './typed-arrays.js';

const OTHER_TAGS = ['$map', '$set', '$number', '$bigint', '$undefined', '$object'] as const;
export type Tag = TypedArrayTag | (typeof OTHER_TAGS)[number];
const TAGS = new Set<string>([...OTHER_TAGS, ...Object.keys(TYPED_ARRAYS)]);

/** A state's typed arrays are written as lists until they have this many items in all. */
const LISTED_ITEMS = 1 << 16;
/** A shorter typed array is always a list. It may be a scratch vector that a `toJSON` fills again. */
const MIN_PACKED_ITEMS = 64;

export function tagOf(object: JsonObject): Tag | undefined {
  let tag: string | undefined;
  for (const key in object) {
    if (tag !== undefined || !TAGS.has(key)) return undefined;
    tag = key;
  }
  return tag as Tag | undefined;
}

/** A path names a Map's entry by its key, or by its position if the key is an object. */
export function entryName(key: unknown, index: number): string | number {
  return typeof key === 'object' && key !== null ? index : String(key);
}

/**
 * An instance's private fields lie beside its keys, as `"$private": {"#hp": 3}`. Where it is not
 * written as plain keys, as a subclass of Map is not, the rest of it lies under `$value`.
 */
export function splitPrivate(encoded: Json): [rest: Json, fields?: JsonObject] {
  if (!isObject(encoded) || !isObject(encoded.$private)) return [encoded];
  const { $private: fields, ...rest } = encoded as { $private: JsonObject } & JsonObject;
  const names = Object.keys(fields);
  if (names.length === 0 || !names.every((name) => name.startsWith('#'))) return [encoded];
  return [Object.hasOwn(rest, '$value') ? (rest.$value as Json) : rest, fields];
}

function joinPrivate(rest: Json, fields: JsonObject): Json {
  const isPlain = isObject(rest) && !tagOf(rest) && !('$value' in rest || '$private' in rest);
  return isPlain ? { ...rest, $private: fields } : { $value: rest, $private: fields };
}

export interface EncodeOptions {
  /** Leave out the `#private` fields. */
  publicOnly?: boolean;
  /** Leave large typed arrays where they lie, and give objects as `Fields`. The result is then fit only to be hashed at once. */
  borrow?: boolean;
  /** The encoding sets `nan` here if it meets a NaN, which spares a walk of its own. */
  met?: { nan: boolean };
}

interface Encoding {
  parents: object[];
  privateData: PrivateData | undefined;
  borrow: boolean;
  met: EncodeOptions['met'];
  listedItems: number;
}

/** The result shares nothing with `state`. Throws a ValueError for what cannot be stored. */
export function encode(state: unknown, ignore?: Ignore, options: EncodeOptions = {}): Json {
  const { publicOnly = false, borrow = false, met } = options;
  const privateData = publicOnly ? undefined : new PrivateData(state, ignore);
  return encodeValue(state, ignore, { parents: [], privateData, borrow, met, listedItems: 0 });
}

export function encodeNumber(value: number | bigint): Json {
  if (typeof value === 'bigint') return { $bigint: String(value) };
  if (Object.is(value, -0)) return { $number: '-0' };
  return Number.isFinite(value) ? value : { $number: String(value) };
}

function encodeValue(value: unknown, ignore: Ignore | undefined, walk: Encoding): Json {
  switch (typeof value) {
    case 'number':
      if (Number.isNaN(value) && walk.met) walk.met.nan = true;
      return encodeNumber(value);
    case 'bigint':
      return encodeNumber(value);
    case 'string':
    case 'boolean':
      return value;
    case 'undefined':
      return { $undefined: true };
    case 'object': {
      if (value === null) return null;
      enterParent(walk.parents, value);
      const encoded = encodeContainer(value, ignore, walk);
      walk.parents.pop();
      return encoded;
    }
    default:
      throw new ValueError(describeValue(value));
  }
}

function encodeContainer(value: object, ignore: Ignore | undefined, walk: Encoding): Json {
  const prototype = Object.getPrototypeOf(value);
  if (prototype === Array.prototype && Array.isArray(value))
    return encodeItems(value, ignore, walk);
  if (prototype === Object.prototype && !Array.isArray(value))
    return encodeObject(value, ignore, walk);
  const collection = encodeCollection(value, ignore, walk);
  if (!collection && 'toJSON' in value && typeof value.toJSON === 'function') {
    return encodeValue(value.toJSON(), ignore, walk);
  }
  const fields = readPrivateFields(value);
  const kind = (value as { [Symbol.toStringTag]?: string })[Symbol.toStringTag];
  // A Promise, WeakMap or ArrayBuffer has no keys, so it would pass for an empty object.
  if (!collection && !fields && kind !== undefined && Object.keys(value).length === 0) {
    throw new ValueError(describeValue(value));
  }
  const { privateData } = walk;
  if (!fields || !privateData) return collection ?? encodeObject(value, ignore, walk);
  const rest = collection ?? toObject(encodeFields(value, ignore, walk));
  // The data holds the private fields of all that lies in it.
  walk.privateData = undefined;
  const encoded = toObject(encodeFields(privateData.of(value, fields, ignore), ignore, walk));
  walk.privateData = privateData;
  return Object.keys(encoded).length > 0 ? joinPrivate(rest, encoded) : rest;
}

function encodeCollection(
  value: object,
  ignore: Ignore | undefined,
  walk: Encoding,
): Json | undefined {
  if (Array.isArray(value)) return encodeItems(value, ignore, walk);
  if (value instanceof Map) return { $map: encodeEntries(value, ignore, walk) };
  if (value instanceof Set) return { $set: encodeItems([...value], ignore, walk) };
  const tag = typedArrayTagOf(value);
  return tag && { [tag]: encodeTypedArray(tag, value as TypedArray, ignore, walk) };
}

function encodeTypedArray(tag: Tag, items: TypedArray, ignore: Ignore | undefined, walk: Encoding) {
  const { length } = items;
  const isSmall = !walk.borrow && walk.listedItems + length <= LISTED_ITEMS;
  const dropsItems = ignore && [ignore.any, ...itemPaths(ignore)].some((inner) => inner?.whole);
  // The zero that an ignored item leaves is no BigInt.
  if (length < MIN_PACKED_ITEMS || isSmall || (dropsItems && tag.startsWith('$Big'))) {
    walk.listedItems += length;
    return encodeItems(items, ignore, walk);
  }
  const kept = dropsItems ? zeroIgnored(tag as '$Int8Array', items as Int8Array, ignore) : items;
  if (walk.met && tag.startsWith('$Float'))
    walk.met.nan ||= (kept as Float32Array).includes(Number.NaN);
  return walk.borrow ? (kept as unknown as Json) : pack(kept);
}

function itemPaths({ named }: Ignore): Ignore[] {
  return [...named].flatMap(([name, inner]) => (isIndex(name) ? inner : []));
}

function isIndex(name: string): boolean {
  return /^(0|[1-9]\d*)$/.test(name);
}

function zeroIgnored(tag: '$Int8Array', items: Int8Array, { any, named }: Ignore): Int8Array {
  const copy = new TYPED_ARRAYS[tag](items);
  if (any?.whole) return copy.fill(0);
  for (const [name, { whole }] of named) if (whole && isIndex(name)) copy[Number(name)] = 0;
  return copy;
}

function encodeItems(items: ArrayLike<unknown>, ignore: Ignore | undefined, walk: Encoding) {
  const encoded: Json[] = new Array(items.length);
  let index = 0;
  try {
    for (; index < items.length; index++) {
      const inner = descend(ignore, index);
      // An ignored item leaves a zero, so that its neighbours keep their paths.
      encoded[index] = inner?.whole ? 0 : encodeValue(items[index], inner, walk);
    }
  } catch (error) {
    throw under(index, error);
  }
  return encoded;
}

function encodeEntries(map: Map<unknown, unknown>, ignore: Ignore | undefined, walk: Encoding) {
  const encoded: Json[] = [];
  let index = 0;
  for (const [key, item] of map) {
    try {
      const inner = ignore && descend(ignore, entryName(key, index));
      if (!inner?.whole) {
        encoded.push([encodeValue(key, undefined, walk), encodeValue(item, inner, walk)]);
      }
    } catch (error) {
      throw under(entryName(key, index), error);
    }
    index++;
  }
  return encoded;
}

function encodeObject(object: object, ignore: Ignore | undefined, walk: Encoding): Json {
  const fields = encodeFields(object, ignore, walk);
  return walk.borrow && !looksTagged(fields) ? (fields as unknown as Json) : toObject(fields);
}

function encodeFields(object: object, ignore: Ignore | undefined, walk: Encoding): Fields {
  const keys: string[] = [];
  const values: Json[] = [];
  for (const key in object) {
    // biome-ignore lint/suspicious/noPrototypeBuiltins: the engine makes only this form free in a for-in loop.
    if (!Object.prototype.hasOwnProperty.call(object, key)) continue;
    const inner = descend(ignore, key);
    if (inner?.whole) continue;
    const item = (object as Record<string, unknown>)[key];
    if (item === undefined) continue;
    try {
      values.push(encodeValue(item, inner, walk));
    } catch (error) {
      throw under(key, error);
    }
    keys.push(key);
  }
  return new Fields(keys, values);
}

const looksTagged = ({ keys }: Fields) => keys.length === 1 && TAGS.has(keys[0] as string);

function toObject(fields: Fields): JsonObject {
  const { keys, values } = fields;
  const object: JsonObject = {};
  for (let index = 0; index < keys.length; index++)
    setKey(object, keys[index] as string, values[index] as Json);
  return looksTagged(fields) ? { $object: object } : object;
}

/** Decodes a state for `load`, without its private fields, which only their class could set. */
export function decode(encoded: Json): unknown {
  return decodeValue(encoded, false);
}

/** Encoding the result gives its private fields again. */
export function decodeWithPrivate(encoded: Json): unknown {
  return decodeValue(encoded, true);
}

function decodeValue(encoded: Json, withPrivate: boolean): unknown {
  if (typeof encoded !== 'object' || encoded === null) return encoded;
  if (Array.isArray(encoded)) return encoded.map((item) => decodeValue(item, withPrivate));
  const [rest, fields] = splitPrivate(encoded);
  if (fields) {
    const value = decodeValue(rest, withPrivate);
    return withPrivate ? attachPrivate(Object(value), decodeKeys(fields, true)) : value;
  }
  const tag = tagOf(encoded);
  if (tag === undefined) return decodeKeys(encoded, withPrivate);
  const body = encoded[tag] as Json;
  switch (tag) {
    case '$object':
      return decodeKeys(body as JsonObject, withPrivate);
    case '$number':
      return Number(body);
    case '$bigint':
      return BigInt(body as string);
    case '$undefined':
      return undefined;
    case '$map':
      return new Map(decodeValue(body, withPrivate) as [unknown, unknown][]);
    case '$set':
      return new Set(decodeValue(body, withPrivate) as unknown[]);
    default:
      if (!Array.isArray(body)) return unpack(tag, body as Packed);
      return new (TYPED_ARRAYS[tag] as new (items: unknown) => unknown)(decode(body));
  }
}

function decodeKeys(encoded: JsonObject, withPrivate: boolean): Record<string, unknown> {
  const object: Record<string, unknown> = {};
  for (const [key, item] of Object.entries(encoded))
    setKey(object, key, decodeValue(item, withPrivate));
  return object;
}

function attachPrivate(value: object, fields: PrivateFields): object {
  const prototype = Object.create(Object.getPrototypeOf(value));
  addPrivateReader(prototype, () => fields);
  return Object.setPrototypeOf(value, prototype);
}

export function hasPrivate(encoded: Json): boolean {
  if (typeof encoded !== 'object' || encoded === null) return false;
  if (Array.isArray(encoded)) return encoded.some(hasPrivate);
  return splitPrivate(encoded)[1] !== undefined || Object.values(encoded).some(hasPrivate);
}
