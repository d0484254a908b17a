// The game's half of the protocol: it carries out orders on a session beside it.

import type { Status } from '../../game/contract.js';
import { createRandom } from '../../game/random.js';
import { contractFieldsOf } from '../../play/check-agents.js';
import { describeError } from '../../play/faults.js';
import { encodeResult } from '../../play/hook-results.js';
import { inputSourceOf } from '../../play/input-source.js';
import type { CheckedTerrain, GameSession, TickListener } from '../../play/session.js';
import { TelemetryLog } from '../../play/telemetry.js';
import type { TickTimes } from '../../play/tick-timer.js';
import { encode } from '../../state/encode.js';
import { compileIgnore } from '../../state/ignore.js';
import { cloneJson, isObject, type Json } from '../../state/json.js';
import {
  type Answer,
  type Entry,
  isJudgedAlike,
  type Order,
  type PlayOrder,
  type ReadOrder,
  type TerrainValue,
} from './protocol.js';

export class OrderServer {
  private readonly session: GameSession;
  private readonly journal: Entry[];
  /** Events and metrics are checked here too, so that the game stops at the call that is at fault. */
  private readonly checks = new TelemetryLog();
  private status: Status | undefined;
  private times: (() => TickTimes) | undefined;

  /** The runtime may add the game's log to `journal`, which each answer empties. */
  constructor(session: GameSession, journal: Entry[] = []) {
    this.session = session;
    this.journal = journal;
  }

  async serve(order: Order): Promise<Answer> {
    const { session } = this;
    if (order.order === 'read') return this.read(order);
    try {
      if (order.order === 'play') await this.play(order);
      else if (order.order === 'close') await session.close();
      else {
        await session.open(order.setup, order.from);
        this.noteTick();
      }
      return this.answer({ times: order.order === 'close' ? this.times?.() : undefined });
    } catch (error) {
      return this.answerFault(error);
    }
  }

  read(order: ReadOrder): Answer {
    try {
      return this.answer({ value: this.valueOf(order) });
    } catch (error) {
      return this.answerFault(error);
    }
  }

  private answer(rest: Partial<Answer>): Answer {
    return { tick: this.session.tick, journal: this.journal.splice(0), ...rest };
  }

  private answerFault(error: unknown): Answer {
    const { hook } = this.session.faults.calls;
    const stack = isObject(error) && typeof error.stack === 'string' ? error.stack : undefined;
    return this.answer({ fault: { hook, message: describeError(error), stack } });
  }

  private play({ until, log, botFrom, timing }: PlayOrder): Promise<void> {
    const { session, journal } = this;
    if (timing) this.times = session.timeTicks?.(timing);
    const source = inputSourceOf(log, botFrom);
    const noteInputs = (inputs: Json[]) => {
      const { tick } = session;
      if (inputs.length > 0 && tick >= (botFrom ?? Infinity))
        journal.push({ tick, inputs: cloneJson(inputs) });
      return inputs;
    };
    const listener: TickListener = {
      inputs() {
        const inputs = source.next(session);
        return Array.isArray(inputs) ? noteInputs(inputs) : inputs.then(noteInputs);
      },
      inputsUntil: (tick) => source.ahead(session.tick, tick),
      emit: (event, given) => {
        const { tick, data } = this.checks.emit(session.tick, event, given);
        journal.push({ tick, event, data });
      },
      onTick: () => this.noteTick() && session.tick < until,
      untilTick: () => until,
    };
    return session.advance(listener);
  }

  /** Says whether the game may play on, since no limit can have come nearer. */
  private noteTick(): boolean {
    const { session, journal, status: before } = this;
    const { tick, read } = session;
    const status = read.status();
    if (!before || !isSame(before, status)) {
      // A game may return one object again, with other values.
      this.status = { ...status };
      journal.push({ tick, status: this.status });
    }
    const broken = read.brokenInvariant();
    if (broken !== undefined) journal.push({ tick, broken });
    return broken === undefined && before !== undefined && isJudgedAlike(before, status);
  }

  private valueOf({ hook, zone = 'main', seed = 0, trace }: ReadOrder): Json {
    if (trace) return (this.session.trace?.(trace) ?? null) as Json;
    const { read, game, tick } = this.session;
    if (hook === 'moves') return encode(read.moves(createRandom(seed)));
    if (hook === 'place') return encode(read.place());
    if (hook === 'zones') return read.zones();
    if (hook === 'diagnostics') return encode(read.diagnostics());
    if (hook === 'terrain') return listTiles(read.terrain(zone)) as Json;
    if (hook === 'agents') return encode(Array.from(read.uncheckedAgents(), contractFieldsOf));
    if (hook === 'metrics') {
      const metrics = read.metrics();
      this.checks.noteMetrics(metrics, tick);
      return encode({ ...(metrics as object) });
    }
    const state = read.state(hook);
    try {
      // The paths in `ignore` are kept where they can be, since `load` may need them.
      return encode(state);
    } catch {
      return encodeResult(hook, state, compileIgnore(game.ignore));
    }
  }
}

function isSame(a: Status, b: Status): boolean {
  return (
    a.progress === b.progress &&
    a.state === b.state &&
    a.outcome === b.outcome &&
    a.reason === b.reason &&
    a.wiped === b.wiped &&
    a.paused === b.paused &&
    a.stalled === b.stalled
  );
}

function listTiles(terrain: CheckedTerrain | undefined): TerrainValue | null {
  if (!terrain) return null;
  const { width, height, origin, blocked, colors } = terrain;
  const tiles = Array.from({ length: width * height }, (_, at) =>
    terrain.tileAt(origin[0] + (at % width), origin[1] + Math.floor(at / width)),
  );
  return { width, height, origin, blocked, colors, tiles: tiles as string[] };
}
