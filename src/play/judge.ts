import type { Ending } from '../formats/run-record.js';
import type { Status } from '../game/contract.js';
import { type Limits, secondsToTicks } from '../game/limits.js';

const OUTCOMES = { won: 'success', lost: 'lost', draw: 'draw' } as const;

/** A condition that ends the run once it has held for its limit. */
class Grace {
  private readonly ticks: number;
  since = -1;

  constructor(ticks: number) {
    this.ticks = ticks;
  }

  /** The tick at which the condition expires, if it goes on holding. */
  get deadline(): number {
    return this.since < 0 ? Infinity : this.since + this.ticks;
  }

  expired(holds: unknown, tick: number): boolean {
    if (!holds) {
      this.since = -1;
      return false;
    }
    if (this.since < 0) this.since = tick;
    return tick - this.since >= this.ticks;
  }
}

/** What a judge remembers of a run: when each grace began, and the highest progress and its tick. */
export interface JudgeState {
  since: [wipe: number, pause: number, stall: number];
  highest?: number;
  highestAt: number;
}

/** The judge gives every verdict but a fault's. It must see each new status, and its `deadline`. */
export class Judge {
  private readonly limits: Limits;
  private readonly endless: boolean;
  private readonly wipe: Grace;
  private readonly pause: Grace;
  private readonly stall: Grace;
  private readonly progressTicks: number;
  private readonly overallTicks: number;
  private highest: number | undefined;
  private highestAt = 0;

  constructor(limits: Limits, ticksPerSecond: number, endless: boolean) {
    const ticks = (seconds: number) =>
      seconds === 0 ? Infinity : secondsToTicks(seconds, ticksPerSecond);
    this.limits = limits;
    this.endless = endless;
    this.wipe = new Grace(ticks(limits.wipeGraceS));
    this.pause = new Grace(ticks(limits.pauseGraceS));
    this.stall = new Grace(ticks(limits.stallGraceS));
    this.progressTicks = ticks(limits.noProgressS);
    this.overallTicks = ticks(limits.overallTimeoutS);
  }

  save(): JudgeState {
    const { wipe, pause, stall, highest, highestAt } = this;
    return { since: [wipe.since, pause.since, stall.since], highest, highestAt };
  }

  restore({ since, highest, highestAt }: JudgeState): void {
    [this.wipe.since, this.pause.since, this.stall.since] = since;
    [this.highest, this.highestAt] = [highest, highestAt];
  }

  /** The first tick at which a limit expires, if the status stays as it is. */
  get deadline(): number {
    return Math.min(this.limitDeadline, this.overallTicks);
  }

  /** The run will have lasted at `deadline`, and not timed out. */
  get lastsAtDeadline(): boolean {
    return this.endless && this.limitDeadline > this.overallTicks;
  }

  private get limitDeadline(): number {
    const noProgress = this.highest === undefined ? Infinity : this.highestAt + this.progressTicks;
    return Math.min(this.wipe.deadline, this.pause.deadline, this.stall.deadline, noProgress);
  }

  judge(status: Status, tick: number, stopRequested: boolean): Ending | undefined {
    const { limits } = this;
    const { outcome, reason, progress } = status;
    if (outcome && outcome !== 'disabled')
      return { verdict: OUTCOMES[outcome], reason: reason ?? '' };
    if (stopRequested) return ABORTED;
    if (this.wipe.expired(status.wiped, tick)) {
      return { verdict: 'party_wiped', reason: reason || `wiped for ${limits.wipeGraceS} s` };
    }
    if (this.pause.expired(status.paused, tick)) {
      return {
        verdict: 'paused_timeout',
        reason: `paused for ${limits.pauseGraceS} s: ${status.paused}`,
      };
    }
    if (this.stall.expired(status.stalled, tick)) {
      return {
        verdict: 'stalled_timeout',
        reason: `stalled for ${limits.stallGraceS} s: ${status.stalled}`,
      };
    }
    if (typeof progress === 'number' && (this.highest === undefined || progress > this.highest)) {
      this.highest = progress;
      this.highestAt = tick;
    }
    if (this.highest !== undefined && tick - this.highestAt >= this.progressTicks) {
      return {
        verdict: 'no_progress',
        reason: `no progress past ${this.highest} for ${limits.noProgressS} s${during(status)}`,
      };
    }
    const timeIsUp = tick >= this.overallTicks;
    if (timeIsUp && !this.endless) {
      return {
        verdict: 'overall_timeout',
        reason: `not over after ${limits.overallTimeoutS} s${during(status)}`,
      };
    }
    if (outcome) return { verdict: 'disabled', reason: reason || 'the bots gave up' };
    return timeIsUp
      ? { verdict: 'success', reason: `lasted ${limits.overallTimeoutS} s`, lasted: true }
      : undefined;
  }
}

export const ABORTED: Ending = { verdict: 'aborted', reason: 'stopped by the user' };

function during(status: Status): string {
  return status.state ? `, while ${status.state}` : '';
}
