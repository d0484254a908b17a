// A state as JSON. What JSON lacks becomes an object whose only key is a tag: {"$map": [[k, v]]}.
// Key order is kept, since a correct `load` may depend on it.
import { descend, type Ignore } from './ignore.js';
import {
  describeValue,
  enterParent,
  type Json,
  type JsonObject,
  setKey,
  under,
  ValueError,
} from './json.js';

const TYPED_ARRAYS = {
  $Int8Array: Int8Array,
  $Uint8Array: Uint8Array,
  $Uint8ClampedArray: Uint8ClampedArray,
  $Int16Array: Int16Array,
  $Uint16Array: Uint16Array,
  $Int32Array: Int32Array,
  $Uint32Array: Uint32Array,
  $Float32Array: Float32Array,
  $Float64Array: Float64Array,
  $BigInt64Array: BigInt64Array,
  $BigUint64Array: BigUint64Array,
};

type TypedArrayTag = keyof typeof TYPED_ARRAYS;
const OTHER_TAGS = ['$map', '$set', '$number', '$bigint', '$undefined', '$object'] as const;
export type Tag = TypedArrayTag | (typeof OTHER_TAGS)[number];
const TAGS = new Set<string>([...OTHER_TAGS, ...Object.keys(TYPED_ARRAYS)]);

export function tagOf(object: JsonObject): Tag | undefined {
  let tag: string | undefined;
  for (const key in object) {
    if (tag !== undefined || !TAGS.has(key)) return undefined;
    tag = key;
  }
  return tag as Tag | undefined;
}

/** How a Map's entry is written in a path: by its key, or by position if that is an object. */
export function entryName(key: unknown, index: number): string | number {
  return typeof key === 'object' && key !== null ? index : String(key);
}

/** The result shares nothing with `state`. Throws a ValueError for what cannot be stored. */
export function encode(state: unknown, ignore?: Ignore): Json {
  return encodeValue(state, ignore, []);
}

function encodeValue(value: unknown, ignore: Ignore | undefined, parents: object[]): Json {
  switch (typeof value) {
    case 'number':
      if (Object.is(value, -0)) return { $number: '-0' };
      return Number.isFinite(value) ? value : { $number: String(value) };
    case 'string':
    case 'boolean':
      return value;
    case 'bigint':
      return { $bigint: String(value) };
    case 'undefined':
      return { $undefined: true };
    case 'object': {
      if (value === null) return null;
      enterParent(parents, value);
      const encoded = encodeContainer(value, ignore, parents);
      parents.pop();
      return encoded;
    }
    default:
      throw new ValueError(describeValue(value));
  }
}

function encodeContainer(value: object, ignore: Ignore | undefined, parents: object[]): Json {
  if (Array.isArray(value)) return encodeItems(value, ignore, parents);
  if (Object.getPrototypeOf(value) === Object.prototype) return encodeKeys(value, ignore, parents);
  if (value instanceof Map) return { $map: encodeEntries(value, ignore, parents) };
  if (value instanceof Set) return { $set: encodeItems([...value], ignore, parents) };
  const kind = (value as { [Symbol.toStringTag]?: string })[Symbol.toStringTag];
  if (ArrayBuffer.isView(value) && `$${kind}` in TYPED_ARRAYS) {
    return { [`$${kind}`]: encodeItems(value as Uint8Array, ignore, parents) };
  }
  if ('toJSON' in value && typeof value.toJSON === 'function') {
    return encodeValue(value.toJSON(), ignore, parents);
  }
  // A Promise, WeakMap or ArrayBuffer has no keys, so it would pass for an empty object.
  if (kind !== undefined && Object.keys(value).length === 0) {
    throw new ValueError(describeValue(value));
  }
  return encodeKeys(value, ignore, parents);
}

function encodeItems(items: ArrayLike<unknown>, ignore: Ignore | undefined, parents: object[]) {
  const encoded: Json[] = new Array(items.length);
  let index = 0;
  try {
    for (; index < items.length; index++) {
      const inner = descend(ignore, index);
      // An ignored item leaves a zero, so that its neighbours keep their paths.
      encoded[index] = inner?.whole ? 0 : encodeValue(items[index], inner, parents);
    }
  } catch (error) {
    throw under(index, error);
  }
  return encoded;
}

function encodeEntries(map: Map<unknown, unknown>, ignore: Ignore | undefined, parents: object[]) {
  const encoded: Json[] = [];
  let index = 0;
  for (const [key, item] of map) {
    try {
      const inner = ignore && descend(ignore, entryName(key, index));
      if (!inner?.whole) {
        encoded.push([encodeValue(key, undefined, parents), encodeValue(item, inner, parents)]);
      }
    } catch (error) {
      throw under(entryName(key, index), error);
    }
    index++;
  }
  return encoded;
}

function encodeKeys(object: object, ignore: Ignore | undefined, parents: object[]): JsonObject {
  const encoded: JsonObject = {};
  let mayLookTagged = false;
  for (const key of Object.keys(object)) {
    const inner = descend(ignore, key);
    if (inner?.whole) continue;
    const item = (object as Record<string, unknown>)[key];
    if (item === undefined) continue;
    try {
      setKey(encoded, key, encodeValue(item, inner, parents));
    } catch (error) {
      throw under(key, error);
    }
    mayLookTagged = key[0] === '$';
  }
  return mayLookTagged && tagOf(encoded) ? { $object: encoded } : encoded;
}

export function decode(encoded: Json): unknown {
  if (typeof encoded !== 'object' || encoded === null) return encoded;
  if (Array.isArray(encoded)) return encoded.map(decode);
  const tag = tagOf(encoded);
  if (tag === undefined) return decodeKeys(encoded);
  const body = encoded[tag] as Json;
  switch (tag) {
    case '$object':
      return decodeKeys(body as JsonObject);
    case '$number':
      return Number(body);
    case '$bigint':
      return BigInt(body as string);
    case '$undefined':
      return undefined;
    case '$map':
      return new Map(decode(body) as [unknown, unknown][]);
    case '$set':
      return new Set(decode(body) as unknown[]);
    default:
      return new (TYPED_ARRAYS[tag] as new (items: unknown) => unknown)(decode(body));
  }
}

function decodeKeys(encoded: JsonObject): Record<string, unknown> {
  const object: Record<string, unknown> = {};
  for (const [key, item] of Object.entries(encoded)) setKey(object, key, decode(item));
  return object;
}
