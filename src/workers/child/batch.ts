import type { Checkpoint } from '../../formats/recording.js';
import { type Ending, isFailure, SCHEMA } from '../../formats/run-record.js';
import { HOOK } from '../../play/call-state.js';
import { CheckpointBudget, CheckpointList, takeCheckpoints } from '../../play/checkpoints.js';
import { InputWriter } from '../../play/input-writer.js';
import { StateSamples } from '../../play/observers/play-hash.js';
import { Run, type RunSpec } from '../../play/run.js';
import { realNow, realTimestamp } from '../../play/time/virtual-globals.js';
import type { LoadedGame } from '../../runtimes/node/loaded-game.js';
import { decode } from '../../state/encode.js';
import { hash } from '../../state/hash.js';
import { fitInstruments } from '../observers.js';
import type { PlayRequest, RunKey, RunNotes } from '../protocol.js';
import { toRecord } from '../to-record.js';
import { queue, send } from './channel.js';
import type { GameLog } from './game-log.js';

/** A run that is over within one of the supervisor's polls has its memory checked at its end. */
const CHECK_MEMORY_AFTER_MS = 5;

interface Playing {
  spec: PlayRequest;
  key: RunKey;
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
  watch(spec?: PlayRequest): void;
  checkMemory(): void;
  /** Keeps memory that Runback holds from counting against the game. */
  addOwnBytes(bytes: number): void;
}

/** Plays batches of runs, and reports each to the parent. */
export class BatchRunner {
  played = 0;
  private readonly loaded: LoadedGame;
  private readonly gameLog: GameLog;
  private readonly guard: Guard;
  private readonly budget = new CheckpointBudget();
  private playing: Playing | undefined;
  /** A run that faulted may have left the modules halfway through a change. */
  private spoiled = false;
  private logBytes = 0;

  constructor(loaded: LoadedGame, gameLog: GameLog, guard: Guard) {
    this.loaded = loaded;
    this.gameLog = gameLog;
    this.guard = guard;
  }

  async play(spec: PlayRequest, keys: RunKey[]): Promise<void> {
    const { loaded, guard } = this;
    const { calls } = loaded;
    guard.watch(spec);
    const debug = spec.debug && (await import('../../runtimes/node/debugger.js'));
    await debug?.attachDebugger(loaded);
    calls.stopSeed(0);
    calls.onEnter = spec.careful ? () => this.announce() : undefined;
    for (const key of keys) {
      const spies =
        spec.exam?.spy &&
        new (await import('../../runtimes/node/doctor/spies.js')).Spies(
          loaded,
          spec.exam,
          key.seed,
        );
      if (spies || (!loaded.fresh && (spec.isolate !== false || this.spoiled))) {
        guard.watch();
        await (spies ? spies.load() : loaded.refresh());
        calls.enter(HOOK.idle, 0);
        guard.watch(spec);
      } else if (!loaded.fresh) loaded.files.restore();
      const playing = this.begin(spec, key, debug?.breakInside);
      await playing.run.play();
      if (realNow() - playing.startMs > CHECK_MEMORY_AFTER_MS) guard.checkMemory();
      // A promise that the run rejected and left must surface now, and not in the next run.
      calls.enter(HOOK.background, playing.run.tick);
      await loaded.loop.settle();
      loaded.clock.reset();
      if (spies && playing.notes.exam) playing.notes.exam.spied = spies.remove(playing.run.world);
      this.report(playing);
      // The modules may hold copies of the spies.
      if (spies) this.spoiled = true;
      if (calls.allStopped || (playing.notes.needsNewProcess && spec.isolate !== false)) break;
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
    const { hook, tick } = this.loaded.calls;
    if (hook !== 'idle') send('call', JSON.stringify({ hook, tick }));
  }

  private begin(spec: PlayRequest, key: RunKey, breakInside?: (hook: unknown) => () => void) {
    const { loaded } = this;
    const { game } = loaded;
    const notes: RunNotes = { fresh: loaded.fresh, earlierRuns: this.played++ };
    const recorded = !spec.replay && spec.keep !== 'none';
    const log = recorded || spec.hashInputs ? new InputWriter(this.countLogBytes) : undefined;
    const checkpoints = new CheckpointList();
    const runSpec: RunSpec = {
      setup: { scenario: spec.scenario, seed: key.seed, options: spec.options },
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
        calls: loaded.calls,
        describe: (error) => loaded.describe(error),
      }),
    };
    if (recorded) runSpec.watchers?.push(takeCheckpoints(this.budget, checkpoints));
    const samples = new StateSamples();
    if (!spec.replay && !spec.from && !spec.exam)
      runSpec.watchers?.push(samples.watcher(checkpoints, Boolean(spec.hashInputs)));
    if (breakInside)
      runSpec.beforeTick = breakAt(spec.debug?.breakAt, () => breakInside(game.tick));

    loaded.fresh = false;
    loaded.globals.setSeed(key.seed);
    this.gameLog.begin(Boolean(spec.fullLog || spec.careful));
    const run = new Run(game, runSpec, loaded);
    const times = { startedAt: realTimestamp(), startMs: realNow() };
    this.playing = { spec, key, run, notes, log, checkpoints, samples, ...times };
    return this.playing;
  }

  private report({
    spec,
    key,
    run,
    notes,
    log,
    checkpoints,
    samples,
    startedAt,
    startMs,
  }: Playing): void {
    const { loaded, gameLog } = this;
    loaded.calls.enter(HOOK.idle, 0);
    this.playing = undefined;
    const tail = gameLog.end();
    const outcome = run.outcome();
    const { fault, verdict } = outcome;
    this.spoiled = fault !== undefined;
    const game = { name: loaded.game.name, ticksPerSecond: loaded.game.ticksPerSecond ?? null };
    const record = toRecord({ spec, key, game, build: loaded.build.hash }, outcome, {
      log: isFailure(verdict) ? tail : undefined,
      startedAt,
      durationMs: Math.round((realNow() - startMs) * 100) / 100,
    });
    const { scan } = notes;
    if (scan?.error) scan.error = loaded.tidy(scan.error);
    if (scan) [record.scan, notes.scan] = [scan, undefined];
    record.startHash = samples.start;
    if (spec.hashInputs && log) notes.inputsHash = hash([log.text() ?? key.id, samples.later]);
    if (spec.plan) record.plan = { ...spec.plan, inputsHash: notes.inputsHash };
    if (spec.shard) record.shard = { ...spec.shard, inputsHash: notes.inputsHash };
    notes.timersFired = loaded.clock.fired || undefined;
    notes.needsNewProcess = loaded.needsNewProcess || undefined;
    notes.lookups = loaded.files.takeLookups();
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
      logText ? recordingText(key.id, logText, checkpoints.items) : '',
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
