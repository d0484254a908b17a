// Carries one session's orders to a linked program, and makes an exact fault of its loss.
import type { Setup } from '../../../game/contract.js';
import type { Hook } from '../../../game/hooks.js';
import { type CallState, HOOK } from '../../../play/call-state.js';
import { type Explanation, SessionStopped } from '../../../play/faults.js';
import type { FaultSource } from '../../../play/session.js';
import {
  type Answer,
  type Entry,
  hookOfRead,
  type LogEntry,
  type Order,
  type RemoteFault,
} from '../../remote/protocol.js';
import type { RemoteHost } from '../../remote/remote-session.js';
import type { RuntimeHost } from '../../runtime.js';
import { type Connection, ProgramLost } from './connection.js';
import type { LinkedAnswer, LinkedEntry, LinkedOrder } from './messages.js';
import { OrderTimes } from './order-times.js';
import { cutAtWrongResult, wrongRead } from './play-rules.js';
import { partOf, playThrough } from './play-through.js';
import type { Stacks } from './stacks.js';

const MAX_MESSAGE = 2000;

/** What a session needs of its runtime. */
interface LinkedRuntime extends FaultSource {
  readonly host: RuntimeHost;
  readonly stacks: Stacks;
  begin(setup: Setup): void;
}

export class LinkedHost implements RemoteHost {
  readonly calls: CallState;
  readonly log: (entry: LogEntry) => void;
  readonly relativize: (message: string) => string;
  readonly readsAhead = true;
  /** A client ends a long order by itself. */
  readonly firstOrderTicks = 1024;
  private readonly runtime: LinkedRuntime;
  private readonly connection: Connection;
  /** These orders bring a new process to where this one is. */
  private readonly history: LinkedOrder[] = [];
  private times: OrderTimes | undefined;
  private advice: string | undefined;

  constructor(runtime: LinkedRuntime, connection: Connection) {
    this.runtime = runtime;
    this.connection = connection;
    this.calls = runtime.calls;
    this.log = runtime.host.log;
    this.relativize = runtime.relativize;
  }

  explain(error: unknown): Explanation {
    return { ...this.runtime.explain(error), advice: this.advice && this.relativize(this.advice) };
  }

  exchange(order: Order): Answer | undefined {
    try {
      if (order.order === 'open' && this.history.length === 0) this.begin(order.setup);
      const answer = this.carry(this.linkedOrder(order));
      return order.order === 'close' ? { ...answer, times: this.times?.result() } : answer;
    } catch (error) {
      if (!(error instanceof SessionStopped)) throw error;
      this.connection.end();
      return undefined;
    }
  }

  private begin(setup: Setup): void {
    this.connection.onLog = undefined;
    this.runtime.begin(setup);
    this.connection.onLog = (log, tick) => {
      this.calls.enter(HOOK.idle, tick);
      this.log({ log });
    };
  }

  private linkedOrder(order: Order): LinkedOrder {
    if (order.order === 'open') {
      const { setup, from } = order;
      const { scenario, seed, options } = setup;
      const saved = from && { tick: from.tick, state: from.state };
      return { order: 'open', setup: { scenario, seed, options }, from: saved };
    }
    if (order.order !== 'play') return order;
    const { timing, ...rest } = order;
    const { tick } = this.connection;
    if (timing) this.times = new OrderTimes(timing, tick);
    // Several large states would not fit in one line.
    const saveAt = this.connection.lastSaveIsLong ? order.readAt?.save?.[0] : undefined;
    const until = Math.min(
      order.until,
      this.times?.latestEnd(tick) ?? Infinity,
      saveAt ?? Infinity,
    );
    return until === order.until ? rest : partOf(rest, tick, until);
  }

  private carry(order: LinkedOrder): Answer {
    const { connection } = this;
    const fromTick = order.order === 'open' ? (order.from?.tick ?? 0) : connection.tick;
    let answer: LinkedAnswer;
    try {
      answer = connection.send(order);
    } catch (error) {
      if (!(error instanceof ProgramLost)) throw error;
      return this.answerOfLoss(order, fromTick, error);
    }
    this.history.push(order.order === 'play' ? { ...order, until: answer.tick } : order);
    if (answer.cost) this.times?.add(fromTick, answer.tick, answer.cost);
    const cut = cutAtWrongResult(answer);
    if (cut) {
      // The world may have gone on past that tick.
      connection.end();
      return this.remoteAnswer(cut, { isFatal: true });
    }
    // A look's failure is not the run's. Whoever needs that state will ask for it, and meet the fault.
    if (order.order === 'play' && answer.fault?.hook === 'save') answer.fault = undefined;
    const message = order.order === 'read' && !answer.fault && wrongRead(order, answer.value);
    return this.remoteAnswer(
      message ? { ...answer, fault: { hook: hookOf(order), message } } : answer,
    );
  }

  private answerOfLoss(order: LinkedOrder, fromTick: number, first: ProgramLost): Answer {
    const { advice } = first.fault;
    const kind = first.fault.kind as RemoteFault['kind'];
    const hasManyCalls = order.order === 'open' || order.order === 'play';
    const isUnplaced = hasManyCalls && !first.call && (kind === 'exit' || kind === 'hang');
    const again = isUnplaced ? this.loseAgain(order) : undefined;
    const call = first.call ?? (again && again.fault.kind === kind ? again.call : undefined);
    const range = order.order === 'play' ? ` between here and tick ${order.until}` : '';
    const unplaced = isUnplaced && !call ? `${range}, and not when that was played again` : '';
    const stack = first.frames;
    const answer: LinkedAnswer = {
      tick: call?.tick ?? fromTick,
      journal: call?.journal ?? [],
      fault: { hook: call?.call ?? hookOf(order), message: first.message + unplaced, stack },
    };
    const cut = cutAtWrongResult(answer);
    const remote = this.remoteAnswer(cut ?? answer, { isFatal: true, kind: cut ? 'error' : kind });
    if (!cut && !remote.fault?.stack) this.advice = advice;
    return remote;
  }

  /** Plays the session again in a new process, which announces each call of the last order. */
  private loseAgain(last: LinkedOrder): ProgramLost | undefined {
    const { connection } = this;
    const before: LinkedEntry[] = [];
    let isLast = false;
    connection.onLog = undefined;
    try {
      connection.begin();
      for (const order of this.history) {
        if (order.order !== 'play') connection.send(order);
        else if ([...playThrough(connection, order)].at(-1)?.tick !== order.until) return undefined;
      }
      isLast = true;
      if (last.order === 'open') connection.send({ ...last, announce: true });
      if (last.order !== 'play') return undefined;
      for (const { journal } of playThrough(connection, { ...last, announce: true }))
        for (const entry of journal) before.push(entry);
      return undefined;
    } catch (error) {
      if (!(error instanceof ProgramLost)) throw error;
      const { fault, call } = error;
      const whole = call && { ...call, journal: before.concat(call.journal) };
      return isLast ? new ProgramLost(fault, whole) : undefined;
    } finally {
      connection.end();
    }
  }

  private remoteAnswer(
    { tick, journal, value, fault }: LinkedAnswer,
    details?: Partial<RemoteFault>,
  ): Answer {
    const { stacks } = this.runtime;
    const toEntry = (entry: LinkedEntry): Entry => {
      if (!('error' in entry)) return entry;
      const error = { message: entry.error, stack: stacks.textOf(entry.stack) };
      return { tick: entry.tick, log: entry.error, level: 'error', hook: entry.hook, error };
    };
    return {
      tick,
      journal: journal.map(toEntry),
      value,
      fault: fault && {
        hook: fault.hook,
        message: fault.message.slice(0, MAX_MESSAGE),
        stack: stacks.textOf(fault.stack),
        ...details,
      },
    };
  }
}

/** Gives the hook that an order is mainly about. */
function hookOf(order: LinkedOrder): Hook {
  if (order.order === 'read') return hookOfRead(order);
  if (order.order === 'open') return order.from ? 'load' : 'create';
  return order.order === 'play' ? 'tick' : 'dispose';
}
