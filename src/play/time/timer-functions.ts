// The timer functions of Node and of browsers, on game time.
import type { GameClock } from './game-clock.js';
import type { Timer } from './timer-queue.js';

type Callback = (...args: unknown[]) => void;
interface WaitOptions {
  signal?: AbortSignal;
}

/** Node and browsers both fire at once a delay that does not fit in 32 bits. */
const MAX_DELAY_MS = 2 ** 31 - 1;

/** Serves as Node's Timeout object, and as the number that a browser returns. */
class Timeout {
  readonly #timer: Timer;
  readonly #clock: GameClock;
  #cleared = false;
  #referenced = true;

  constructor(timer: Timer, clock: GameClock) {
    this.#timer = timer;
    this.#clock = clock;
  }

  ref(): this {
    this.#referenced = true;
    return this;
  }

  unref(): this {
    this.#referenced = false;
    return this;
  }

  hasRef(): boolean {
    return this.#referenced;
  }

  refresh(): this {
    if (!this.#cleared) this.#clock.restart(this.#timer);
    return this;
  }

  close(): this {
    this.#cleared = true;
    this.#clock.clear(this.#timer.id);
    return this;
  }

  toJSON(): number {
    return this.#timer.id;
  }

  [Symbol.toPrimitive](): number {
    return this.#timer.id;
  }
}

/** `globals` stand in for the global functions, and `promises` for `node:timers/promises`. */
export function createTimerFunctions(clock: GameClock) {
  const start = (callback: Callback, delay: unknown, args: unknown[], kind?: string): Timeout => {
    needFunction(callback);
    const delayMs = Math.trunc(Number(delay));
    const timer = clock.add({
      callback: () => callback.apply(timeout, args),
      delayMs: delayMs > 0 && delayMs <= MAX_DELAY_MS ? delayMs : 0,
      repeats: kind === 'interval',
      immediate: kind === 'immediate',
    });
    const timeout = new Timeout(timer, clock);
    return timeout;
  };

  const clear = (timeout: unknown): void => {
    if (timeout instanceof Timeout) timeout.close();
    else clock.clear(Number(timeout));
  };

  const wait = (delay: unknown, value: unknown, { signal }: WaitOptions = {}, kind?: string) =>
    new Promise((resolve, reject) => {
      const abort = () => {
        timeout.close();
        const error = new Error('The operation was aborted', { cause: signal?.reason });
        reject(Object.assign(error, { name: 'AbortError', code: 'ABORT_ERR' }));
      };
      const finish = () => {
        signal?.removeEventListener('abort', abort);
        resolve(value);
      };
      const timeout = start(finish, delay, [], kind);
      if (signal?.aborted) abort();
      else signal?.addEventListener('abort', abort, { once: true });
    });

  const promises = {
    setTimeout: (delay?: number, value?: unknown, options?: WaitOptions) =>
      wait(delay, value, options),
    setImmediate: (value?: unknown, options?: WaitOptions) => wait(0, value, options, 'immediate'),
    async *setInterval(delay?: number, value?: unknown, options?: WaitOptions) {
      const periodMs = Math.max(1, Math.trunc(Number(delay)) || 0);
      for (let dueMs = clock.nowMs + periodMs; ; dueMs += periodMs) {
        yield await wait(Math.round(dueMs - clock.nowMs), value, options);
      }
    },
    scheduler: {
      wait: (delay?: number, options?: WaitOptions) => wait(delay, undefined, options),
      yield: () => wait(0, undefined, {}, 'immediate'),
    },
  };

  const promisified = Symbol.for('nodejs.util.promisify.custom');
  const globals: Record<string, unknown> = {
    setTimeout: Object.assign(
      (callback: Callback, delay?: number, ...args: unknown[]) => start(callback, delay, args),
      { [promisified]: promises.setTimeout },
    ),
    setImmediate: Object.assign(
      (callback: Callback, ...args: unknown[]) => start(callback, 0, args, 'immediate'),
      { [promisified]: promises.setImmediate },
    ),
    setInterval: (callback: Callback, delay?: number, ...args: unknown[]) =>
      start(callback, delay, args, 'interval'),
    requestAnimationFrame(callback: Callback): number {
      needFunction(callback);
      const frame = { delayMs: null, repeats: false, immediate: false };
      return clock.add({ ...frame, callback: () => callback(clock.nowMs) }).id;
    },
    clearTimeout: clear,
    clearInterval: clear,
    clearImmediate: clear,
    cancelAnimationFrame: clear,
  };

  const abortAfter = (delay: number): AbortSignal => {
    const controller = new AbortController();
    const reason = () =>
      new DOMException('The operation was aborted due to timeout', 'TimeoutError');
    start(() => controller.abort(reason()), delay, []);
    return controller.signal;
  };

  return { globals, promises, abortAfter };
}

function needFunction(callback: unknown): void {
  if (typeof callback !== 'function')
    throw new TypeError(`A timer's callback must be a function, not ${typeof callback}`);
}
