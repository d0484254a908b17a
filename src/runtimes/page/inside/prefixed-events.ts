// Chromium calls a listener of `webkitAnimationEnd` for its own `animationend`, but not for a made one.
import { type Win, wrap } from './patch.js';

const PREFIXED = new Map([
  ['animationstart', 'webkitAnimationStart'],
  ['animationend', 'webkitAnimationEnd'],
  ['transitionend', 'webkitTransitionEnd'],
]);

/** The prefixed event is sent only if the standard one has no listener, since many games listen to both. */
export function prefixedEventSender(win: Win) {
  const listened = new WeakMap<object, Set<string>>();
  wrap(
    win.EventTarget.prototype,
    'addEventListener',
    (native) =>
      function (...args) {
        const target = this ?? win;
        if (PREFIXED.has(args[0]))
          listened.set(target, (listened.get(target) ?? new Set<string>()).add(args[0]));
        return native.apply(target, args);
      },
  );
  const hears = (target: Node | Win, type: string): boolean =>
    !!(listened.get(target)?.has(type) || Reflect.get(target, `on${type}`)) ||
    (target !== win && hears((target as Node).parentNode ?? win, type));

  return (target: Element | null, type: string, make: (type: string) => Event): void => {
    target?.dispatchEvent(make((!hears(target, type) && PREFIXED.get(type)) || type));
  };
}
