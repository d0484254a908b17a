// Makes a run's cost of what each order took. A tick that must be timed alone gets an order of its own.
import type { Stretch } from '../../../formats/cost.js';
import { CostCurve } from '../../../play/cost-curve.js';
import { type TickTimes, type TimingSettings, withSuspect } from '../../../play/tick-timer.js';
import type { OrderCost } from './messages.js';

export class OrderTimes {
  private readonly settings: TimingSettings;
  private readonly firstTick: number;
  private readonly curve = new CostCurve();
  private suspects: Stretch[] | undefined;

  constructor(settings: TimingSettings, firstTick: number) {
    this.settings = settings;
    this.firstTick = firstTick;
  }

  /** An order that starts at this tick may go no further than the one given. */
  latestEnd(tick: number): number {
    // A cost leaves out the first tick.
    if (tick === this.firstTick) return tick + 1;
    const ends = this.settings.within?.map(({ from, to }) =>
      to < tick ? Infinity : Math.max(from, tick + 1),
    );
    return Math.min(...(ends ?? []));
  }

  add(fromTick: number, toTick: number, { ms, slowest }: OrderCost): void {
    if (fromTick === this.firstTick) return;
    const ticks = toTick - fromTick;
    this.curve.add(fromTick + (ticks >> 1) - this.firstTick, ms / ticks, ticks);
    const stretch = { from: slowest.tick, to: slowest.tick, ms: slowest.ms };
    this.suspects = withSuspect(this.suspects, stretch, this.settings);
  }

  result(): TickTimes {
    return { cost: this.curve.summarize(), suspects: this.suspects };
  }
}
