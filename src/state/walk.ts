// These functions read a live world, which may hold anything. Only `valuesAt` runs the game's code.
import { entryName } from './encode.js';
import { descend, type Ignore } from './ignore.js';
import { readPrivateFields } from './private-fields.js';

/** A walk ends after this many objects. */
const MOST_OBJECTS = 200_000;

export function isContainer(value: unknown): value is object {
  return typeof value === 'object' && value !== null && value !== globalThis;
}

/** Gives the fields by their names in a path. Getters are left out, and so are the items of a typed array. */
export function fieldsOf(object: object): Map<string, unknown> {
  const fields = new Map<string, unknown>();
  if (ArrayBuffer.isView(object)) return fields;
  if (object instanceof Map) {
    let index = 0;
    for (const [key, item] of object) fields.set(String(entryName(key, index++)), item);
  } else if (object instanceof Set) {
    for (const item of object) fields.set(String(fields.size), item);
  } else {
    for (const key of Object.keys(object))
      fields.set(key, Object.getOwnPropertyDescriptor(object, key)?.value);
  }
  for (const [key, item] of Object.entries(readPrivateFields(object) ?? {})) fields.set(key, item);
  return fields;
}

/** Gives each object once, by its shortest path. It stays out of `ignore`, and of what `enters` refuses. */
export function* walk(
  root: unknown,
  ignore: Ignore | undefined,
  enters: (object: object) => boolean = () => true,
): Generator<[object: object, path: string, ignore: Ignore | undefined]> {
  const met = new Map<object, [string, Ignore | undefined]>();
  if (isContainer(root)) met.set(root, ['', ignore]);
  for (const [object, [path, below]] of met) {
    yield [object, path, below];
    if (!enters(object)) continue;
    for (const [key, child] of fieldsOf(object)) {
      const inner = descend(below, key);
      if (isContainer(child) && !inner?.whole && !met.has(child) && met.size < MOST_OBJECTS)
        met.set(child, [joinPath(path, key), inner]);
    }
  }
}

export const joinPath = (path: string, key: string) => (path ? `${path}.${key}` : key);

/** Finds the values at a dotted path, in which `*` is any key. Like `encode`, it calls getters and `toJSON`. */
export function valuesAt(root: unknown, path: string): unknown[] {
  const childrenAt = (value: unknown, step: string): unknown[] => {
    if (!isContainer(value)) return [];
    if ('toJSON' in value && typeof value.toJSON === 'function')
      return childrenAt(value.toJSON(), step);
    const children = new Map([...fieldsOf(value), ...Object.entries(value)]);
    return [...children].flatMap(([key, child]) => (step === '*' || step === key ? [child] : []));
  };
  let values = [root];
  for (const step of path.split('.')) values = values.flatMap((value) => childrenAt(value, step));
  return values;
}
