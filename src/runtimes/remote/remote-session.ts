// The worker's half of the protocol: a session whose game runs in another process.
import type { Async, Setup, Status } from '../../game/contract.js';
import type { Hook } from '../../game/hooks.js';
import { HOOK } from '../../play/call-state.js';
import { Stride } from '../../play/clock-stride.js';
import { SessionFault, SessionStopped } from '../../play/faults.js';
import type {
  AheadHook,
  FaultSource,
  GameInfo,
  GameSession,
  SavedState,
  TickListener,
} from '../../play/session.js';
import type { TickTimes, TimingSettings } from '../../play/tick-timer.js';
import type { Json } from '../../state/json.js';
import {
  type Answer,
  type Entry,
  hookOfRead,
  JUDGING_HOOKS,
  type JudgingHook,
  type LogEntry,
  type Order,
  type ReadOrder,
} from './protocol.js';
import { RemoteReader } from './remote-reader.js';

/** An order lasts about this long, so that a stop is soon heard and a journal stays short. */
const ORDER_MS = 50;

/** What a remote session needs of its runtime. */
export interface RemoteHost extends FaultSource {
  /**
   * Gives an order's answer, or `undefined` if the run was stopped while it waited. A `read` must be
   * answered with no promise.
   */
  exchange(order: Order): Async<Answer | undefined>;
  /** `calls` has the line's hook and tick. */
  log(entry: LogEntry): void;
  /** The game follows `readAt`. */
  readonly readsAhead?: boolean;
  /** Default: 1. Later orders are sized by how long the last one took. */
  readonly firstOrderTicks?: number;
}

export class RemoteSession implements GameSession {
  readonly game: GameInfo;
  readonly faults: RemoteHost;
  readonly read: RemoteReader;
  readonly readCost = 2000;
  readonly readsAhead: boolean | undefined;
  tick = 0;
  isOpen = false;
  status: Status = {};
  broken: string | undefined;
  /** The game has made these reads as it played. */
  aheadReads: Partial<Record<AheadHook, { tick: number; value: Json }>> = {};
  /** This answer's fault is raised when the run reads the hook that failed. */
  private failedJudging: Answer | undefined;
  private setup!: Setup;
  private botInputs: Json[] = [];
  private readonly stride = new Stride();
  private orderTicks: number;
  private timing: TimingSettings | undefined;
  private times: TickTimes = {};

  constructor(game: GameInfo, host: RemoteHost) {
    this.game = game;
    this.faults = host;
    this.readsAhead = host.readsAhead;
    this.orderTicks = host.firstOrderTicks ?? 1;
    this.read = new RemoteReader(this);
  }

  async open(setup: Setup, from?: SavedState): Promise<void> {
    this.setup = setup;
    this.aheadReads = {};
    this.tick = from?.tick ?? 0;
    const answer = await this.send({ order: 'open', setup, from });
    this.isOpen = !answer?.fault || isJudging(answer.fault.hook);
    for (const entry of answer?.journal ?? []) this.note(entry);
    if (isJudging(answer?.fault?.hook)) this.failedJudging = answer;
    else this.raiseFault(answer);
  }

  async advance(listener: TickListener): Promise<void> {
    const { timing, stride, tick } = this;
    const until = Math.max(tick + 1, Math.min(listener.untilTick(), tick + this.orderTicks));
    const { log, botFrom } = listener.inputsUntil(until);
    this.timing = undefined;
    stride.begin(until - tick);
    const readAt = this.readsAhead ? listener.readsUntil?.(until) : undefined;
    const answer = await this.send({ order: 'play', until, log, botFrom, readAt, timing });
    // An order that an observer cut short says little of how long a whole one may be.
    if (until - tick === this.orderTicks || stride.elapsedMs > ORDER_MS)
      this.orderTicks = stride.next(ORDER_MS);
    if (answer) this.follow(answer, listener);
    this.raiseFault(answer);
  }

  /** The bot has been asked already, where the game runs. */
  askBot(): Json[] {
    return this.botInputs;
  }

  timeTicks(settings: TimingSettings): () => TickTimes {
    this.timing = settings;
    return () => this.times;
  }

  async close(): Promise<void> {
    if (!this.isOpen) return;
    this.isOpen = false;
    const answer = await this.send({ order: 'close' });
    this.times = answer?.times ?? {};
    this.take(answer);
  }

  /** Goes on from a loaded copy of this state, in the same process. */
  async reload(state: Json): Promise<void> {
    await this.close();
    await this.open(this.setup, { tick: this.tick, state });
  }

  raiseFaultOf(hook: JudgingHook): void {
    if (this.failedJudging?.fault?.hook === hook) this.raiseFault(this.failedJudging);
  }

  /** Gives the encoded result of a hook. */
  ask(order: ReadOrder): Json {
    if (!this.isOpen) throw new SessionFault('exit', 'the game has ended');
    const answer = this.send(order) as Answer | undefined;
    this.take(answer);
    // What is wrong with the value is that hook's fault.
    this.faults.calls.enter(HOOK[hookOfRead(order)], this.tick);
    return answer?.value ?? null;
  }

  /** The runtime watches the game for hangs, so the wait is Runback's own work. */
  private send(order: Order): Async<Answer | undefined> {
    this.faults.calls.enter(HOOK.idle, this.tick);
    return this.faults.exchange(order);
  }

  private take(answer: Answer | undefined): void {
    for (const entry of answer?.journal ?? []) this.note(entry);
    this.raiseFault(answer);
  }

  /**
   * Shows the listener each tick as a local session would. Only a stop can end a run before the
   * journal does, and then the run must still end at the tick that the world is at.
   */
  private follow(answer: Answer, listener: TickListener): void {
    const { tick: lastTick, journal = [], fault } = answer;
    let next = 0;
    const takeWhile = (fits: (entry: Entry) => boolean) => {
      for (; next < journal.length && fits(journal[next] as Entry); next++)
        this.note(journal[next] as Entry, listener);
    };
    const failedAfterTick = isJudging(fault?.hook);
    while (this.tick < lastTick || (fault && !failedAfterTick && this.tick === lastTick)) {
      const { tick } = this;
      const isFailedCall = tick === lastTick;
      this.botInputs = [];
      takeWhile((entry) => entry.tick === tick && ('inputs' in entry || hookOf(entry) === 'bot'));
      if (!isFailedCall || fault?.hook !== 'bot') void listener.inputs();
      takeWhile((entry) => entry.tick <= tick);
      if (isFailedCall) return;
      this.tick++;
      takeWhile((entry) => entry.tick === this.tick && isJudged(entry));
      if (failedAfterTick && this.tick === lastTick) this.failedJudging = answer;
      listener.onTick();
    }
  }

  private note(entry: Entry, listener?: TickListener): void {
    if ('inputs' in entry) this.botInputs = entry.inputs;
    else if ('status' in entry) this.status = entry.status;
    else if ('broken' in entry) this.broken = entry.broken;
    else if ('read' in entry) this.aheadReads[entry.read] = entry;
    else {
      this.faults.calls.enter(HOOK[hookOf(entry) ?? 'tick'], entry.tick);
      if ('event' in entry) listener?.emit(entry.event, entry.data);
      else this.faults.log(entry);
    }
  }

  private raiseFault(answer: Answer | undefined): void {
    if (!answer) {
      this.isOpen = false;
      throw new SessionStopped();
    }
    if (!answer.fault) return;
    const { hook, kind = 'error', message, stack, isFatal } = answer.fault;
    if (kind !== 'error' || isFatal) this.isOpen = false;
    this.faults.calls.enter(HOOK[hook], this.tick);
    throw new SessionFault(kind, message, stack);
  }
}

const isJudging = (hook: Hook | undefined) => JUDGING_HOOKS.some((it) => it === hook);

const hookOf = (entry: Entry) => ('log' in entry ? entry.hook : undefined);

/** These entries come before the judging of their tick, and all others after it. */
function isJudged(entry: Entry): boolean {
  return 'status' in entry || 'broken' in entry || 'read' in entry || isJudging(hookOf(entry));
}
