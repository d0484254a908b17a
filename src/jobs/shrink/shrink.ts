import { resolve } from 'node:path';
import type { Fault, RunRecord } from '../../formats/run-record.js';
import type { Symptom, SymptomKind } from '../../formats/symptom.js';
import { openRun } from '../../replay/open.js';
import { checkWritable, writeSnapshot } from '../../replay/write-snapshot.js';
import { needReplayable } from '../../schedule/find-build.js';
import { type JobOptions, runJob } from '../../schedule/job.js';
import type { Json } from '../../state/json.js';
import { readResults } from '../../store/results.js';
import { needInputs } from '../need-inputs.js';
import { chooseAim } from './aim.js';
import { callsTo, failsAlike, findInputs } from './reproduce.js';
import type { Case } from './search.js';
import { shrinkReplay } from './shrink-replay.js';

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

/** Finds the fewest inputs and ticks that still meet a run's fault or symptom, and writes them as a snapshot. */
export function shrink(options: ShrinkOptions): Promise<ShrinkResult> {
  return runJob(options, async (job) => {
    const { budget = DEFAULT_BUDGET_S } = options;
    const out = resolve(options.cwd ?? '', options.out);
    checkWritable(out);
    const run = readResults(job.store, (results) => results.findRun(options.id));
    needReplayable(run);
    needInputs(run.game, run.oneWay, "shrink drops a run's inputs");
    const aim = chooseAim(run, options.symptom);

    const spent = new AbortController();
    const signal = AbortSignal.any([spent.signal, job.signal]);
    const stored = (await openRun(job, run, signal)).with({ checkpoints: undefined });
    const { worker } = stored;
    const { log, plays } = await findInputs(stored);
    const replay = stored.with({ log });
    const startMs = performance.now();
    const whole = await aim.reproduce(replay);
    const searchMs = performance.now();
    const timer =
      budget > 0
        ? setTimeout(() => spent.abort(), Math.min(budget * 1000, MAX_TIMER_MS))
        : undefined;
    const found = await shrinkReplay(replay, aim, {
      calls: whole.calls,
      wholeMs: searchMs - startMs,
      onTry(_, best, tried) {
        const seconds = (performance.now() - searchMs) / 1000;
        options.onProgress?.({ ...sizeOf(best), replays: plays + 1 + tried, seconds, budget });
        return true;
      },
    }).finally(() => clearTimeout(timer));

    // A stopped worker plays no more, and the best case so far is written even after Ctrl-C.
    const writer = signal.aborted
      ? await job.startWorker(worker.build, new AbortController().signal)
      : worker;
    const { best, shown = whole } = found;
    const { fault, symptom } = shown;
    const { id, game, scenario, seed, verdict, ticks } = run;
    const ended = found.finished ? 'minimal' : spent.signal.aborted ? 'budget' : 'interrupted';
    const smallest = found.smallest.on(writer);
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
      replays: plays + 1 + found.replays + (fault ? 1 : 2),
      inputs: best.inputs.map(({ index, tick }) => ({ tick, input: log.inputs[index] as Json })),
      fault,
      symptom,
      confirmed,
      run: { id, game, scenario, seed, verdict, ticks, build: worker.build.hash },
      botRan: stored.source.log === undefined,
    };
  });
}

function sizeOf({ inputs, length }: Case): ShrinkSize {
  return { inputs: inputs.length, ticks: length };
}
