export type Json = null | boolean | number | string | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

/** A value cannot be stored. The path is filled in as the error passes each parent. */
export class ValueError extends Error {
  readonly path: (string | number)[] = [];

  /** Gives a text such as "a function at units.3.onHit" */
  describe(): string {
    return this.path.length > 0 ? `${this.message} at ${this.path.join('.')}` : this.message;
  }
}

export function under(key: string | number, error: unknown): unknown {
  if (error instanceof ValueError) error.path.unshift(key);
  return error;
}

export const MAX_DEPTH = 500;

export function enterParent(parents: object[], value: object): void {
  if (parents.includes(value)) throw new ValueError('a cycle');
  if (parents.length >= MAX_DEPTH) throw new ValueError(`nesting over ${MAX_DEPTH} levels deep`);
  parents.push(value);
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Plain assignment would take a key named `__proto__` for the prototype. */
export function setKey<T>(object: Record<string, T>, key: string, value: T): void {
  if (key === '__proto__') {
    Object.defineProperty(object, key, {
      value,
      enumerable: true,
      writable: true,
      configurable: true,
    });
  } else object[key] = value;
}

/** Names any value briefly, for an error message. */
export function describeValue(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value.slice(0, 60));
  if (typeof value === 'bigint') return `the BigInt ${value}`;
  if (typeof value === 'function' || typeof value === 'symbol') return `a ${typeof value}`;
  if (typeof value !== 'object' || value === null) return String(value);
  if (Array.isArray(value)) return 'an array';
  const name = value.constructor?.name;
  return !name || name === 'Object' ? 'an object' : `an instance of ${name}`;
}

/** Copies what JSON would carry unchanged, and throws a ValueError for anything else. */
export function copyJson(value: unknown, parents: object[] = []): Json {
  if (typeof value === 'string' || typeof value === 'boolean' || value === null) return value;
  // Adding zero turns -0 into 0, as writing it to a file would.
  if (typeof value === 'number' && Number.isFinite(value)) return value + 0;
  if (typeof value !== 'object') throw new ValueError(describeValue(value));
  enterParent(parents, value);
  const copy = Array.isArray(value) ? copyArray(value, parents) : copyObject(value, parents);
  parents.pop();
  return copy;
}

function copyArray(items: unknown[], parents: object[]): Json[] {
  const copy: Json[] = [];
  try {
    for (const item of items) copy.push(copyJson(item, parents));
  } catch (error) {
    throw under(copy.length, error);
  }
  return copy;
}

function copyObject(object: object, parents: object[]): JsonObject {
  const prototype = Object.getPrototypeOf(object);
  if (prototype !== Object.prototype && prototype !== null) {
    throw new ValueError(describeValue(object));
  }
  // A spread copies the whole shape at once, which is several times faster than key by key.
  const copy = { ...object } as Record<string, unknown>;
  for (const key in copy) {
    const item = copy[key];
    if (typeof item === 'string' || (Number.isFinite(item) && item !== 0)) continue;
    try {
      if (item === undefined) delete copy[key];
      else copy[key] = copyJson(item, parents);
    } catch (error) {
      throw under(key, error);
    }
  }
  return copy as JsonObject;
}

/** Copies what is known to be JSON, with no checks. */
export function cloneJson<T extends Json>(value: T): T {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(cloneJson) as T;
  const copy = { ...(value as JsonObject) };
  for (const key in copy) {
    const item = copy[key] as Json;
    if (typeof item === 'object') copy[key] = cloneJson(item);
  }
  return copy as T;
}

/** Returns `undefined` for text that is not JSON. */
export function tryParseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
