// Replaces the browser's own functions. Each takes the window, since a frame has its own set.
import type { Untyped } from '../../../game/contract.js';

export type Win = Window & typeof globalThis;

type Method = (this: Untyped, ...args: Untyped[]) => unknown;

/** Replaces each of the methods that `owner` has. `names` are parted by spaces. */
export function wrap(
  owner: Untyped,
  names: string,
  replace: (native: Method, name: string) => Method,
): void {
  for (const name of names.split(' ')) {
    if (typeof owner?.[name] === 'function') owner[name] = replace(owner[name], name);
  }
}

export function wrapSetter(
  owner: object,
  name: string,
  set: (target: Untyped, value: Untyped, setNative: () => void) => void,
): void {
  const native = Object.getOwnPropertyDescriptor(owner, name);
  Object.defineProperty(owner, name, {
    ...native,
    set(value) {
      set(this, value, () => native?.set?.call(this, value));
    },
  });
}

export function define(
  owner: object,
  name: string,
  get: (target: Untyped) => unknown,
  set: (target: Untyped, value: Untyped) => void = () => {},
): void {
  Object.defineProperty(owner, name, {
    configurable: true,
    get() {
      return get(this);
    },
    set(value) {
      set(this, value);
    },
  });
}

/** Takes the browser's own events of these types from the page, whose listeners all come later. */
export function intercept(
  target: EventTarget,
  types: string,
  take: (event: Event) => boolean = () => true,
): void {
  const listener = (event: Event) => {
    if (event.isTrusted && take(event)) event.stopImmediatePropagation();
  };
  for (const type of types.split(' ')) target.addEventListener(type, listener, true);
}
