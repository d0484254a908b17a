import { resolve } from 'node:path';
import { Interrupted } from '../../errors.js';
import type { InputLog } from '../../formats/recording.js';
import type { Fault, RunRecord } from '../../formats/run-record.js';
import { checkWritable, writeSnapshot } from '../../replay/write-snapshot.js';
import { needOwnBuild, needReplayable } from '../../schedule/find-build.js';
import { type JobOptions, runJob } from '../../schedule/job.js';
import type { Json } from '../../state/json.js';
import { readResults } from '../../store/results.js';
import type { PlayRequest } from '../../workers/protocol.js';
import { type Case, Search } from './shrink-search.js';
import { callsTo, failsAlike, needShrinkableFault, Subject } from './shrink-subject.js';

export interface ShrinkSize {
  inputs: number;
  /** Calls of `tick`, with one that fails. */
  ticks: number;
}

export interface ShrinkOptions extends JobOptions {
  id: string;
  /** Gzipped if its name ends in `.gz`. */
  out: string;
  /** Seconds of searching. Default: 60. 0: no limit. */
  budget?: number;
  onProgress?(progress: ShrinkSize & { replays: number; seconds: number; budget: number }): void;
}

export interface ShrinkResult {
  file: string;
  bytes: number;
  /** Why the search ended. Only after `minimal` is every input that is left known to be needed. */
  ended: 'minimal' | 'budget' | 'interrupted';
  budget: number;
  before: ShrinkSize;
  after: ShrinkSize;
  /** Every play of the game, from the first check to the one that the file was taken from. */
  replays: number;
  inputs: { tick: number; input: Json }[];
  /** As the smaller run meets it. */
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
    const build = await needOwnBuild(job, run);

    const spent = new AbortController();
    const signal = AbortSignal.any([spent.signal, job.signal ?? []].flat());
    const worker = await job.startWorker(build, signal);
    const subject = new Subject(run, worker, signal);
    const recording = job.store.readRecording(run);
    const log = recording?.log ?? (await subject.inputsFromBot());
    const { record } = await subject.reproduce(log);
    const found = await search(subject, log, record, { ...options, budget, spent });

    // A stopped worker plays no more, and the best so far is written even after Ctrl-C.
    const writer = signal.aborted
      ? await job.startWorker(build, new AbortController().signal)
      : worker;
    const { best, fault } = found;
    const { id, game, scenario, seed, verdict, ticks } = run;
    const ended = found.finished ? 'minimal' : spent.signal.aborted ? 'budget' : 'interrupted';
    const spec = specOf(subject, log, best);
    const { bytes, played } = await writeSnapshot(out, writer, { spec, seed, tick: fault.tick });
    return {
      file: options.out,
      bytes,
      ended,
      budget,
      before: { inputs: log.inputs.length, ticks: callsTo(wanted) },
      after: sizeOf(best),
      replays: subject.replays + 1,
      inputs: best.inputs.map(({ index, tick }) => ({ tick, input: log.inputs[index] as Json })),
      fault,
      confirmed: failsAlike(fault, played.record.fault) && played.record.fault.tick === fault.tick,
      run: { id, game, scenario, seed, verdict, ticks, build: build.hash },
      botRan: recording === undefined,
    };
  });
}

/** `record` is that of the whole log's replay. */
async function search(
  subject: Subject,
  log: InputLog,
  record: RunRecord,
  { budget, spent, onProgress }: ShrinkOptions & { budget: number; spent: AbortController },
) {
  const wanted = record.fault as Fault;
  const patience = Math.max(MIN_HANG_S, (HANG_FACTOR * record.durationMs) / 1000);
  const hangTimeoutS = Math.min(record.limits.hangTimeoutS || Infinity, patience);
  const limits = { ...record.limits, hangTimeoutS };
  const startMs = performance.now();
  let fault = wanted;
  const whole = {
    inputs: log.ticks.map((tick, index) => ({ index, tick })),
    length: callsTo(fault),
  };
  const searcher: Search = new Search(whole, async (candidate) => {
    const seconds = (performance.now() - startMs) / 1000;
    onProgress?.({ ...sizeOf(searcher.best), replays: subject.replays, seconds, budget });
    const spec = specOf(subject, log, candidate);
    const played = await subject.play({
      ...spec,
      setup: { ...spec.setup, limits },
      observers: { outcomeTick: true },
    });
    const met = played.record.fault;
    if (!failsAlike(wanted, met)) return undefined;
    // No real run goes on after its outcome, so a fault that comes later is not the one in hand.
    if ((played.observed.outcomeTick ?? Infinity) < callsTo(met)) return undefined;
    fault = met;
    return callsTo(met);
  });
  const timer =
    budget > 0 ? setTimeout(() => spent.abort(), Math.min(budget * 1000, MAX_TIMER_MS)) : undefined;
  try {
    return { best: await searcher.run(), fault, finished: true };
  } catch (error) {
    if (!(error instanceof Interrupted)) throw error;
    return { best: searcher.best, fault, finished: false };
  } finally {
    clearTimeout(timer);
  }
}

function specOf(subject: Subject, log: InputLog, { inputs, length }: Case): PlayRequest {
  const left = {
    ticks: inputs.map(({ tick }) => tick),
    inputs: inputs.map(({ index }) => log.inputs[index] as Json),
  };
  return { ...subject.spec(left), stop: { atTick: length } };
}

function sizeOf({ inputs, length }: Case): ShrinkSize {
  return { inputs: inputs.length, ticks: length };
}
