// Virtual `Math.random`, `Date` and `performance.now`, and timers that end with their run.
import { nextFloat, type RandomState, seedState } from '../game/random.js';
import { avalanche } from '../state/hash.js';
import type { Pulse } from './pulse.js';

const RealDate = Date;

/** Runback's own clocks, which stay real while the globals are virtual. */
export const realNow = performance.now.bind(performance);
export const realTimestamp = () => new RealDate().toISOString();

/** The date at tick 0 of every run. */
const EPOCH_MS = RealDate.UTC(2025, 0, 1);
/** A frozen clock would hang code that works until some time has passed. */
const MS_PER_READ = 0.01;

const TIMERS = [
  ['setTimeout', 'clearTimeout'],
  ['setInterval', 'clearInterval'],
  ['setImmediate', 'clearImmediate'],
] as const;

export class Ambient {
  /** Is given each reading of the clock, and answers in its place. */
  bendClock: ((ms: number) => number) | undefined;
  private readonly pulse: Pulse;
  private msPerTick = 1000;
  private base: RandomState | undefined;
  private readonly stream: RandomState = [0, 0, 0, 0];
  private streamBeat = -1;
  private clockBeat = -1;
  private reads = 0;
  private readonly timers = new Map<unknown, (timer: unknown) => void>();
  private readonly globals: Record<string, unknown>;

  constructor(pulse: Pulse) {
    this.pulse = pulse;
    this.globals = { Date: virtualDate(() => Math.floor(EPOCH_MS + this.now())) };
    for (const [set, clear] of TIMERS) this.trackTimers(set, clear);
  }

  /** Also undoes a game's own patches of these globals. */
  install(): void {
    Math.random = this.random;
    performance.now = this.now;
    Object.defineProperty(performance, 'timeOrigin', { value: EPOCH_MS, configurable: true });
    Object.assign(globalThis, this.globals);
  }

  begin(seed: number, ticksPerSecond: number): void {
    this.pulse.seed = seed;
    this.msPerTick = 1000 / ticksPerSecond;
    this.base = undefined;
  }

  clearTimers(): void {
    for (const [timer, clear] of this.timers) clear(timer);
    this.timers.clear();
  }

  private readonly random = (): number => {
    const { pulse, stream } = this;
    if (this.streamBeat !== pulse.beat) {
      this.streamBeat = pulse.beat;
      this.base ??= seedState(pulse.seed, 'Math.random');
      for (let index = 0; index < 4; index++) {
        const atTick = avalanche((this.base[index] as number) + Math.imul(pulse.tick, 0x9e3779b1));
        stream[index] = avalanche(atTick + pulse.hookIndex);
      }
    }
    return nextFloat(stream);
  };

  private readonly now = (): number => {
    if (this.clockBeat !== this.pulse.beat) {
      this.clockBeat = this.pulse.beat;
      this.reads = 0;
    }
    const ms = this.pulse.tick * this.msPerTick + this.reads++ * MS_PER_READ;
    return this.bendClock ? this.bendClock(ms) : ms;
  };

  private trackTimers(set: string, clear: string): void {
    const host = globalThis as unknown as Record<string, (...args: unknown[]) => unknown>;
    const [start, stop] = [host[set], host[clear]];
    if (!start || !stop) return;
    // A proxy keeps what hangs on the function, such as Node's promisified form.
    this.globals[set] = new Proxy(start, {
      apply: (_start, _this, args) => {
        const timer = start(...args);
        this.timers.set(timer, stop);
        return timer;
      },
    });
  }
}

function virtualDate(now: () => number): DateConstructor {
  function VirtualDate(...args: unknown[]) {
    if (!new.target) return new RealDate(now()).toString();
    return Reflect.construct(RealDate, args.length > 0 ? args : [now()], new.target);
  }
  Object.defineProperty(VirtualDate, 'name', { value: 'Date' });
  Object.assign(VirtualDate, { now, parse: RealDate.parse, UTC: RealDate.UTC });
  // One prototype, so that `instanceof Date` and `constructor === Date` hold for every date.
  VirtualDate.prototype = RealDate.prototype;
  RealDate.prototype.constructor = VirtualDate;
  return VirtualDate as unknown as DateConstructor;
}
