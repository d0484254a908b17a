import {
  decode,
  encode,
  encodeNumber,
  entryName,
  hasPrivate,
  splitPrivate,
  tagOf,
} from './encode.js';
import { hash } from './hash.js';
import { isObject, type Json, type JsonObject } from './json.js';
import type { Packed, TypedArray } from './typed-arrays.js';

/** Values are in the stored encoding. A side that lacks the path has no key. */
export interface Difference {
  path: string;
  expected?: Json;
  actual?: Json;
  /** `order` means the same Map keys in another order. The two values are then those keys. */
  kind: 'changed' | 'new_field' | 'added' | 'missing' | 'order';
}

export interface Diff {
  /** Only the first `MAX_DIFFERENCES` are listed. */
  differences: Difference[];
  count: number;
  /** There are differences, and each is an object key that only `actual` has. */
  onlyNewFields: boolean;
}

const MAX_DIFFERENCES = 50;

type Path = (string | number)[];
type Report = (path: Path, difference: Omit<Difference, 'path'>) => void;

/** Compares two encoded states. */
export function diff(expected: Json, actual: Json, allowNewFields = false): Diff {
  const differences: Difference[] = [];
  let count = 0;
  let newFields = 0;
  compare(expected, actual, [], (path, difference) => {
    if (difference.kind === 'new_field') {
      if (allowNewFields) return;
      newFields++;
    }
    if (count++ < MAX_DIFFERENCES) differences.push({ path: path.join('.'), ...difference });
  });
  return { differences, count, onlyNewFields: count > 0 && count === newFields };
}

/** Reports every difference, with no limit. A value that is absent is `undefined`. */
export function eachDifference(
  expected: Json | undefined,
  actual: Json | undefined,
  report: Report,
): void {
  compareChild('', expected, actual, [], (path, difference) => report(path.slice(1), difference));
}

/**
 * A shipped game, and a build that Runback 0.1 made, cannot read private fields. Where only one of
 * two states has any, this gives both without them.
 */
export function withoutOneSidedPrivate(a: Json, b: Json): [Json, Json] | undefined {
  return hasPrivate(a) === hasPrivate(b) ? undefined : [encode(decode(a)), encode(decode(b))];
}

function kindAndContents(value: Json): [kind: string, contents: Json] {
  if (Array.isArray(value)) return ['array', value];
  if (!isObject(value)) return ['scalar', value];
  const tag = tagOf(value);
  return tag ? [tag, value[tag] as Json] : ['$object', value];
}

function compare(expected: Json, actual: Json, path: Path, report: Report): void {
  if (expected === actual) return;
  const [expectedRest, expectedFields] = splitPrivate(expected);
  const [actualRest, actualFields] = splitPrivate(actual);
  const isSameKind = compareContents(expectedRest, actualRest, path, report);
  if (isSameKind && (expectedFields || actualFields))
    compareKeys(expectedFields ?? {}, actualFields ?? {}, path, report);
}

/** Says whether the two are containers of one kind. */
function compareContents(expected: Json, actual: Json, path: Path, report: Report): boolean {
  const [kind, left] = kindAndContents(expected);
  const [actualKind, right] = kindAndContents(actual);
  if (kind !== actualKind || typeof left !== 'object' || !left) {
    if (kind !== actualKind || left !== right) report(path, { expected, actual, kind: 'changed' });
    return false;
  }
  if (kind === '$object') compareKeys(left as JsonObject, right as JsonObject, path, report);
  else if (kind === '$map') compareEntries(left as Entry[], right as Entry[], path, report);
  else if (Array.isArray(left) && Array.isArray(right)) compareItems(left, right, path, report);
  else if ((left as Packed).$base64 !== (right as Packed).$base64)
    compareTypedArrays(decode(expected) as TypedArray, decode(actual) as TypedArray, path, report);
  return true;
}

function compareTypedArrays(expected: TypedArray, actual: TypedArray, path: Path, report: Report) {
  const encodeItem = (item: number | bigint | undefined) =>
    item === undefined ? item : encodeNumber(item);
  for (let index = 0; index < Math.max(expected.length, actual.length); index++) {
    const left = expected[index];
    const right = actual[index];
    if (!Object.is(left, right))
      compareChild(index, encodeItem(left), encodeItem(right), path, report);
  }
}

function compareChild(
  key: string | number,
  expected: Json | undefined,
  actual: Json | undefined,
  path: Path,
  report: Report,
  whenAdded: Difference['kind'] = 'added',
): void {
  if (expected === actual) return;
  path.push(key);
  if (expected === undefined) report(path, { actual, kind: whenAdded });
  else if (actual === undefined) report(path, { expected, kind: 'missing' });
  else compare(expected, actual, path, report);
  path.pop();
}

function compareKeys(expected: JsonObject, actual: JsonObject, path: Path, report: Report): void {
  const own = (object: JsonObject, key: string) =>
    Object.hasOwn(object, key) ? object[key] : undefined;
  for (const key of new Set([...Object.keys(expected), ...Object.keys(actual)])) {
    compareChild(key, own(expected, key), own(actual, key), path, report, 'new_field');
  }
}

function compareItems(expected: Json[], actual: Json[], path: Path, report: Report): void {
  for (let index = 0; index < Math.max(expected.length, actual.length); index++) {
    compareChild(index, expected[index], actual[index], path, report);
  }
}

type Entry = [key: Json, value: Json];

function compareEntries(expected: Entry[], actual: Entry[], path: Path, report: Report): void {
  const left = byKey(expected);
  const right = byKey(actual);
  for (const [id, { name }] of new Map([...right, ...left])) {
    compareChild(name, left.get(id)?.value, right.get(id)?.value, path, report);
  }
  const leftOrder = [...left].filter(([id]) => right.has(id));
  const rightOrder = [...right].filter(([id]) => left.has(id));
  if (leftOrder.some(([id], index) => id !== rightOrder[index]?.[0])) {
    const keys = (order: typeof leftOrder) => order.map(([, entry]) => entry.key);
    report(path, { expected: keys(leftOrder), actual: keys(rightOrder), kind: 'order' });
  }
}

function byKey(entries: Entry[]) {
  const found = new Map<string, { key: Json; name: string | number; value: Json }>();
  for (const [index, [key, value]] of entries.entries()) {
    let id = hash(key);
    // Distinct objects may be equal as keys.
    while (found.has(id)) id += '+';
    found.set(id, { key, name: entryName(decode(key), index), value });
  }
  return found;
}
