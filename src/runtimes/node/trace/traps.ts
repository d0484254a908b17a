// Traps note each write to a live world, with its stack. They leave its values, keys and identities as they are.
import { fieldsOf, isContainer } from '../../../state/walk.js';
import {
  type Collection,
  type Fields,
  swapContents,
  swapEntry,
  swapField,
  swapPresence,
  swapTail,
} from './swaps.js';

const MAX_TRAPS = 300_000;
const MAX_WRITES = 200_000;
/** A method's write is undone from a copy of its collection. One tick copies this many items at most. */
const MAX_COPIED = 5_000_000;

const ARRAY_METHODS = 'push pop shift unshift splice sort reverse fill copyWithin'.split(' ');
const KEYED_METHODS = ['set', 'add', 'delete', 'clear'];
const TYPED_METHODS = ['set', 'fill', 'sort', 'reverse', 'copyWithin'];

export interface LoggedWrite {
  /** Its stack is only formatted when it is read. */
  error: Error;
  /** The first call takes the write back, and the next makes it again. */
  swap(): void;
}

export class Traps {
  readonly writes: LoggedWrite[] = [];
  /** A limit was met, so some writes may be missing. */
  isPartial = false;
  count = 0;
  private readonly met = new Set<object>();
  private readonly removals: (() => void)[] = [];
  /** A typed array takes no accessors, so the game is handed a proxy of it. */
  private readonly proxies = new Map<unknown, object>();
  private readonly targets = new Map<unknown, object>();
  private copied = 0;
  private isMuted = false;
  private readonly isSaving: () => boolean;

  /** A state that is being saved must hold its typed arrays themselves. */
  constructor(isSaving: () => boolean = () => false) {
    this.isSaving = isSaving;
  }

  /** Traps all that these objects lead to, nearest first. */
  cover(roots: unknown[]): void {
    const queue = [...roots];
    for (const object of queue) {
      if (!isPlainData(object) || this.met.has(object)) continue;
      if (this.count > MAX_TRAPS) {
        this.isPartial = true;
        return;
      }
      this.met.add(object);
      for (const child of fieldsOf(object).values()) if (isContainer(child)) queue.push(child);
      if (object instanceof Map || object instanceof Set) this.trapMethods(object, KEYED_METHODS);
      else for (const key of Object.keys(object)) this.trapField(object as Fields, key);
      if (Array.isArray(object)) this.trapMethods(object, ARRAY_METHODS);
    }
  }

  /** An assignment to a missing key goes to the prototype, where a proxy can see it. */
  coverNewKeys(object: object): void {
    if (!isPlainData(object) || object === globalThis || !Object.isExtensible(object)) return;
    const prototype = Object.getPrototypeOf(object);
    const proxy = new Proxy(Object.create(prototype), {
      set: (target, key, value, receiver) => {
        const isSet = Reflect.set(target, key, value, receiver);
        if (receiver !== object || typeof key !== 'string' || !Object.hasOwn(object, key))
          return isSet;
        this.log(() => swapPresence(object as Fields, key));
        this.trapField(object as Fields, key);
        this.cover([value]);
        return isSet;
      },
    });
    Object.setPrototypeOf(object, proxy);
    this.removals.push(() => Reflect.setPrototypeOf(object, prototype));
  }

  coverTypedArray(items: Int8Array): void {
    if (this.proxies.has(items)) return;
    const proxy = new Proxy(items, {
      get: (_, key) => {
        const value = Reflect.get(items, key);
        if (typeof value !== 'function' || key === 'constructor') return value;
        return (...given: unknown[]) => {
          if (TYPED_METHODS.includes(key as string)) this.log(() => this.swapContents(items));
          return value.apply(items, given);
        };
      },
      set: (_, key, value) => {
        this.log(() => swapField(items as unknown as Fields, key as string));
        return Reflect.set(items, key, value);
      },
    });
    this.proxies.set(items, proxy);
    this.targets.set(proxy, items);
  }

  remove(): void {
    this.isMuted = true;
    for (const removal of this.removals.reverse()) removal();
  }

  private log(swapOf: () => () => void): void {
    if (this.isMuted) return;
    if (this.writes.length >= MAX_WRITES || this.copied > MAX_COPIED) this.isPartial = true;
    else this.writes.push({ error: new Error(), swap: swapOf() });
  }

  private trapField(object: Fields, key: string): void {
    const descriptor = Object.getOwnPropertyDescriptor(object, key);
    if (!descriptor?.configurable || !descriptor.writable || this.count > MAX_TRAPS) return;
    this.count++;
    let { value } = descriptor;
    const traps = this;
    const get = () =>
      this.proxies.has(value) && !this.isSaving() ? this.proxies.get(value) : value;
    function set(this: object, next: unknown): void {
      // An object that inherits the field gets one of its own, as it would with no trap.
      if (this !== object && Object.prototype.isPrototypeOf.call(object, this)) {
        Object.defineProperty(this, key, { ...descriptor, value: next });
        return;
      }
      if (Object.is(next, value)) return;
      traps.log(() => swapField(object, key));
      value = traps.targets.get(next) ?? next;
      if (!traps.isMuted && isContainer(next)) traps.cover([next]);
    }
    Object.defineProperty(object, key, { get, set });
    this.removals.push(() => {
      if (Object.getOwnPropertyDescriptor(object, key)?.get === get)
        Reflect.defineProperty(object, key, { ...descriptor, value });
    });
  }

  private trapMethods(collection: Collection, names: string[]): void {
    for (const name of names) {
      const method = Reflect.get(collection, name);
      if (typeof method !== 'function' || Object.hasOwn(collection, name)) continue;
      const value = (...given: unknown[]) => this.callMethod(collection, name, method, given);
      if (Reflect.defineProperty(collection, name, { value, configurable: true, writable: true }))
        this.removals.push(() => Reflect.deleteProperty(collection, name));
      this.count++;
    }
  }

  private callMethod(
    collection: Collection,
    name: string,
    method: (...given: unknown[]) => unknown,
    given: unknown[],
  ): unknown {
    const { isMuted } = this;
    const length = Array.isArray(collection) ? collection.length : 0;
    this.log(() => {
      if (name === 'push') return swapTail(collection as unknown[]);
      const replaces = name === 'set' && collection instanceof Map && collection.has(given[0]);
      return replaces ? swapEntry(collection, given[0]) : this.swapContents(collection);
    });
    // The items that the method moves are all one write.
    this.isMuted = true;
    try {
      return method.apply(collection, given);
    } finally {
      this.isMuted = isMuted;
      if (!isMuted) {
        const grown = Array.isArray(collection) ? collection.length : 0;
        for (let index = length; index < grown; index++)
          this.trapField(collection as unknown as Fields, String(index));
        this.cover(given);
      }
    }
  }

  private swapContents(collection: Collection): () => void {
    this.copied += 'size' in collection ? collection.size : collection.length;
    return swapContents(collection);
  }
}

/** A page's world may be its window. Any other object of the platform is left alone. */
function isPlainData(value: unknown): value is object {
  if (value === globalThis) return true;
  return (
    isContainer(value) &&
    /^\[object (Object|Array|Map|Set)]$/.test(Object.prototype.toString.call(value))
  );
}
