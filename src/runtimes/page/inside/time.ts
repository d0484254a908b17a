// A window's timers, clocks and randomness.
import type { PageContext } from './context.js';
import { define, type Win } from './patch.js';

const IDLE_MS = 10;

type SetTimer = (callback: () => void, delay?: number) => unknown;

export function virtualizeTime(win: Win, { globals, frames }: PageContext): void {
  const { clock, timers } = globals;
  const { now, timeOrigin } = performance;
  globals.installIn(win);
  win.performance.now = now;
  define(win.performance, 'timeOrigin', () => timeOrigin);
  define(win.DocumentTimeline.prototype, 'currentTime', () => clock.nowMs);
  win.AbortSignal.timeout = timers.abortAfter;

  const timer =
    (name: string) =>
    (handler: TimerHandler, delay?: number, ...args: unknown[]) => {
      const callback = () =>
        typeof handler === 'function' ? handler.apply(win, args) : win.eval(String(handler));
      return Number((timers.globals[name] as SetTimer)(callback, delay));
    };
  const clear = (id: unknown) => clock.clear(Number(id));
  const requestIdleCallback = (callback: IdleRequestCallback) =>
    frames.request(() => {
      const endMs = now() + IDLE_MS;
      callback({ didTimeout: false, timeRemaining: () => Math.max(0, endMs - now()) });
    });
  Object.assign(win, {
    setTimeout: timer('setTimeout'),
    setInterval: timer('setInterval'),
    clearTimeout: clear,
    clearInterval: clear,
    requestAnimationFrame: frames.request,
    webkitRequestAnimationFrame: frames.request,
    requestIdleCallback,
    cancelAnimationFrame: frames.cancel,
    webkitCancelAnimationFrame: frames.cancel,
    cancelIdleCallback: frames.cancel,
  });
  // Node has these, and a browser does not. The scheduler's delays are real, and libraries do without it.
  for (const name of ['setImmediate', 'clearImmediate', 'scheduler'])
    Reflect.deleteProperty(win, name);

  const stamps = new WeakMap<Event, number>();
  define(win.Event.prototype, 'timeStamp', (event) => {
    if (!stamps.has(event)) stamps.set(event, clock.nowMs);
    return stamps.get(event);
  });

  const { DateTimeFormat } = win.Intl;
  const format = Object.getOwnPropertyDescriptor(DateTimeFormat.prototype, 'format')?.get;
  define(
    DateTimeFormat.prototype,
    'format',
    (formatter) =>
      (date = Date.now()) =>
        format?.call(formatter)(date),
  );
  seedCrypto(win, Math.random);
}

function seedCrypto({ crypto }: Win, random: () => number): void {
  const byte = () => Math.floor(random() * 256);
  const fillNatively = crypto.getRandomValues.bind(crypto);
  crypto.getRandomValues = (array) => {
    // The native call refuses what is no array of integers, or is too long.
    const { buffer, byteOffset, byteLength } = fillNatively(array) as ArrayBufferView;
    const bytes = new Uint8Array(buffer, byteOffset, byteLength);
    for (let index = 0; index < byteLength; index++) bytes[index] = byte();
    return array;
  };
  crypto.randomUUID = () =>
    'xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx'.replace(/[xy]/g, (kind) =>
      (kind === 'x' ? byte() % 16 : 8 + (byte() % 4)).toString(16),
    ) as ReturnType<Crypto['randomUUID']>;
}
