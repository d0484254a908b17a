import { type InputLog, readInputs } from '../formats/recording.js';
import type { Ending, GameEvent, Outcome } from '../formats/run-record.js';
import type { Game, Setup, Status } from '../game/contract.js';
import { type Limits, secondsToTicks } from '../game/limits.js';
import { createBotRandom } from '../game/random.js';
import { decode } from '../state/encode.js';
import { compileIgnore, type Ignore } from '../state/ignore.js';
import { cloneJson, type Json } from '../state/json.js';
import { type CallState, HOOK } from './call-state.js';
import { describeError, type Explanation, faultEnding } from './faults.js';
import {
  checkStatus,
  copyInputs,
  copyResult,
  encodeResult,
  encodeWhole,
  hashResult,
  wrongResult,
} from './hook-results.js';
import { ABORTED, Judge } from './judge.js';
import { type Recent, TelemetryLog } from './telemetry.js';
import type { GameClock } from './time/game-clock.js';

/** What a run needs from the place where it executes. */
export interface Host {
  calls: CallState;
  clock: GameClock;
  explain(error: unknown): Explanation;
  /** Takes what belongs to this machine, such as a build's path, out of a message. */
  tidy(message: string): string;
}

/** Is shown the run at its first tick, and returns the next tick that it wants to see. */
export type Watcher = (run: Run) => number;

export interface RunSpec {
  setup: Setup;
  limits: Limits;
  /** Begin with `load` of this saved state, in place of `create`. */
  from?: { tick: number; state: unknown };
  /** Inputs to play in place of the bot's. */
  replay?: InputLog;
  /** Play to this tick, whatever the outcome and the game-time limits. Only a fault ends it early. */
  until?: number;
  /** Receives the bot's inputs. */
  record?(tick: number, inputs: Json[]): void;
  /** Sample the metrics only at the end. */
  skipMetrics?: boolean;
  watchers?: Watcher[];
  /** Is shown the run once it is over, if it had a world, before that is disposed of. */
  atEnd?(run: Run): void;
  onEvent?(event: GameEvent): void;
  /** Is asked between two ticks, and the run waits for a promise that it gives. */
  gate?(run: Run): Promise<void> | undefined;
  /** Is called last thing before each call of `tick`. */
  beforeTick?(tick: number, inputs: Json[]): void;
}

type Bot = (world: unknown, tick: number) => unknown;

const REACHED: Ending = { verdict: 'aborted', reason: 'reached the last tick asked for' };

/** One play of a setup. Playing, replaying and checking all drive this one tick loop. */
export class Run {
  readonly game: Game;
  readonly clock: GameClock;
  readonly telemetry = new TelemetryLog();
  world: unknown;
  tick = 0;
  /** At this tick. */
  status: Status = {};
  private readonly spec: RunSpec;
  private readonly host: Host;
  private readonly calls: CallState;
  private readonly judge: Judge;
  private readonly ignore: Ignore | undefined;
  private readonly invariants: { name: string; check(world: unknown): unknown }[];
  private readonly watchers: { watch: Watcher; due: number }[];
  private due = 0;
  private sampledAt = -1;
  private created = false;
  private ending: Ending | undefined;
  private stateHash: string | null = null;
  private diagnostics: Json = null;

  constructor(game: Game, spec: RunSpec, host: Host) {
    this.game = game;
    this.spec = spec;
    this.host = host;
    this.calls = host.calls;
    this.clock = host.clock;
    this.judge = new Judge(spec.limits, game.ticksPerSecond ?? 1);
    this.ignore = compileIgnore(game.ignore);
    this.invariants = Object.entries(game.invariants ?? {}).map(([name, check]) => ({
      name,
      check,
    }));
    const sampled = game.metrics && !spec.skipMetrics;
    const watchers = [...(sampled ? [this.sampleEachSecond()] : []), ...(spec.watchers ?? [])];
    this.watchers = watchers.map((watch) => ({ watch, due: 0 }));
  }

  async play(): Promise<void> {
    try {
      this.world = await this.clock.wait(this.makeWorld());
      if (this.world === undefined) {
        throw wrongResult(`${this.calls.hook}()`, this.world, 'the world');
      }
      this.created = true;
      await this.loop();
    } catch (error) {
      this.fail(error);
    }
    if (this.created) await this.finish();
  }

  /** Ends the run from outside the loop. The first fault stands. */
  end(ending: Ending): void {
    if (!this.ending?.fault) this.ending = ending;
  }

  outcome(): Outcome {
    const { verdict, reason, fault } = this.ending as Ending;
    const { tick: ticks, stateHash, diagnostics } = this;
    return {
      verdict,
      reason,
      ticks,
      stateHash,
      ...this.telemetry.summarize(),
      diagnostics,
      fault,
    };
  }

  recent(): Recent {
    return this.telemetry.recent();
  }

  /** Marks the start of a call into the game. */
  enter(hook: number): void {
    this.calls.enter(hook, this.tick);
  }

  /** The encoded `save`, less `ignore`. */
  state(): Json {
    return encodeResult('save', this.read('save'), this.ignore);
  }

  /** The encoded `save`, whole, as `load` needs it. */
  capture(): Json {
    return encodeWhole(this.read('save'), this.ignore);
  }

  /** The hash of `state()`. */
  hashState(publicOnly = false): string {
    return hashResult('save', this.read('save'), this.ignore, publicOnly);
  }

  checkpointHash(publicOnly = false): string {
    const hook = checkpointHook(this.game);
    return hashResult(hook, this.read(hook), this.ignore, publicOnly);
  }

  /** Goes on from a loaded copy of the world. The old one goes first: two may not live at once. */
  async reload(): Promise<void> {
    const { game, world } = this;
    const saved = decode(this.capture());
    this.enter(HOOK.dispose);
    await this.clock.wait(game.dispose?.(world));
    this.created = false;
    this.clock.dropWorldTimers();
    this.enter(HOOK.load);
    this.world = await this.clock.wait(game.load?.(saved, this.copySetup()));
    if (this.world === undefined) throw wrongResult('load()', this.world, 'the world');
    this.created = true;
  }

  /** Calls a hook whose result is about to be encoded, which is Runback's work and not the game's. */
  private read(hook: 'save' | 'fingerprint'): unknown {
    this.enter(HOOK[hook]);
    const state = this.game[hook]?.(this.world);
    this.calls.beginEncoding();
    return state;
  }

  private makeWorld(): unknown {
    const { from } = this.spec;
    this.tick = from?.tick ?? 0;
    this.clock.begin(this.tick, this.game.ticksPerSecond ?? 1);
    this.enter(from ? HOOK.load : HOOK.create);
    return from
      ? this.game.load?.(from.state, this.copySetup())
      : this.game.create(this.copySetup());
  }

  private async loop(): Promise<void> {
    const { game, telemetry, clock } = this;
    const { replay, record, gate, beforeTick, onEvent } = this.spec;
    const logged = replay && readInputs(replay);
    const emit = (type: string, data?: unknown) => {
      const event = telemetry.emit(this.tick, type, data);
      onEvent?.(event);
    };
    let bot: Bot | undefined;
    while (this.readTick()) {
      const waiting = gate?.(this);
      if (waiting) await waiting;
      if (this.ending) break;
      const { tick, world } = this;
      let inputs: Json[];
      if (logged) inputs = logged(tick);
      else if (game.bot) {
        bot ??= this.createBot();
        this.enter(HOOK.bot);
        const botTimers = clock.catchUpBot();
        if (botTimers) await botTimers;
        const answer = bot(world, tick);
        inputs = copyInputs(Array.isArray(answer) ? answer : await clock.wait(answer));
        if (record) record(tick, inputs);
      } else inputs = [];
      if (beforeTick) beforeTick(tick, inputs);
      this.enter(HOOK.tick);
      const result = game.tick(world, inputs, { tick, emit });
      await (isThenable(result) ? clock.wait(result) : undefined);
      const timers = clock.finishTick();
      if (timers) await timers;
      this.tick++;
    }
  }

  /** Reads status and invariants, and says whether the run goes on. */
  private readTick(): boolean {
    const { world, tick } = this;
    this.enter(HOOK.status);
    const status = checkStatus(this.game.status(world, tick));
    this.status = status;
    this.telemetry.noteStatus(status, tick);
    this.ending = this.brokenInvariant() ?? this.verdictOn(status);
    if (tick >= this.due) this.visitWatchers();
    return this.ending === undefined;
  }

  private brokenInvariant(): Ending | undefined {
    for (const { name, check } of this.invariants) {
      this.enter(HOOK.invariants);
      const holds = check(this.world);
      if (holds === false) return faultEnding('invariant', name, this.calls);
      if (holds !== true) throw wrongResult(`invariants.${name}()`, holds, 'true or false');
    }
    return undefined;
  }

  private verdictOn(status: Status): Ending | undefined {
    const { until } = this.spec;
    const { stopRequested } = this.calls;
    if (until === undefined) return this.judge.judge(status, this.tick, stopRequested);
    if (this.tick >= until) return REACHED;
    return stopRequested ? ABORTED : undefined;
  }

  private visitWatchers(): void {
    let due = Infinity;
    for (const watcher of this.watchers) {
      if (this.tick >= watcher.due) watcher.due = watcher.watch(this);
      if (watcher.due < due) due = watcher.due;
    }
    this.due = due;
  }

  private sampleEachSecond(): Watcher {
    const ticksPerSecond = this.game.ticksPerSecond ?? 1;
    let second = Math.floor((this.spec.from?.tick ?? 0) / ticksPerSecond);
    return () => {
      this.sampleMetrics();
      return ticksPerSecond <= 1 ? this.tick + 1 : secondsToTicks(++second, ticksPerSecond);
    };
  }

  private sampleMetrics(): void {
    if (!this.game.metrics || this.sampledAt === this.tick) return;
    this.sampledAt = this.tick;
    this.enter(HOOK.metrics);
    this.telemetry.noteMetrics(this.game.metrics(this.world), this.tick);
  }

  private createBot(): Bot {
    const setup = this.copySetup();
    this.enter(HOOK.bot);
    const bot = this.game.bot?.({ ...setup, random: createBotRandom(setup.seed) });
    if (typeof bot !== 'function') {
      throw wrongResult('bot()', bot, 'a function: (world, tick) => inputs');
    }
    return bot;
  }

  /** A game may change what it is handed, and the record must not. */
  private copySetup(): Setup {
    const { scenario, seed, options } = this.spec.setup;
    return { scenario, seed, options: cloneJson(options) };
  }

  private async finish(): Promise<void> {
    const { game, world } = this;
    this.attempt(() => this.sampleMetrics());
    this.attempt(() => {
      this.stateHash = this.hashState();
    });
    this.attempt(() => this.spec.atEnd?.(this));
    this.attempt(() => {
      this.enter(HOOK.diagnostics);
      const found = game.diagnostics?.(world) ?? null;
      this.diagnostics = copyResult(found, 'diagnostics() returned', 'diagnostics');
    });
    try {
      this.enter(HOOK.dispose);
      if (game.dispose) await this.clock.wait(game.dispose(world));
    } catch (error) {
      this.fail(error);
    }
  }

  private attempt(call: () => void): void {
    try {
      call();
    } catch (error) {
      this.fail(error);
    }
  }

  private fail(error: unknown): void {
    const { host } = this;
    const place = { hook: this.calls.hook, tick: this.tick };
    // Reading a large source map is slow, and is not the game hanging.
    this.enter(HOOK.idle);
    this.end(faultEnding('error', host.tidy(describeError(error)), place, host.explain(error)));
  }
}

function isThenable(value: unknown): boolean {
  return typeof (value as Partial<PromiseLike<unknown>> | null | undefined)?.then === 'function';
}

export function checkpointHook(game: Game): 'fingerprint' | 'save' {
  return game.fingerprint ? 'fingerprint' : 'save';
}
