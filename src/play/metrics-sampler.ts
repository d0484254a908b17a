import { secondsToTicks } from '../game/limits.js';
import type { ObservedRun, Observer } from './observer.js';
import type { ReadTicks } from './session.js';

/** Samples the metrics once in each game second, or on every tick if that is longer. */
export class MetricsSampler implements Observer {
  private readonly ticksPerSecond: number;
  private readonly sample: () => void;
  /** The next sample is at the start of this game second. */
  private second: number;

  constructor(ticksPerSecond: number, sample: () => void, firstTick = 0) {
    this.ticksPerSecond = Math.max(1, ticksPerSecond);
    this.sample = sample;
    this.second = Math.floor(firstTick / this.ticksPerSecond);
  }

  onTick(run: ObservedRun): number {
    this.sample();
    do this.second++;
    while (this.tickOf(this.second) <= run.tick);
    return this.tickOf(this.second);
  }

  stopTick(): number {
    return Infinity;
  }

  readsUntil(lastTick: number): ReadTicks {
    const ticks: number[] = [];
    for (let { second } = this; this.tickOf(second) <= lastTick; second++)
      ticks.push(this.tickOf(second));
    return { metrics: ticks };
  }

  private tickOf(second: number): number {
    return secondsToTicks(second, this.ticksPerSecond);
  }
}
