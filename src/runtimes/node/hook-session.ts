// The session of a `defineGame` adapter, whose hooks are called in this thread. It uses no Node
// built-ins, so that the doctor can also run it in a page.

import { hooksOf } from '../../game/check-game.js';
import { type Async, endlessScenariosOf, type Game, type Setup } from '../../game/contract.js';
import { createMovesBot } from '../../game/moves-bot.js';
import { createBotRandom } from '../../game/random.js';
import { HOOK } from '../../play/call-state.js';
import { copyInputs, wrongResult } from '../../play/hook-results.js';
import type { TraceAnswer, TraceRequest } from '../../play/query/trace.js';
import type {
  FaultSource,
  GameInfo,
  GameSession,
  SavedState,
  TickListener,
} from '../../play/session.js';
import { TickTimer, type TickTimes, type TimingSettings } from '../../play/tick-timer.js';
import type { GameClock } from '../../play/time/game-clock.js';
import { WorkClock } from '../../play/time/work-clock.js';
import { decode } from '../../state/encode.js';
import { cloneJson, type Json } from '../../state/json.js';
import { HookReader } from './hook-reader.js';
import { Tracer } from './trace/tracer.js';

/** What a session needs from the place where the game's modules were evaluated. */
export interface HookHost extends FaultSource {
  clock: GameClock;
  workClock?: WorkClock;
  /** Makes the virtual `Math.random` follow this seed. */
  setSeed(seed: number): void;
}

type Bot = (world: unknown, tick: number) => unknown;

export function gameInfoOf(adapter: Game): GameInfo {
  const { name, ticksPerSecond = null, cellSize = 1, ignore = [], isolate = true } = adapter;
  return {
    name,
    ticksPerSecond,
    cellSize,
    ignore,
    isolate,
    endless: endlessScenariosOf(adapter),
    score: adapter.score && { metric: adapter.score.metric, better: adapter.score.better },
    allow: adapter.allow ?? [],
    hooks: hooksOf(adapter),
    builtInBot: !adapter.bot && adapter.moves !== undefined,
  };
}

export class HookSession implements GameSession {
  readonly adapter: Game;
  readonly game: GameInfo;
  readonly faults: HookHost;
  readonly clock: GameClock;
  readonly read: HookReader;
  world: unknown;
  tick = 0;
  isOpen = false;
  private setup!: Setup;
  private bot: Bot | undefined;
  private tracer: Tracer | undefined;
  private timer: TickTimer | undefined;

  constructor(adapter: Game, host: HookHost) {
    this.adapter = adapter;
    this.game = gameInfoOf(adapter);
    this.faults = host;
    this.clock = host.clock;
    this.read = new HookReader(this);
  }

  /** Marks the start of a call into the game. */
  enter(hook: number): void {
    this.faults.calls.enter(hook, this.tick);
  }

  open(setup: Setup, from?: SavedState): Promise<void> {
    this.setup = setup;
    this.tick = from?.tick ?? 0;
    this.faults.setSeed(setup.seed);
    this.clock.begin(this.tick, this.game.ticksPerSecond ?? 1);
    return this.makeWorld(from?.state);
  }

  /** Every tick awaits as often as any other, or a game's own promises would run at other ticks. */
  async advance(listener: TickListener): Promise<void> {
    const { adapter, clock, timer } = this;
    const { emit } = listener;
    timer?.resume();
    do {
      const given = listener.inputs();
      const inputs = Array.isArray(given) ? given : await given;
      this.enter(HOOK.tick);
      let timing = timer !== undefined && this.tick >= timer.dueTick ? timer : undefined;
      timing?.begin(this.tick);
      const result = adapter.tick(this.world, inputs, { tick: this.tick, emit });
      const isAsync = isThenable(result);
      // The await below is Runback's, unless the game has a promise or a timer to go on with.
      if (timing && !isAsync && clock.pending === 0) {
        timing.end(this.tick);
        timing = undefined;
      }
      await (isAsync ? clock.wait(result) : undefined);
      const timers = clock.finishTick();
      if (timers) await timers;
      timing?.end(this.tick);
      this.tick++;
    } while (listener.onTick());
    timer?.pause(this.tick);
  }

  timeTicks(settings: TimingSettings): () => TickTimes {
    const timer = new TickTimer(this.faults.workClock ?? new WorkClock(), settings, this.tick);
    this.timer = timer;
    return () => timer.result();
  }

  trace(request: TraceRequest): TraceAnswer {
    this.tracer ??= new Tracer(this);
    return this.tracer.answer(request);
  }

  askBot(): Async<Json[]> {
    if (!this.adapter.bot && !this.adapter.moves) return [];
    this.bot ??= this.createBot();
    this.enter(HOOK.bot);
    return this.clock.catchUpBot()?.then(() => this.callBot()) ?? this.callBot();
  }

  async close(): Promise<void> {
    this.isOpen = false;
    this.enter(HOOK.dispose);
    if (this.adapter.dispose) await this.clock.wait(this.adapter.dispose(this.world));
  }

  /** Goes on from a loaded copy of this state. The old world goes first, since two may not live at once. */
  async reload(state: Json): Promise<void> {
    await this.close();
    this.clock.dropWorldTimers();
    await this.makeWorld(state);
  }

  private async makeWorld(state: Json | undefined): Promise<void> {
    const { adapter } = this;
    const hook = state === undefined ? 'create' : 'load';
    this.enter(HOOK.idle);
    const saved = state === undefined ? undefined : decode(state);
    this.enter(HOOK[hook]);
    this.world = await this.clock.wait(
      hook === 'load' ? adapter.load?.(saved, this.copySetup()) : adapter.create(this.copySetup()),
    );
    if (this.world === undefined) throw wrongResult(`${hook}()`, this.world, 'the world');
    this.isOpen = true;
  }

  private createBot(): Bot {
    const setup = this.copySetup();
    this.enter(HOOK.bot);
    const { adapter } = this;
    const random = createBotRandom(setup.seed);
    if (!adapter.bot) {
      const movesOf = (world: unknown) =>
        copyInputs(adapter.moves?.(world, random), 'moves() returned');
      return createMovesBot(movesOf, random);
    }
    const bot = adapter.bot({ ...setup, random });
    if (typeof bot === 'function') return bot;
    throw wrongResult('bot()', bot, 'a function: (world, tick) => inputs');
  }

  private callBot(): Async<Json[]> {
    const bot = this.bot as Bot;
    const answer = bot(this.world, this.tick);
    return Array.isArray(answer) ? copyInputs(answer) : this.clock.wait(answer).then(copyInputs);
  }

  /** A game may change what it is handed, and the record must not change with it. */
  private copySetup(): Setup {
    const { scenario, seed, options } = this.setup;
    return { scenario, seed, options: cloneJson(options) };
  }
}

function isThenable(value: unknown): boolean {
  return typeof (value as Partial<PromiseLike<unknown>> | null | undefined)?.then === 'function';
}
