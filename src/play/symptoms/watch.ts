// Watches a run for symptoms. Its looks fall on ticks that the run itself decides, so that every
// machine finds the same.
import { TIMEOUT_LIMITS } from '../../formats/run-record.js';
import type { Symptom } from '../../formats/symptom.js';
import { secondsToTicks } from '../../game/limits.js';
import type { ObservedRun, Observer, PlayAgain } from '../observer.js';
import { MAX_GAP_SHARE, type ReadTicks } from '../session.js';
import { isAllowed } from './allow.js';
import { FreezeProbe, frozenSpan } from './freeze-probe.js';
import { findFreeze } from './frozen.js';
import { Growth, LONG_RUN_TICKS } from './growth.js';
import { type LoggedError, LoggedErrors } from './logged-errors.js';
import { lookAtState, NanPlaces } from './look.js';
import { NanSightings } from './nan.js';
import { lookAgainAt, spread } from './play-again.js';

/** The ticks between two looks: a quarter of the run so far within these bounds, or more for a large state. */
const GAP = { min: 64, max: 256 };
const TICKS_PER_VALUE = 2;
/** Growth needs several looks, so a large state widens the gap only to this, or to the run so far. */
const WIDE_GAP = 1000;
/** A second play measures sizes at each twentieth of the run. */
const GROWTH_LOOKS = 21;
/** A shorter stretch cannot show a state twice over. */
const MIN_FROZEN_TICKS = 4;

const usualLookAfter = (tick: number) =>
  tick + Math.floor(Math.min(Math.max(GAP.min, tick / 4), GAP.max));

/** A play with a `stop` has no verdict. `frozenFor` takes it for timed out, and asks about that many last ticks. */
export type SymptomSettings = true | { frozenFor: number };

interface GameConsole {
  onError: ((logged: LoggedError) => void) | undefined;
  /** What the game writes meanwhile is dropped. */
  isMuted: boolean;
}

export function symptoms(
  settings: SymptomSettings,
  _channel: unknown,
  { gameLog }: { gameLog: GameConsole },
): Observer<Symptom[]> {
  return new SymptomWatch(settings, gameLog);
}

/** Most runs are short and clean, so each part is made only when it is needed. */
class SymptomWatch implements Observer<Symptom[]> {
  isLooking = false;
  private readonly frozenFor: number | undefined;
  private readonly gameLog: GameConsole;
  private run!: ObservedRun;
  private nextLook = GAP.min;
  private nextProbe = Infinity;
  private lastLook = -1;
  private lookCost = 0;
  private nans: NanSightings | undefined;
  private errors: LoggedErrors | undefined;
  private growth: Growth | undefined;
  private probe: FreezeProbe | undefined;
  private found: Symptom[] = [];

  constructor(settings: SymptomSettings, gameLog: GameConsole) {
    this.frozenFor = settings === true ? undefined : settings.frozenFor;
    this.gameLog = gameLog;
  }

  onStart(run: ObservedRun): void {
    this.run = run;
    this.gameLog.onError = (logged) => {
      this.errors ??= new LoggedErrors(run.session.faults, run.game.allow);
      this.errors.add(logged);
    };
  }

  onTick(run: ObservedRun): number {
    const { tick } = run;
    if (tick >= this.nextLook && !run.ending) {
      this.growth ??= new Growth();
      this.lookAtState(this.growth.isDue(tick));
      const forSize = Math.min(this.lookCost * TICKS_PER_VALUE, Math.max(WIDE_GAP, tick));
      const wanted = tick + Math.floor(forSize);
      this.nextLook = usualLookAfter(tick);
      // A game that reads ahead has been told the usual ticks, and can be read at no others.
      if (!run.session.readsAhead) this.nextLook = Math.max(this.nextLook, wanted);
      else while (this.nextLook < wanted) this.nextLook = usualLookAfter(this.nextLook);
    }
    this.nextProbe = this.followDeadline();
    return Math.min(this.nextLook, this.nextProbe);
  }

  /** The looks can be told ahead while the state is small, and no probe can begin among them. */
  stopTick(): number {
    const { tick, deadline, lastsAtDeadline, game } = this.run;
    const probeAt = lastsAtDeadline
      ? Infinity
      : deadline - frozenSpan(deadline, game.ticksPerSecond);
    const isSmall = this.lastLook >= 0 && this.lookCost * TICKS_PER_VALUE <= GAP.max;
    return Math.min(isSmall && probeAt > tick ? probeAt : this.nextLook, this.nextProbe);
  }

  readsUntil(lastTick: number): ReadTicks {
    const save: number[] = [];
    for (let tick = this.nextLook; tick <= lastTick; tick = usualLookAfter(tick)) save.push(tick);
    return { save };
  }

  onEnd(run: ObservedRun): void {
    const mayGrow = run.tick >= LONG_RUN_TICKS && this.growth?.mayShowBy(run.tick) === true;
    // The final hash has walked the state already.
    if (mayGrow || run.endsWithNaN) this.lookAtState(mayGrow);
    if (mayGrow) this.found = this.growth?.symptoms(run.game.allow) ?? [];
    // An `agents` hook that changes the world can do no harm once the run is over.
    if (run.has('agents')) this.look(-1, (nans) => nans.addAgents(run));
  }

  review(playAgain: PlayAgain): Promise<void> | undefined {
    this.noteMetrics();
    const span = this.spanToCheck();
    return this.nans || span || this.found.length > 0 ? this.followUp(playAgain, span) : undefined;
  }

  result(): Symptom[] {
    this.noteMetrics();
    const { nans, errors, found } = this;
    if (!nans && !errors) return found;
    const all = [...(nans?.symptoms() ?? []), ...(errors?.symptoms() ?? []), ...found];
    return all.sort((a, b) => a.tick - b.tick);
  }

  private lookAtState(withSizes: boolean): void {
    const { run } = this;
    const growth = withSizes ? this.growth : undefined;
    growth?.begin(run.tick);
    this.look(this.lastLook, (nans) => {
      this.lookCost = lookAtState(run, nans, growth);
      this.lastLook = run.tick;
    });
  }

  /** `after` is the tick of the last such look. */
  private look(after: number, search: (nans: NanPlaces) => void): void {
    const found = new NanPlaces(this.run.game.allow);
    this.unnoticed(() => search(found));
    if (found.byPattern.size === 0) return;
    this.nans ??= new NanSightings();
    this.nans.add(found, after, this.run.tick);
  }

  /** A hook that fails in a look is not the run's fault. A `save` that stays broken fails at the run's end. */
  private unnoticed<T>(read: () => T): T | undefined {
    [this.isLooking, this.gameLog.isMuted] = [true, true];
    try {
      return read();
    } catch {
      return undefined;
    } finally {
      [this.isLooking, this.gameLog.isMuted] = [false, false];
    }
  }

  private noteMetrics(): void {
    if (!this.run?.telemetry.nanMetrics?.size) return;
    this.nans ??= new NanSightings();
    this.nans.addMetrics(this.run);
  }

  /** Probes the last ticks before the run would time out, and gives the next tick that this needs. */
  private followDeadline(): number {
    const { run } = this;
    const { tick, deadline } = run;
    if (run.lastsAtDeadline) return Infinity;
    if (this.probe?.deadline !== deadline) {
      this.probe = undefined;
      const from = deadline - frozenSpan(deadline, run.game.ticksPerSecond);
      if (tick !== from || run.ending) return tick < from ? from : Infinity;
      this.probe = this.unnoticed(() => new FreezeProbe(run));
    }
    const next = this.unnoticed(() => this.probe?.onTick(run));
    if (next === undefined) this.probe = undefined;
    return next ?? Infinity;
  }

  /** Gives the last ticks over which the run may be frozen, if it timed out and the probe leaves that open. */
  private spanToCheck(): number | undefined {
    const { ending, tick, game, limits } = this.run;
    const limit = ending && TIMEOUT_LIMITS[ending.verdict];
    const waited = limit ? secondsToTicks(limits[limit], game.ticksPerSecond ?? 1) : this.frozenFor;
    if (!waited || ending?.fault || isAllowed(game.allow, 'frozen')) return undefined;
    const span = Math.min(waited, frozenSpan(tick, game.ticksPerSecond));
    const gap = this.run.session.longestGap?.('save', tick - span) ?? 0;
    if (gap > span * MAX_GAP_SHARE) return undefined;
    if (this.probe?.fromTick !== tick - span || this.probe.deadline !== tick)
      this.probe = undefined;
    return span >= MIN_FROZEN_TICKS && this.probe?.cameBack !== false ? span : undefined;
  }

  /** The looks at a growing state lie far apart, and a list may have filled up since the last. */
  private async confirmGrowth(playAgain: PlayAgain): Promise<void> {
    const { tick, stateHash, game } = this.run;
    const growth = new Growth();
    // A world fills its lists in its first ticks, which says nothing of its rate.
    const ticks = spread(0, tick, GROWTH_LOOKS).slice(1);
    const outcome = await lookAgainAt(playAgain, ticks, (again) => {
      growth.begin(again.tick);
      lookAtState(again, new NanPlaces(game.allow), growth);
    });
    if (outcome?.stateHash === stateHash) this.found = growth.symptoms(game.allow);
  }

  private async followUp(playAgain: PlayAgain, span: number | undefined): Promise<void> {
    await this.nans?.locate(playAgain, this.lookCost + (this.run.session.readCost ?? 0));
    if (this.found.length > 0) await this.confirmGrowth(playAgain);
    if (!span) return;
    const { tick: endTick, stateHash, game } = this.run;
    const { found, probe } = this;
    // The probe's word stands if a further play differs, or ends the process.
    if (probe) this.found = [...found, { kind: 'frozen', tick: probe.fromTick, approximate: true }];
    const ticksPerSecond = game.ticksPerSecond ?? 1;
    const frozen = await findFreeze(playAgain, { endTick, stateHash, span, ticksPerSecond });
    if (frozen !== 'unrepeatable') this.found = frozen ? [...found, frozen] : found;
  }
}
