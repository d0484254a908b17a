import { realNow, realTimestamp } from '../../play/ambient.js';
import { CheckpointBudget, CheckpointList, takeCheckpoints } from '../../play/checkpoints.js';
import { InputWriter } from '../../play/input-writer.js';
import { HOOK } from '../../play/pulse.js';
import { type Ending, isFailure, SCHEMA } from '../../play/record.js';
import type { Checkpoint } from '../../play/recording.js';
import { Run, type RunSpec } from '../../play/run.js';
import { decode } from '../../state/encode.js';
import { hash } from '../../state/hash.js';
import type { PlaySpec, RunNotes, RunTicket } from '../protocol.js';
import { toRecord } from '../to-record.js';
import { queue, send } from './channel.js';
import type { GameLog } from './game-log.js';
import { fitInstruments } from './instruments.js';
import type { Realm } from './realm.js';
import { StateSamples } from './state-samples.js';

/** A run that is over within one of the supervisor's polls has its memory checked at its end. */
const CHECK_MEMORY_AFTER_MS = 5;

interface Playing {
  spec: PlaySpec;
  ticket: RunTicket;
  run: Run;
  notes: RunNotes;
  log: InputWriter | undefined;
  checkpoints: CheckpointList;
  samples: StateSamples;
  startedAt: string;
  startMs: number;
}

/** The worker's hold on its supervisor. */
export interface Guard {
  /** Sets the limits for the runs of a spec or, with none, for evaluating the modules again. */
  watch(spec?: PlaySpec): void;
  checkMemory(): void;
  /** Keeps memory that Runback holds from counting against the game. */
  addOwnBytes(bytes: number): void;
}

/** Plays batches of runs, and reports each to the parent. */
export class BatchPlayer {
  played = 0;
  private readonly realm: Realm;
  private readonly gameLog: GameLog;
  private readonly guard: Guard;
  private readonly budget = new CheckpointBudget();
  private playing: Playing | undefined;
  /** A run that faulted may have left the modules halfway through a change. */
  private spoiled = false;
  private logBytes = 0;

  constructor(realm: Realm, gameLog: GameLog, guard: Guard) {
    this.realm = realm;
    this.gameLog = gameLog;
    this.guard = guard;
  }

  async play(spec: PlaySpec, tickets: RunTicket[]): Promise<void> {
    const { realm, guard } = this;
    const { pulse } = realm;
    guard.watch(spec);
    const debug = spec.debug && (await import('./debugger.js'));
    await debug?.attachDebugger(realm);
    pulse.stopSeed(0);
    pulse.onEnter = spec.careful ? () => this.announce() : undefined;
    for (const ticket of tickets) {
      const spies =
        spec.exam?.spy && new (await import('./spies.js')).Spies(realm, spec.exam, ticket.seed);
      if (spies || (!realm.fresh && (spec.isolate !== false || this.spoiled))) {
        guard.watch();
        await (spies ? spies.load() : realm.refresh());
        pulse.enter(HOOK.idle, 0);
        guard.watch(spec);
      } else if (!realm.fresh) realm.files.restore();
      const playing = this.begin(spec, ticket, debug?.breakInside);
      await playing.run.play();
      if (realNow() - playing.startMs > CHECK_MEMORY_AFTER_MS) guard.checkMemory();
      // A promise that the run rejected and left must surface now, and not in the next run.
      pulse.enter(HOOK.background, playing.run.tick);
      await realm.loop.settle();
      realm.clock.reset();
      if (spies && playing.notes.exam) playing.notes.exam.spied = spies.remove(playing.run.world);
      this.report(playing);
      // The modules may hold copies of the spies.
      if (spies) this.spoiled = true;
      if (pulse.allStopped || (playing.notes.needsNewProcess && spec.isolate !== false)) break;
    }
  }

  /** Reports the run under way with this ending, if there is one. The process must end next. */
  abandon(ending: Ending): boolean {
    const { playing } = this;
    if (!playing) return false;
    playing.run.end(ending);
    playing.notes.fatal = true;
    this.report(playing);
    return true;
  }

  private readonly countLogBytes = (bytes: number): void => {
    this.logBytes += bytes;
    this.guard.addOwnBytes(bytes);
  };

  private announce(): void {
    const { hook, tick } = this.realm.pulse;
    if (hook !== 'idle') send('call', JSON.stringify({ hook, tick }));
  }

  private begin(spec: PlaySpec, ticket: RunTicket, breakInside?: (hook: unknown) => () => void) {
    const { realm } = this;
    const { game } = realm;
    const notes: RunNotes = { fresh: realm.fresh, earlierRuns: this.played++ };
    const recorded = !spec.replay && spec.keep !== 'none';
    const log = recorded || spec.hashInputs ? new InputWriter(this.countLogBytes) : undefined;
    const checkpoints = new CheckpointList();
    const runSpec: RunSpec = {
      setup: { scenario: spec.scenario, seed: ticket.seed, options: spec.options },
      limits: spec.limits,
      from: spec.from && { tick: spec.from.tick, state: decode(spec.from.state) },
      replay: spec.replay?.log,
      until: spec.until,
      skipMetrics: spec.skipMetrics,
      record: log?.add,
      ...fitInstruments({
        spec,
        notes,
        game,
        pulse: realm.pulse,
        describe: (error) => realm.describe(error),
      }),
    };
    if (recorded) runSpec.watchers?.push(takeCheckpoints(this.budget, checkpoints));
    const samples = new StateSamples();
    if (!spec.replay && !spec.from && !spec.exam)
      runSpec.watchers?.push(samples.watcher(checkpoints, Boolean(spec.hashInputs)));
    if (breakInside)
      runSpec.beforeTick = breakAt(spec.debug?.breakAt, () => breakInside(game.tick));

    realm.fresh = false;
    realm.ambient.setSeed(ticket.seed);
    this.gameLog.begin(Boolean(spec.fullLog || spec.careful));
    const run = new Run(game, runSpec, realm);
    const times = { startedAt: realTimestamp(), startMs: realNow() };
    this.playing = { spec, ticket, run, notes, log, checkpoints, samples, ...times };
    return this.playing;
  }

  private report({
    spec,
    ticket,
    run,
    notes,
    log,
    checkpoints,
    samples,
    startedAt,
    startMs,
  }: Playing): void {
    const { realm, gameLog } = this;
    realm.pulse.enter(HOOK.idle, 0);
    this.playing = undefined;
    const tail = gameLog.end();
    const outcome = run.outcome();
    const { fault, verdict } = outcome;
    this.spoiled = fault !== undefined;
    const game = { name: realm.game.name, ticksPerSecond: realm.game.ticksPerSecond ?? null };
    const record = toRecord({ spec, ticket, game, build: realm.build.hash }, outcome, {
      log: isFailure(verdict) ? tail : undefined,
      startedAt,
      durationMs: Math.round((realNow() - startMs) * 100) / 100,
    });
    const { scan } = notes;
    if (scan?.error) scan.error = realm.tidy(scan.error);
    if (scan) [record.scan, notes.scan] = [scan, undefined];
    record.startHash = samples.start;
    if (spec.hashInputs && log) notes.inputsHash = hash([log.text() ?? ticket.id, samples.later]);
    if (spec.plan) record.plan = { ...spec.plan, inputsHash: notes.inputsHash };
    if (spec.shard) record.shard = { ...spec.shard, inputsHash: notes.inputsHash };
    notes.timersFired = realm.clock.fired || undefined;
    notes.needsNewProcess = realm.needsNewProcess || undefined;
    notes.lookups = realm.files.takeLookups();
    const wanted = spec.keep === 'all' || (spec.keep === 'failures' && isFailure(verdict));
    // Only the bot can meet its own fault again, and an error that nothing caught may be the bot's.
    const botsFault = fault?.hook === 'bot' || (notes.fatal && fault?.kind === 'error');
    // Memory runs out at no exact tick.
    const replays = !botsFault && fault?.kind !== 'memory';
    // A captured state needs the inputs that led to it, however the run went on.
    const usable = !spec.replay && (replays || notes.captured !== undefined);
    const logText = wanted && usable ? log?.text() : undefined;
    this.countLogBytes(-this.logBytes);
    (notes.fatal || spec.careful ? send : queue)(
      'run',
      JSON.stringify(notes),
      JSON.stringify(record),
      logText ? recordingText(ticket.id, logText, checkpoints.items) : '',
    );
  }
}

/** The JSON of a `Recording`, around a log that is text already. */
function recordingText(id: string, log: string, checkpoints: Checkpoint[]): string {
  const rest = `"log":${log},"checkpoints":${JSON.stringify(checkpoints)}`;
  return `{"schema":${SCHEMA},"id":${JSON.stringify(id)},${rest}}`;
}

function breakAt(wanted: number | undefined, setBreakpoint: () => () => void) {
  let clear: (() => void) | undefined;
  return (tick: number) => {
    clear?.();
    clear = tick === wanted ? setBreakpoint() : undefined;
  };
}
