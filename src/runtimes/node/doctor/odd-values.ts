// Finds the values of a world that a state cannot show, and those of a state that JSON would lose.
import { descend, type Ignore } from '../../../state/ignore.js';
import { typedArrayTagOf } from '../../../state/typed-arrays.js';

import { fieldsOf, isContainer, joinPath, walk } from '../../../state/walk.js';

/** Says what lies at each path, such as "a WeakMap". A path has `*` for its numbers. */
export type OddValues = Record<string, string>;

/** One search notes no more paths than this. */
const MOST_PATHS = 50;
const OPAQUE =
  /^(Weak(Map|Set|Ref)|Promise|(Async)?Generator|.* Iterator|(Shared)?ArrayBuffer|WebAssembly\..*)$/;
/** Embind, wasm-bindgen and Emscripten's WebIDL binder keep an object's address under these keys. */
const POINTER_KEYS = ['$$', '__wbg_ptr', '__class__'];

/** Paths that differ only in their numbers are noted once. */
function note(found: OddValues, path: string, what: string): void {
  const pattern = path.replace(/\b\d+\b/g, '*');
  if (Object.keys(found).length < MOST_PATHS && !Object.hasOwn(found, pattern))
    Object.defineProperty(found, pattern, { value: what, enumerable: true });
}

function describeOpaque(object: object): string | undefined {
  const kind = Object.prototype.toString.call(object).slice('[object '.length, -1);
  if (OPAQUE.test(kind)) return `${/^A/.test(kind) ? 'an' : 'a'} ${kind}`;
  return POINTER_KEYS.some((key) => key in object) ? 'a WebAssembly handle' : undefined;
}

export function findUnseen(world: unknown, saved: unknown, found: OddValues): void {
  for (const [object, path] of walk(world, undefined, (it) => !describeOpaque(it))) {
    const what = describeOpaque(object);
    if (what) note(found, path, what);
  }
  for (const [object, path] of walk(saved, undefined, isWrittenByKeys)) {
    if (!isWrittenByKeys(object) || Array.isArray(object) || ArrayBuffer.isView(object)) continue;
    for (const key of Reflect.ownKeys(object)) {
      const { enumerable, value } = Object.getOwnPropertyDescriptor(object, key) ?? {};
      if (value === undefined || typeof value === 'function' || describeOpaque(object)) continue;
      if (typeof key === 'symbol')
        note(found, joinPath(path, String(key)), 'a field with a symbol for its key');
      else if (!enumerable) note(found, joinPath(path, key), 'a field that is not enumerable');
    }
  }
}

const isWrittenByKeys = (object: object) => !('toJSON' in object);

/** JSON also turns -0 into 0. That is not noted, since nearly every game has it and few can tell. */
export function findJsonLosses(saved: unknown, ignore: Ignore | undefined, found: OddValues): void {
  const isCarried = (object: object) => isWrittenByKeys(object) && !describeLoss(object);
  for (const [object, path, below] of walk(saved, ignore, isCarried)) {
    const whole = describeLoss(object);
    if (whole) note(found, path, whole);
    if (!isCarried(object)) continue;
    for (const [key, value] of fieldsOf(object)) {
      if (isContainer(value) || descend(below, key)?.whole) continue;
      const isHole = value === undefined && Array.isArray(object);
      if (typeof value === 'bigint') note(found, joinPath(path, key), 'a BigInt');
      else if (isHole || (typeof value === 'number' && !Number.isFinite(value)))
        note(found, joinPath(path, key), String(value));
    }
  }
}

function describeLoss(object: object): string | undefined {
  if (!isWrittenByKeys(object)) return undefined;
  if (object instanceof Map) return 'a Map';
  if (object instanceof Set) return 'a Set';
  return typedArrayTagOf(object) && 'a typed array';
}
