import { decode, entryName, tagOf } from './encode.js';
import { hash } from './hash.js';
import { isObject, type Json, type JsonObject } from './json.js';

/** Values are in the stored encoding. A side that lacks the path has no key. */
export interface Difference {
  path: string;
  expected?: Json;
  actual?: Json;
  /** `order`: the same Map keys in another order, which are then the two values. */
  kind: 'changed' | 'new_field' | 'added' | 'missing' | 'order';
}

export interface Diff {
  /** The first `MAX_DIFFERENCES`. */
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

/** What an encoded value contains, and what kind of container that is. */
function open(value: Json): [kind: string, contents: Json] {
  if (Array.isArray(value)) return ['array', value];
  if (!isObject(value)) return ['scalar', value];
  const tag = tagOf(value);
  return tag ? [tag, value[tag] as Json] : ['$object', value];
}

function compare(expected: Json, actual: Json, path: Path, report: Report): void {
  if (expected === actual) return;
  const [kind, left] = open(expected);
  const [actualKind, right] = open(actual);
  if (kind !== actualKind || typeof left !== 'object' || !left) {
    if (kind !== actualKind || left !== right) report(path, { expected, actual, kind: 'changed' });
  } else if (kind === '$object') compareKeys(left as JsonObject, right as JsonObject, path, report);
  else if (kind === '$map') compareEntries(left as Entry[], right as Entry[], path, report);
  else compareItems(left as Json[], right as Json[], path, report);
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
