import { resolve } from 'node:path';
import { Interrupted } from '../../errors.js';
import type { InputLog } from '../../formats/recording.js';
import type { Fault, RunRecord } from '../../formats/run-record.js';
import type { Symptom, SymptomKind } from '../../formats/symptom.js';
import { openRun } from '../../replay/open.js';
import type { Replay } from '../../replay/replay.js';
import { checkWritable, writeSnapshot } from '../../replay/write-snapshot.js';
import { needReplayable } from '../../schedule/find-build.js';
import { type JobOptions, runJob } from '../../schedule/job.js';
import type { Json } from '../../state/json.js';
import { readResults } from '../../store/results.js';
import { type Aim, chooseAim, type Shown } from './aim.js';
import { callsTo, failsAlike, findInputs } from './reproduce.js';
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
  /** The default is the run's fault, or else its symptoms' one kind. */
  symptom?: SymptomKind;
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
  /** The result has the fault, or else the symptom, as the smaller run meets it. */
  fault?: Fault;
  symptom?: Symptom;
  /** A last play of the file's inputs met it too, as a deterministic game's does. */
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

/** Finds the fewest inputs and ticks that still meet a run's fault or symptom, and writes them as a snapshot. */
export function shrink(options: ShrinkOptions): Promise<ShrinkResult> {
  return runJob(options, async (job) => {
    const { budget = DEFAULT_BUDGET_S } = options;
    const out = resolve(options.cwd ?? '', options.out);
    checkWritable(out);
    const run = readResults(job.store, (results) => results.findRun(options.id));
    needReplayable(run);
    const aim = chooseAim(run, options.symptom);

    const spent = new AbortController();
    const signal = AbortSignal.any([spent.signal, job.signal]);
    const stored = (await openRun(job, run, signal)).with({ checkpoints: undefined });
    const { worker } = stored;
    const { log, plays } = await findInputs(stored);
    const replay = stored.with({ log });
    const startMs = performance.now();
    const whole = await aim.reproduce(replay);
    const hurried = withShortHangs(replay, performance.now() - startMs);
    const found = await search(hurried, aim, whole, plays + 1, { ...options, budget, spent });

    // A stopped worker plays no more, and the best case so far is written even after Ctrl-C.
    const writer = signal.aborted
      ? await job.startWorker(worker.build, new AbortController().signal)
      : worker;
    const { best, shown } = found;
    const { fault, symptom } = shown;
    const { id, game, scenario, seed, verdict, ticks } = run;
    const ended = found.finished ? 'minimal' : spent.signal.aborted ? 'budget' : 'interrupted';
    const smallest = replayOf(best, replay.on(writer));
    const at = { tick: fault?.tick ?? best.length, frozenFor: aim.frozenFor };
    const { bytes, played } = await writeSnapshot(out, smallest.with({ run: undefined }), at);
    const confirmed = fault
      ? failsAlike(fault, played.record.fault) && played.record.fault.tick === fault.tick
      : (await aim.shownBy(smallest))?.symptom?.tick === symptom?.tick;
    return {
      file: options.out,
      bytes,
      ended,
      budget,
      before: { inputs: log.inputs.length, ticks: run.fault && fault ? callsTo(run.fault) : ticks },
      after: sizeOf(best),
      replays: found.replays + (fault ? 1 : 2),
      inputs: best.inputs.map(({ index, tick }) => ({ tick, input: log.inputs[index] as Json })),
      fault,
      symptom,
      confirmed,
      run: { id, game, scenario, seed, verdict, ticks, build: worker.build.hash },
      botRan: stored.source.log === undefined,
    };
  });
}

/** `wholeMs` is how long the replay of the whole log took. */
function withShortHangs(replay: Replay, wholeMs: number): Replay {
  const { setup } = replay.source;
  const hangS = Math.max(MIN_HANG_S, (HANG_FACTOR * wholeMs) / 1000);
  const hangTimeoutS = Math.min(setup.limits.hangTimeoutS || Infinity, hangS);
  return replay.with({ setup: { ...setup, limits: { ...setup.limits, hangTimeoutS } } });
}

/** `first` comes from the replay of the whole log, and `earlierPlays` includes that replay. */
async function search(
  replay: Replay,
  aim: Aim,
  first: Shown,
  earlierPlays: number,
  { budget, spent, onProgress }: ShrinkOptions & { budget: number; spent: AbortController },
) {
  const startMs = performance.now();
  let shown = first;
  let replays = earlierPlays;
  const inputs = (replay.source.log as InputLog).ticks.map((tick, index) => ({ index, tick }));
  const whole = { inputs: inputs.filter(({ tick }) => tick < first.calls), length: first.calls };
  const searcher: Search = new Search(whole, async (candidate) => {
    const seconds = (performance.now() - startMs) / 1000;
    onProgress?.({ ...sizeOf(searcher.best), replays, seconds, budget });
    const met = await aim.shownBy(replayOf(candidate, replay));
    replays++;
    shown = met ?? shown;
    return met?.calls;
  });
  const timer =
    budget > 0 ? setTimeout(() => spent.abort(), Math.min(budget * 1000, MAX_TIMER_MS)) : undefined;
  try {
    return { best: await searcher.run(), shown, replays, finished: true };
  } catch (error) {
    if (!(error instanceof Interrupted)) throw error;
    return { best: searcher.best, shown, replays, finished: false };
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
