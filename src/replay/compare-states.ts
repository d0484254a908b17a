import type { SnapshotFile } from '../formats/snapshot.js';
import { type Diff, diff, withoutOneSidedPrivate } from '../state/diff.js';
import { decodeWithPrivate, encode, tagOf } from '../state/encode.js';
import { compileIgnore } from '../state/ignore.js';
import type { Json } from '../state/json.js';
import { valuesAt } from '../state/walk.js';

/** This counts what a snapshot held at one of the game's `ignore` paths. */
export interface IgnoredPath {
  path: string;
  count: number;
  /** The unit is `items` if the path names lists, whose items are then counted. */
  unit: 'items' | 'values';
}

export interface StateComparison extends Diff {
  ignored: IgnoredPath[];
  passedNewFields: boolean;
  withoutPrivate?: true;
}

/** Compares a snapshot's state with a replayed one, outside the game's `ignore` paths. */
export function compareStates(
  { state, writer }: Pick<SnapshotFile, 'state' | 'writer'>,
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
    ignored: paths.map((path) => countAt(captured, path)),
    passedNewFields: allowNewFields && diff(expected, actual).count > found.count,
    ...(trimmed && { withoutPrivate: true }),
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

function countAt(state: unknown, path: string): IgnoredPath {
  const values = valuesAt(state, path);
  const isList = (value: unknown) => typeof value === 'object' && Symbol.iterator in Object(value);
  return values.length > 0 && values.every(isList)
    ? { path, count: values.reduce((sum: number, list) => sum + sizeOf(list), 0), unit: 'items' }
    : { path, count: values.length, unit: 'values' };
}

/** A typed array may have too many items to list. */
function sizeOf(list: unknown): number {
  const { length, size } = list as { length?: number; size?: number };
  return length ?? size ?? 0;
}
