// Sets a replayed state beside a captured one.
import { type Diff, diff, withoutOneSidedPrivate } from '../state/diff.js';
import { decodeWithPrivate, encode, entryName, tagOf } from '../state/encode.js';
import { compileIgnore } from '../state/ignore.js';
import { isObject, type Json } from '../state/json.js';
import type { Capture } from './read-snapshot.js';

/** What the capture held at one of the game's `ignore` paths. */
export interface Ignored {
  path: string;
  count: number;
  /** `items`: the path names lists, and their items are counted. */
  unit: 'items' | 'values';
}

export interface StateComparison extends Diff {
  /** Keys that only the replayed state has were looked past. */
  newFields: number;
  /** Only one of the two has `#private` fields, so they were not compared. */
  withoutPrivate: boolean;
  ignored: Ignored[];
}

export function compareStates(
  { state, writer }: Pick<Capture, 'state' | 'writer'>,
  replayed: Json,
  paths: string[],
  allowNewFields = false,
): StateComparison {
  const ignore = compileIgnore(paths);
  const trimmed = withoutOneSidedPrivate(state, replayed);
  const [captured, saved] = (trimmed ?? [state, replayed]).map(decodeWithPrivate);
  // A `readSnapshot` hook may have brought back what JSON lost, and then that is compared too.
  const wasStringified = writer === 'game' && isPlain(state);
  const expected = encode(captured, ignore);
  const actual = encode(wasStringified ? throughJson(saved) : saved, ignore);
  const found = diff(expected, actual, allowNewFields);
  return {
    ...found,
    newFields: allowNewFields ? diff(expected, actual).count - found.count : 0,
    withoutPrivate: trimmed !== undefined,
    ignored: paths.map((path) => countAt(captured, path)),
  };
}

function isPlain(value: Json): boolean {
  if (typeof value !== 'object' || value === null) return true;
  if (Array.isArray(value)) return value.every(isPlain);
  return (tagOf(value) ?? '$object') === '$object' && Object.values(value).every(isPlain);
}

/** JSON has no BigInt, and a game that writes one writes its digits. */
function throughJson(value: unknown): unknown {
  const text = JSON.stringify(value, (_, item) => (typeof item === 'bigint' ? String(item) : item));
  return JSON.parse(text ?? 'null');
}

function countAt(state: unknown, path: string): Ignored {
  let values = [state];
  for (const step of path.split('.')) {
    values = values
      .flatMap(childrenOf)
      .flatMap(([key, child]) => (step === '*' || String(key) === step ? [child] : []));
  }
  const isList = (value: unknown) => typeof value === 'object' && Symbol.iterator in Object(value);
  return values.length > 0 && values.every(isList)
    ? { path, count: values.reduce((sum: number, list) => sum + sizeOf(list), 0), unit: 'items' }
    : { path, count: values.length, unit: 'values' };
}

function childrenOf(value: unknown): [key: string | number, child: unknown][] {
  if (value instanceof Map)
    return Array.from(value, ([key, child], index) => [entryName(key, index), child]);
  if (value instanceof Set) return [...[...value].entries()];
  return isObject(value) || Array.isArray(value) ? Object.entries(value) : [];
}

/** A typed array may have too many items to list. */
function sizeOf(list: unknown): number {
  const { length, size } = list as { length?: number; size?: number };
  return length ?? size ?? 0;
}
