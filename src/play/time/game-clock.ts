// Game time, and the timers that run on it. Time moves with the ticks, and while a hook awaits a timer.
import { type CallState, HOOK } from '../call-state.js';
import { type Timer, TimerQueue } from './timer-queue.js';

/** The real event loop, on which a game's promises and its reads and writes go on. */
export interface EventLoop {
  /** Resolves once promise callbacks have run, and no read, write or compilation is under way. */
  settle(): Promise<void>;
  /**
   * If a thread, process or socket could answer the game, gives it `ms` of real time, or until
   * `ended()` aborts. It returns no promise if the game has no such peer.
   */
  waitForPeers?(ms: number, ended: () => AbortSignal): Promise<void> | undefined;
}

/** These hooks are called alike in a play and in its replay, so their timers are the game's. */
const GAME_HOOKS = new Set(
  (['module', 'create', 'load', 'tick', 'status', 'invariants', 'dispose'] as const).map(
    (hook) => HOOK[hook],
  ),
);
/** The bot's timers are numbered apart, since a game may keep its own timers' ids in its state. */
const FIRST_BOT_ID = 2 ** 30;
/** Game time is a product of floats, and must not miss a due time by a rounding error. */
const TOLERANCE_MS = 1e-6;

export class GameClock {
  /** How many of the game's timers have fired since the run began. */
  fired = 0;
  private readonly calls: CallState;
  private readonly loop: EventLoop;
  private readonly game = new TimerQueue();
  /** The bot's queue also holds the timers of hooks that only observe. A replay fires none of them. */
  private readonly bot = new TimerQueue();
  private lastGameId = 0;
  private lastBotId = FIRST_BOT_ID;
  private msPerTick = 1000;
  /** What awaited timers have added to the time that the ticks account for. */
  private waitedMs = 0;
  /** How far timers have taken the call `aheadCall` past the start of its tick. */
  private aheadMs = 0;
  private aheadCall = -1;
  private firing: Timer | undefined;
  private waiting: { reject(error: unknown): void; ended?: AbortController } | undefined;
  private serving = false;

  constructor(calls: CallState, loop: EventLoop) {
    this.calls = calls;
    this.loop = loop;
  }

  get nowMs(): number {
    return this.tickStartMs + (this.aheadCall === this.calls.callCount ? this.aheadMs : 0);
  }

  /** How many of the game's timers are pending. No save holds them. */
  get pending(): number {
    return this.game.size;
  }

  /** Drops every timer, as when a run has ended. */
  reset(): void {
    for (const queue of [this.game, this.bot]) queue.retain(() => false);
    [this.lastGameId, this.lastBotId, this.waitedMs] = [0, FIRST_BOT_ID, 0];
  }

  /** Starts a run at `tick`. The timers that modules set count from there. */
  begin(tick: number, ticksPerSecond: number): void {
    this.msPerTick = 1000 / ticksPerSecond;
    const movedMs = tick * this.msPerTick - this.waitedMs;
    this.game.retain((timer) => timer.ofModule, movedMs);
    [this.waitedMs, this.fired] = [0, 0];
  }

  /** Drops the timers of a world that has been disposed of. */
  dropWorldTimers(): void {
    this.game.retain((timer) => timer.ofModule);
  }

  add(timer: Omit<Timer, 'id' | 'ofModule'>): Timer {
    const { hookIndex } = this.calls;
    const id = GAME_HOOKS.has(hookIndex) ? ++this.lastGameId : ++this.lastBotId;
    const ofModule = hookIndex === HOOK.module || (this.firing?.ofModule ?? false);
    const { callback, delayMs, repeats, immediate } = timer;
    const added = { id, callback, delayMs, repeats, immediate, ofModule };
    this.restart(added);
    return added;
  }

  /** Makes a timer due its whole delay from now. */
  restart(timer: Timer): void {
    this.queueOf(timer.id).set(timer, this.dueMsOf(timer));
    if (this.waiting) void this.serveWaitingHook();
  }

  clear(id: number): void {
    this.queueOf(id).delete(id);
  }

  /** Awaits what a hook returned. Whenever only a timer can let it go on, time jumps to that timer. */
  async wait<T>(result: T | PromiseLike<T>): Promise<T> {
    try {
      return await new Promise<T>((resolve, reject) => {
        this.waiting = { reject };
        Promise.resolve(result).then(resolve, reject);
        if (this.currentQueue.size > 0) void this.serveWaitingHook();
      });
    } finally {
      this.waiting?.ended?.abort();
      [this.waiting, this.firing] = [undefined, undefined];
      // The time that a tick waited is counted by `finishTick`, since the tick covers some of it.
      if (this.currentQueue === this.game && this.calls.hookIndex !== HOOK.tick) this.keepAhead(0);
    }
  }

  /** Fires the game's timers that are due by the end of this tick. It returns no promise if none is. */
  finishTick(): Promise<void> | undefined {
    if (this.game.size > 0) {
      const endMs = Math.max(this.nowMs, this.tickStartMs + this.msPerTick);
      if (this.isDue(this.game, endMs))
        return this.fireUntil(this.game, endMs).then(() => this.keepAhead(this.msPerTick));
    }
    this.keepAhead(this.msPerTick);
    return undefined;
  }

  /** Fires the bot's timers that have come due. It returns no promise if none has. */
  catchUpBot(): Promise<void> | undefined {
    const { bot } = this;
    return bot.size > 0 && this.isDue(bot, this.nowMs)
      ? this.fireUntil(bot, this.nowMs)
      : undefined;
  }

  private get tickStartMs(): number {
    return this.calls.tick * this.msPerTick + this.waitedMs;
  }

  private get currentQueue(): TimerQueue {
    return GAME_HOOKS.has(this.calls.hookIndex) ? this.game : this.bot;
  }

  private queueOf(id: number): TimerQueue {
    return id > FIRST_BOT_ID ? this.bot : this.game;
  }

  private dueMsOf({ delayMs }: Timer): number {
    const { nowMs, tickStartMs, msPerTick } = this;
    // A chain of timers with no delay must take some time, or no tick would ever end.
    if (delayMs !== null) return nowMs + (this.firing ? Math.max(1, delayMs) : delayMs);
    const ticksAhead = Math.floor((nowMs - tickStartMs + TOLERANCE_MS) / msPerTick);
    return tickStartMs + (ticksAhead + 1) * msPerTick;
  }

  private isDue(queue: TimerQueue, byMs: number): boolean {
    return (queue.peek()?.dueMs ?? Infinity) <= byMs + TOLERANCE_MS;
  }

  /** Keeps the time by which this call ran past `coveredMs`, so that the clock never goes back. */
  private keepAhead(coveredMs: number): void {
    if (this.aheadCall !== this.calls.callCount) return;
    if (this.aheadMs > coveredMs + TOLERANCE_MS) this.waitedMs += this.aheadMs - coveredMs;
    this.aheadCall = -1;
  }

  private async fireUntil(queue: TimerQueue, endMs: number): Promise<void> {
    try {
      while (this.isDue(queue, endMs)) {
        this.fireFirst(queue);
        await this.loop.settle();
      }
    } finally {
      this.firing = undefined;
    }
  }

  private fireFirst(queue: TimerQueue): void {
    const first = queue.peek();
    if (!first) return;
    const { timer, dueMs } = first;
    this.aheadMs = Math.max(this.nowMs, dueMs) - this.tickStartMs;
    this.aheadCall = this.calls.callCount;
    this.firing = timer;
    if (timer.repeats) queue.set(timer, dueMs + Math.max(1, timer.delayMs ?? 0));
    else queue.delete(timer.id);
    if (queue === this.game) this.fired++;
    timer.callback();
  }

  private async serveWaitingHook(): Promise<void> {
    if (this.serving) return;
    this.serving = true;
    try {
      for (;;) {
        await this.loop.settle();
        const { waiting, currentQueue: queue } = this;
        const first = waiting && queue.peek();
        if (!waiting || !first) return;
        // The hook may be waiting for a peer, whose answer a timeout must not overtake.
        const delay = this.loop.waitForPeers?.(first.dueMs - this.nowMs, () => {
          waiting.ended ??= new AbortController();
          return waiting.ended.signal;
        });
        if (delay) {
          await delay;
          if (this.waiting !== waiting || queue.peek() !== first) continue;
        }
        this.fireFirst(queue);
      }
    } catch (error) {
      this.waiting?.reject(error);
    } finally {
      this.serving = false;
    }
  }
}
