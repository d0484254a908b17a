// Parsed JSON from outside is checked, without a copy, against what `copyJson` and `encode` write.
import { type Tag, tagOf } from './encode.js';
import {
  describeValue,
  isObject,
  type Json,
  type JsonObject,
  MAX_DEPTH,
  under,
  ValueError,
} from './json.js';
import { isPacked } from './typed-arrays.js';

/** Throws a ValueError for deep nesting, or a number such as 1e999. */
export function checkJson(value: Json): void {
  check(value, 0, false);
}

/** Also throws for a tagged value that `decode` would misread or fail on. */
export function checkEncoded(value: Json): void {
  check(value, 0, true);
}

function check(value: Json, depth: number, tagged: boolean): void {
  if (typeof value === 'number' && !Number.isFinite(value)) throw new ValueError(String(value));
  if (typeof value !== 'object' || value === null) return;
  const tag = tagged && !Array.isArray(value) ? tagOf(value) : undefined;
  if (tag === undefined) {
    checkChildren(value, depth, tagged);
    return;
  }
  const body = (value as JsonObject)[tag] as Json;
  if (!fitsTag(tag, body)) throw new ValueError(`a malformed ${tag} (${describeValue(body)})`);
  if (tag === '$set' || tag === '$object') checkChildren(body as Json[], depth, true);
  if (tag === '$map') checkChildren((body as Json[][]).flat(), depth, true);
}

function checkChildren(parent: Json[] | JsonObject, depth: number, tagged: boolean): void {
  if (depth >= MAX_DEPTH) throw new ValueError(`nesting over ${MAX_DEPTH} levels deep`);
  let key: string | number = 0;
  try {
    if (Array.isArray(parent)) {
      for (; key < parent.length; key++) check(parent[key] as Json, depth + 1, tagged);
    } else for (key in parent) check(parent[key] as Json, depth + 1, tagged);
  } catch (error) {
    throw under(key, error);
  }
}

function fitsTag(tag: Tag, body: Json): boolean {
  switch (tag) {
    case '$number':
      return body === 'NaN' || body === 'Infinity' || body === '-Infinity' || body === '-0';
    case '$bigint':
      return typeof body === 'string' && /^-?\d+$/.test(body);
    case '$undefined':
      return body === true;
    case '$object':
      return isObject(body);
    case '$set':
      return Array.isArray(body);
    case '$map':
      return Array.isArray(body) && body.every((pair) => Array.isArray(pair) && pair.length === 2);
    default:
      if (!Array.isArray(body)) return isPacked(tag, body);
      return body.every((item) => fitsTypedArray(tag, item));
  }
}

function fitsTypedArray(tag: Tag, item: Json): boolean {
  if (tag.startsWith('$Big')) return isTagged(item, '$bigint');
  if (tag.startsWith('$Float')) return Number.isFinite(item) || isTagged(item, '$number');
  return Number.isInteger(item);
}

function isTagged(item: Json, tag: Tag): boolean {
  return isObject(item) && tagOf(item) === tag && fitsTag(tag, item[tag] as Json);
}
