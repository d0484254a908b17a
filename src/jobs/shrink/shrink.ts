import { resolve } from 'node:path';
import { Interrupted } from '../../errors.js';
import type { InputLog } from '../../formats/recording.js';
import type { Fault, RunRecord } from '../../formats/run-record.js';
import { openRun } from '../../replay/open.js';
import type { Replay } from '../../replay/replay.js';
import { checkWritable, writeSnapshot } from '../../replay/write-snapshot.js';
import { needReplayable } from '../../schedule/find-build.js';
import { type JobOptions, runJob } from '../../schedule/job.js';
import type { Json } from '../../state/json.js';
import { readResults } from '../../store/results.js';
import { callsTo, failsAlike, findInputs, needShrinkableFault, reproduce } from './reproduce.js';
import { type Case, Search } from './search.js';

export interface ShrinkSize {
  inputs: number;
  /** This counts the calls of `tick`, including one that fails. */
  ticks: number;
}

export interface ShrinkOptions extends JobOptions {
  id: string;
  /** The file is gzipped if its name ends in `.gz`. */
  out: string;
  /** The search may take this many seconds. The default is 60, and 0 sets no limit. */
  budget?: number;
  onProgress?(progress: ShrinkSize & { replays: number; seconds: number; budget: number }): void;
}

export interface ShrinkResult {
  file: string;
  bytes: number;
  /** Only after `minimal` is every remaining input known to be needed. */
  ended: 'minimal' | 'budget' | 'interrupted';
  budget: number;
  before: ShrinkSize;
  after: ShrinkSize;
  /** This counts every play, including the first check and the one that the file was taken from. */
  replays: number;
  inputs: { tick: number; input: Json }[];
  /** This is the fault as the smaller run meets it. */
  fault: Fault;
  /** The play that the file was taken from met the fault too, as a deterministic game's does. */
  confirmed: boolean;
  run: Pick<RunRecord, 'id' | 'game' | 'scenario' | 'seed' | 'verdict' | 'ticks' | 'build'>;
  /** The inputs came from the bot, since the run has no recording. */
  botRan: boolean;
}

const DEFAULT_BUDGET_S = 60;
/** A longer timer would fire at once. */
const MAX_TIMER_MS = 2 ** 31 - 1;
/** A candidate has hung when one call takes this many times as long as the whole run did. */
const HANG_FACTOR = 4;
const MIN_HANG_S = 1;

/** Finds the fewest inputs and ticks that still meet a run's fault, and writes them as a snapshot. */
export function shrink(options: ShrinkOptions): Promise<ShrinkResult> {
  return runJob(options, async (job) => {
    const { budget = DEFAULT_BUDGET_S } = options;
    const out = resolve(options.cwd ?? '', options.out);
    checkWritable(out);
    const run = readResults(job.store, (results) => results.findRun(options.id));
    needReplayable(run);
    const wanted = needShrinkableFault(run);

    const spent = new AbortController();
    const signal = AbortSignal.any([spent.signal, job.signal]);
    const stored = (await openRun(job, run, signal)).with({ checkpoints: undefined });
    const { worker } = stored;
    const { log, plays } = await findInputs(stored);
    const replay = stored.with({ log });
    const { record } = await reproduce(replay);
    const found = await search(replay, record, plays + 1, { ...options, budget, spent });

    // A stopped worker plays no more, and the best case so far is written even after Ctrl-C.
    const writer = signal.aborted
      ? await job.startWorker(worker.build, new AbortController().signal)
      : worker;
    const { best, fault } = found;
    const { id, game, scenario, seed, verdict, ticks } = run;
    const ended = found.finished ? 'minimal' : spent.signal.aborted ? 'budget' : 'interrupted';
    const smallest = replayOf(best, replay.on(writer));
    const { bytes, played } = await writeSnapshot(out, smallest, { tick: fault.tick });
    return {
      file: options.out,
      bytes,
      ended,
      budget,
      before: { inputs: log.inputs.length, ticks: callsTo(wanted) },
      after: sizeOf(best),
      replays: found.replays + 1,
      inputs: best.inputs.map(({ index, tick }) => ({ tick, input: log.inputs[index] as Json })),
      fault,
      confirmed: failsAlike(fault, played.record.fault) && played.record.fault.tick === fault.tick,
      run: { id, game, scenario, seed, verdict, ticks, build: worker.build.hash },
      botRan: stored.source.log === undefined,
    };
  });
}

/** `record` comes from the replay of the whole log, and `earlierPlays` includes that replay. */
async function search(
  replay: Replay,
  record: RunRecord,
  earlierPlays: number,
  { budget, spent, onProgress }: ShrinkOptions & { budget: number; spent: AbortController },
) {
  const wanted = record.fault as Fault;
  const { setup, log } = replay.source;
  const hangS = Math.max(MIN_HANG_S, (HANG_FACTOR * record.durationMs) / 1000);
  const hangTimeoutS = Math.min(record.limits.hangTimeoutS || Infinity, hangS);
  const hurried = replay.with({ setup: { ...setup, limits: { ...record.limits, hangTimeoutS } } });
  const startMs = performance.now();
  let fault = wanted;
  let replays = earlierPlays;
  const whole = {
    inputs: (log as InputLog).ticks.map((tick, index) => ({ index, tick })),
    length: callsTo(fault),
  };
  const searcher: Search = new Search(whole, async (candidate) => {
    const seconds = (performance.now() - startMs) / 1000;
    onProgress?.({ ...sizeOf(searcher.best), replays, seconds, budget });
    const played = await replayOf(candidate, hurried).play({ observers: { outcomeTick: true } });
    replays++;
    const met = played.record.fault;
    if (!failsAlike(wanted, met)) return undefined;
    // No real run goes on after its outcome, so a fault that comes later is another one.
    if ((played.observed.outcomeTick ?? Infinity) < callsTo(met)) return undefined;
    fault = met;
    return callsTo(met);
  });
  const timer =
    budget > 0 ? setTimeout(() => spent.abort(), Math.min(budget * 1000, MAX_TIMER_MS)) : undefined;
  try {
    return { best: await searcher.run(), fault, replays, finished: true };
  } catch (error) {
    if (!(error instanceof Interrupted)) throw error;
    return { best: searcher.best, fault, replays, finished: false };
  } finally {
    clearTimeout(timer);
  }
}

function replayOf({ inputs, length }: Case, whole: Replay): Replay {
  const log = {
    ticks: inputs.map(({ tick }) => tick),
    inputs: inputs.map(({ index }) => whole.source.log?.inputs[index] as Json),
  };
  return whole.with({ log, lastTick: length, fault: undefined });
}

function sizeOf({ inputs, length }: Case): ShrinkSize {
  return { inputs: inputs.length, ticks: length };
}
