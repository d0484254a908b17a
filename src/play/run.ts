import type { InputLog } from '../formats/recording.js';
import type { Ending, Outcome } from '../formats/run-record.js';
import type { Async, Game, Setup, Status } from '../game/contract.js';
import type { Limits } from '../game/limits.js';
import { compileIgnore, type Ignore } from '../state/ignore.js';
import type { Json } from '../state/json.js';
import { HOOK } from './call-state.js';
import { errorEnding, faultEnding, SessionStopped } from './faults.js';
import { encodeResult, encodeWhole, hashResult } from './hook-results.js';
import { type InputSource, inputSourceOf } from './input-source.js';
import { ABORTED, Judge } from './judge.js';
import { MetricsSampler } from './metrics-sampler.js';
import type { ObservedRun, Observer } from './observer.js';
import type { GameInfo, GameSession, SavedState, TickListener, WorldReader } from './session.js';
import { TelemetryLog } from './telemetry.js';

/** All that decides how a run plays, but for its seed. */
export interface RunRequest {
  readonly setup: Omit<Setup, 'seed'> & { limits: Limits };
  readonly from?: SavedState;
  /** These inputs are played in place of the bot's. */
  readonly inputs?: InputLog;
  /** The bot takes over from `inputs` at this tick. */
  readonly botFrom?: number;
  /** The run plays to this tick, whatever the outcome and the game-time limits, unless it faults. */
  readonly stop?: { atTick: number };
  /** The metrics are sampled only at the end. */
  readonly skipMetrics?: boolean;
}

const REACHED: Ending = { verdict: 'aborted', reason: 'reached the last tick asked for' };

/** One play of a setup: it feeds a session its inputs, judges each tick, and shows it to observers. */
export class Run implements ObservedRun {
  readonly session: GameSession;
  readonly game: GameInfo;
  readonly read: WorldReader;
  readonly telemetry = new TelemetryLog();
  status: Status = {};
  ending: Ending | undefined;
  error: unknown;
  stateHash: string | null = null;
  endsWithNaN = false;
  readonly ignore: Ignore | undefined;
  readonly judge: Judge;
  private readonly request: RunRequest;
  private readonly seed: number;
  private readonly inputSource: InputSource;
  private readonly observers: Observer[];
  private readonly inputObservers: Observer[];
  private readonly tickObservers: { observer: Observer; dueTick: number }[];
  private dueTick = 0;
  private started = false;
  private paused = false;
  private interruptions: (() => Promise<void>)[] = [];
  private sampledAt = -1;
  private firstHash: string | undefined;
  private diagnostics: Json = null;

  constructor(
    session: GameSession,
    request: RunRequest,
    seed: number,
    observers: Observer[] = [],
    inputSource = inputSourceOf(request.inputs, request.botFrom),
  ) {
    this.session = session;
    this.game = session.game;
    this.read = session.read;
    this.request = request;
    this.seed = seed;
    this.inputSource = inputSource;
    const { limits, scenario } = request.setup;
    this.judge = new Judge(
      limits,
      this.game.ticksPerSecond ?? 1,
      this.game.endless.includes(scenario),
    );
    if (request.from?.judge) this.judge.restore(request.from.judge);
    this.ignore = compileIgnore(this.game.ignore);
    const sampled = this.has('metrics') && !request.skipMetrics;
    const sampler = () =>
      new MetricsSampler(
        this.game.ticksPerSecond ?? 1,
        () => this.sampleMetrics(),
        request.from?.tick,
      );
    this.observers = sampled ? [sampler(), ...observers] : observers;
    this.inputObservers = observers.filter(({ onInputs }) => onInputs);
    this.tickObservers = this.observers
      .filter(({ onTick }) => onTick)
      .map((observer) => ({ observer, dueTick: 0 }));
  }

  get tick(): number {
    return this.session.tick;
  }

  get limits(): Limits {
    return this.request.setup.limits;
  }

  get deadline(): number {
    return this.request.stop?.atTick ?? this.judge.deadline;
  }

  get lastsAtDeadline(): boolean {
    return !this.request.stop && this.judge.lastsAtDeadline;
  }

  has(hook: keyof Game): boolean {
    return this.game.hooks.includes(hook);
  }

  /** Plays until the run is over, or until an observer pauses it. Calling it again goes on from there. */
  async play(): Promise<void> {
    this.paused = false;
    try {
      if (!this.started) await this.start();
      while (!this.ending && !this.paused) {
        const interruption = this.interruptions.shift();
        await (interruption ? interruption() : this.session.advance(this.listener));
      }
    } catch (error) {
      this.fail(error);
    }
    if (this.ending && this.session.isOpen) await this.finish();
  }

  pause(): void {
    this.paused = true;
  }

  interrupt(work: () => Promise<void>): void {
    this.interruptions.push(work);
  }

  end(ending: Ending): void {
    if (!this.ending?.fault) this.ending = ending;
  }

  outcome(): Outcome {
    const { verdict, reason, fault, lasted } = this.ending as Ending;
    const { tick: ticks, stateHash, diagnostics } = this;
    const blockedRequests = this.session.blockedRequests?.();
    const realTimeUses = this.session.realTimeUses?.();
    const telemetry = this.telemetry.summarize();
    Object.assign(telemetry.reportedHashes ?? {}, this.session.givenHashes?.());
    return {
      verdict,
      reason,
      ticks,
      stateHash,
      ...telemetry,
      diagnostics,
      fault,
      ...(lasted && { lasted }),
      ...(blockedRequests?.length && { blockedRequests }),
      ...(realTimeUses?.length && { realTimeUses }),
    };
  }

  beginOwnWork(): void {
    this.session.faults.calls.enter(HOOK.idle, this.tick);
  }

  state(): Json {
    return encodeResult('save', this.read.state('save'), this.ignore);
  }

  capture(): Json {
    return encodeWhole(this.read.state('save'), this.ignore);
  }

  hashState(publicOnly = false): string {
    return hashResult('save', this.read.state('save'), this.ignore, publicOnly);
  }

  checkpointHash(publicOnly = false): string {
    const hook = this.has('fingerprint') ? 'fingerprint' : 'save';
    return hashResult(hook, this.read.state(hook), this.ignore, publicOnly);
  }

  startHash(): string {
    this.firstHash ??= this.checkpointHash();
    return this.firstHash;
  }

  private readonly listener: TickListener = {
    inputs: (): Async<Json[]> => {
      const inputs = this.inputSource.next(this.session);
      return Array.isArray(inputs) ? this.showInputs(inputs) : inputs.then(this.showInputs);
    },
    inputsUntil: (tick) => this.inputSource.ahead(this.tick, tick),
    emit: (type, data) => {
      const event = this.telemetry.emit(this.tick, type, data);
      for (const observer of this.observers) observer.onEvent?.(event);
    },
    onTick: () => {
      const { tick } = this;
      const status = this.read.status();
      this.status = status;
      this.telemetry.noteStatus(status, tick);
      const broken = this.read.brokenInvariant();
      this.ending =
        broken === undefined
          ? this.verdictOn(status)
          : faultEnding('invariant', broken, { hook: 'invariants', tick });
      if (tick >= this.dueTick) this.showTick();
      return this.ending === undefined && !this.paused && this.interruptions.length === 0;
    },
    untilTick: () =>
      Math.min(this.session.readsAhead ? this.stopTick() : this.dueTick, this.deadline),
    readsUntil: (tick) => Object.assign({}, ...this.observers.map((it) => it.readsUntil?.(tick))),
  };

  private async start(): Promise<void> {
    const { setup, from } = this.request;
    this.started = true;
    for (const observer of this.observers) observer.onStart?.(this);
    await this.session.open({ ...setup, seed: this.seed }, from, this.listener.emit);
    this.listener.onTick();
  }

  private readonly showInputs = (inputs: Json[]): Json[] => {
    for (const observer of this.inputObservers) observer.onInputs?.(this.tick, inputs);
    return inputs;
  };

  private showTick(): void {
    const { tick } = this;
    let dueTick = Infinity;
    for (const entry of this.tickObservers) {
      if (tick >= entry.dueTick) entry.dueTick = entry.observer.onTick?.(this) as number;
      if (entry.dueTick < dueTick) dueTick = entry.dueTick;
    }
    this.dueTick = dueTick;
  }

  private stopTick(): number {
    return Math.min(...this.tickObservers.map((it) => it.observer.stopTick?.() ?? it.dueTick));
  }

  private verdictOn(status: Status): Ending | undefined {
    const { stop } = this.request;
    const { stopRequested } = this.session.faults.calls;
    if (!stop) return this.judge.judge(status, this.tick, stopRequested);
    if (this.tick >= stop.atTick) return REACHED;
    return stopRequested ? ABORTED : undefined;
  }

  private sampleMetrics(): void {
    if (this.sampledAt === this.tick) return;
    this.sampledAt = this.tick;
    this.telemetry.noteMetrics(this.read.metrics(), this.tick);
  }

  private async finish(): Promise<void> {
    if (this.has('metrics')) this.attempt(() => this.sampleMetrics());
    this.attempt(() => {
      const met = { nan: false };
      this.stateHash = hashResult('save', this.read.state('save'), this.ignore, false, met);
      this.endsWithNaN = met.nan;
    });
    this.attempt(() => {
      for (const observer of this.observers) observer.onEnd?.(this);
    });
    this.attempt(() => {
      this.diagnostics = this.read.diagnostics();
    });
    await this.session.close().catch((error) => this.fail(error));
  }

  private attempt(call: () => void): void {
    try {
      call();
    } catch (error) {
      this.fail(error);
    }
  }

  private fail(error: unknown): void {
    const { faults } = this.session;
    const call = { hook: faults.calls.hook, tick: this.tick };
    if (!this.ending?.fault) this.error = error;
    // Reading a large source map is slow, and is not the game hanging.
    this.beginOwnWork();
    this.end(error instanceof SessionStopped ? ABORTED : errorEnding(faults, error, call));
  }
}
