// Most runs that time out are not frozen. Comparing their last ticks shows that with no second play.
import type { ObservedRun } from '../observer.js';
import { mayBeClock } from './clocks.js';
import { compareLeaves, type Leaves, leavesOf } from './leaves.js';
import { affordableLooks } from './play-again.js';

const SPAN = { seconds: 30, minTicks: 96, maxTicks: 1200, shareOfRun: 0.25 };

/** A run that ends at `endTick` must have been frozen for this many ticks. A period is at most half of it. */
export function frozenSpan(endTick: number, ticksPerSecond: number | null): number {
  const usual = Math.max(SPAN.minTicks, SPAN.seconds * (ticksPerSecond ?? 1));
  return Math.floor(Math.min(usual, SPAN.maxTicks, endTick * SPAN.shareOfRun));
}

/** Takes the state one span before a run's deadline, and sees whether it comes back before that. */
export class FreezeProbe {
  readonly fromTick: number;
  readonly deadline: number;
  /** The state came back, apart from what may be clocks. */
  cameBack = false;
  private readonly base: Leaves;
  private readonly firstTick: number;

  constructor(run: ObservedRun) {
    this.fromTick = run.tick;
    this.deadline = run.deadline;
    this.base = leavesOf(run);
    // Every period up to `looks` has a multiple among that many ticks in a row.
    const looks = Math.min((this.deadline - run.tick) / 2, affordableLooks(this.base.cost));
    this.firstTick = this.deadline - Math.ceil(looks) + 1;
  }

  /** Gives the next tick that it wants. */
  onTick(run: ObservedRun): number {
    const { tick, game } = run;
    if (tick < this.firstTick) return this.firstTick;
    this.cameBack ||= compareLeaves(run, this.base, (path, ...values) =>
      mayBeClock(path, values, tick - this.fromTick, game.ticksPerSecond ?? 1),
    );
    return this.cameBack ? Infinity : tick + 1;
  }
}
