// Reading the clock can cost as much as a tick, so only a sample of the ticks is timed. The time
// between two samples bounds every tick in that stretch, so a slow one cannot slip through: its
// stretch is a suspect, which a second play times tick by tick.
import type { RunCost, Stretch } from '../formats/cost.js';
import { CostCurve, roundMs } from './cost-curve.js';
import type { WorkClock } from './time/work-clock.js';

/** A tick is timed about this often. */
const SAMPLE_EVERY_MS = 0.1;
const MAX_STRIDE = 1024;
/** A stride grows no faster than this, since a few quick ticks say little of the next. */
const MAX_GROWTH = 4;
/** A shorter stretch is no suspect. */
export const LEAST_SUSPECT_MS = 0.5;
/** Warm-up and garbage collection make suspects too, which must not crowd out a slow tick. */
const MAX_SUSPECTS = 4;

export interface TimingSettings {
  everyTick?: boolean;
  /** Every tick of these stretches is timed, and no other can be a suspect. */
  within?: Pick<Stretch, 'from' | 'to'>[];
}

export interface TickTimes {
  /** A run of fewer than two ticks has no cost. */
  cost?: RunCost;
  /** The longest stretches come first. */
  suspects?: Stretch[];
}

/** Gives the longest stretches that may be suspects, with this one if it is among them. */
export function withSuspect(
  suspects: Stretch[] | undefined,
  { from, to, ms }: Stretch,
  { within }: TimingSettings,
): Stretch[] | undefined {
  const mayBe = within
    ? within.some((it) => it.from <= from && to <= it.to)
    : ms >= LEAST_SUSPECT_MS;
  if (!mayBe || ms <= (suspects?.[MAX_SUSPECTS - 1]?.ms ?? -1)) return suspects;
  const all = [...(suspects ?? []), { from, to, ms: roundMs(ms) }];
  return all.sort((a, b) => b.ms - a.ms).slice(0, MAX_SUSPECTS);
}

/** A session calls `begin` and `end` around each call of the game's `tick` from `dueTick` on. */
export class TickTimer {
  dueTick: number;
  private readonly clock: WorkClock;
  private readonly settings: TimingSettings;
  private readonly firstTick: number;
  private readonly curve = new CostCurve();
  private suspects: Stretch[] | undefined;
  /** The ticks from `stretchFrom` on have been played, untimed, since `stretchStartMs`. */
  private stretchFrom = 0;
  private stretchStartMs = 0;
  private tickStartMs = 0;
  private lastTimed: number;
  private playedMs = 0;
  private stride = 1;

  constructor(clock: WorkClock, settings: TimingSettings, firstTick: number) {
    this.clock = clock;
    this.settings = settings;
    this.firstTick = firstTick;
    this.lastTimed = firstTick;
    this.dueTick = firstTick + 1;
  }

  begin(tick: number): void {
    this.closeStretch(tick);
    this.tickStartMs = this.clock.now();
  }

  end(tick: number): void {
    const nowMs = this.clock.now();
    const ms = Math.min(nowMs - this.tickStartMs, this.clock.mostWorkMs(nowMs));
    this.playedMs += ms;
    this.curve.add(tick - this.firstTick, ms, tick - this.lastTimed);
    this.suspect(tick, tick, ms);
    this.lastTimed = tick;
    this.stretchFrom = tick + 1;
    this.stretchStartMs = nowMs;
    this.dueTick = this.nextDue(tick);
  }

  /** The session stops playing before `tick`, so the time from here on is no tick's. */
  pause(tick: number): void {
    this.closeStretch(tick);
  }

  resume(): void {
    this.stretchStartMs = this.clock.now();
  }

  result(): TickTimes {
    return { cost: this.curve.summarize(), suspects: this.suspects };
  }

  private closeStretch(tick: number): void {
    const { clock } = this;
    const nowMs = clock.now();
    const mostMs = clock.mostWorkMs(nowMs);
    if (this.lastTimed > this.firstTick) {
      const ms = Math.min(nowMs - this.stretchStartMs, mostMs);
      this.playedMs += ms;
      if (tick > this.stretchFrom) this.suspect(this.stretchFrom, tick - 1, ms);
    }
    this.stretchFrom = tick;
  }

  private suspect(from: number, to: number, ms: number): void {
    if (ms >= LEAST_SUSPECT_MS || this.settings.within)
      this.suspects = withSuspect(this.suspects, { from, to, ms }, this.settings);
  }

  private nextDue(tick: number): number {
    const { everyTick, within } = this.settings;
    if (everyTick) return tick + 1;
    if (within)
      return Math.min(
        ...within.map(({ from, to }) => (to > tick ? Math.max(from, tick + 1) : Infinity)),
      );
    const wanted = (SAMPLE_EVERY_MS * (tick - this.firstTick)) / this.playedMs;
    this.stride = Math.max(1, Math.min(wanted, this.stride * MAX_GROWTH, MAX_STRIDE));
    // An even stride could keep in step with work that the game does every so many ticks.
    const scatter = (Math.imul(tick + 1, 0x9e3779b1) >>> 0) / 2 ** 32;
    return tick + Math.max(1, Math.floor(this.stride * (0.5 + scatter)));
  }
}
