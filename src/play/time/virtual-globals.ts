// Virtual `Math.random`, `Date`, `performance.now` and timers.
import { nextFloat, type RandomState, seedState } from '../../game/random.js';
import { avalanche } from '../../state/hash.js';
import type { CallState } from '../call-state.js';
import { type EventLoop, GameClock } from './game-clock.js';
import { RealDate } from './real-clock.js';
import { createTimerFunctions } from './timer-functions.js';

/** The date at tick 0 of every run. */
const EPOCH_MS = RealDate.UTC(2025, 0, 1);
/** A frozen clock would hang code that works until some time has passed. */
const MS_PER_READ = 0.01;

export class VirtualGlobals {
  /** The doctor sets this to replace each reading of the clock. */
  perturbClock: ((ms: number) => number) | undefined;
  readonly clock: GameClock;
  readonly timers: ReturnType<typeof createTimerFunctions>;
  private readonly calls: CallState;
  private seed = 0;
  private base: RandomState | undefined;
  private readonly stream: RandomState = [0, 0, 0, 0];
  private streamCall = -1;
  private clockCall = -1;
  private clockMs = 0;
  private reads = 0;
  private readonly Date = virtualDate(RealDate, () => this.dateNow());

  constructor(calls: CallState, loop: EventLoop) {
    this.calls = calls;
    this.clock = new GameClock(calls, loop);
    this.timers = createTimerFunctions(this.clock);
  }

  /** Installing again undoes a game's own patches of these globals. */
  install(): void {
    Math.random = this.random;
    performance.now = this.now;
    Object.defineProperty(performance, 'timeOrigin', { value: EPOCH_MS, configurable: true });
    AbortSignal.timeout = this.timers.abortAfter;
    Object.assign(globalThis, this.timers.globals, { Date: this.Date });
  }

  /** Gives another context, such as one of `node:vm`, the same `Math.random` and clock. */
  installIn(global: Pick<typeof globalThis, 'Math' | 'Date'>): void {
    // The doctor may have replaced `Math.random` here, and must see those calls too.
    if (global.Math !== Math) global.Math.random = () => Math.random();
    if (global.Date === this.Date) return;
    const value = virtualDate(global.Date, () => this.dateNow());
    Object.defineProperty(global, 'Date', { value, writable: true, configurable: true });
  }

  /** Seed 0 is for the evaluation of the modules. */
  setSeed(seed: number): void {
    this.seed = seed;
    this.base = undefined;
  }

  private readonly random = (): number => {
    const { calls, stream } = this;
    if (this.streamCall !== calls.callCount) {
      this.streamCall = calls.callCount;
      this.base ??= seedState(this.seed, 'Math.random');
      for (let index = 0; index < 4; index++) {
        const atTick = avalanche((this.base[index] as number) + Math.imul(calls.tick, 0x9e3779b1));
        stream[index] = avalanche(atTick + calls.hookIndex);
      }
    }
    return nextFloat(stream);
  };

  private readonly now = (): number => {
    const { nowMs } = this.clock;
    if (this.clockCall !== this.calls.callCount) {
      [this.clockCall, this.clockMs, this.reads] = [this.calls.callCount, nowMs, 0];
    } else if (nowMs > this.clockMs + this.reads * MS_PER_READ) {
      [this.clockMs, this.reads] = [nowMs, 0];
    }
    const ms = this.clockMs + this.reads++ * MS_PER_READ;
    return this.perturbClock ? this.perturbClock(ms) : ms;
  };

  private dateNow(): number {
    return Math.floor(EPOCH_MS + this.now());
  }
}

function virtualDate(Original: DateConstructor, now: () => number): DateConstructor {
  function VirtualDate(...args: unknown[]) {
    if (!new.target) return new Original(now()).toString();
    return Reflect.construct(Original, args.length > 0 ? args : [now()], new.target);
  }
  Object.defineProperty(VirtualDate, 'name', { value: 'Date' });
  Object.assign(VirtualDate, { now, parse: Original.parse, UTC: Original.UTC });
  // Both share one prototype, so that `instanceof Date` and `constructor === Date` hold for every date.
  VirtualDate.prototype = Original.prototype;
  Original.prototype.constructor = VirtualDate;
  return VirtualDate as unknown as DateConstructor;
}
