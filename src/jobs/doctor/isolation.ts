// Plays the same seeds on fresh modules and on used ones, as a plan would with and without
// isolation. That shows a leak which only some seeds cause, and what fresh modules cost.
import { Interrupted } from '../../errors.js';
import { MAX_SEED } from '../../game/words.js';
import { deterministicFields } from '../../schedule/isolation-check.js';
import { hash } from '../../state/hash.js';
import type { WorkerClient } from '../../workers/worker-client.js';
import { advise } from './advice.js';
import type { Baseline } from './baseline.js';
import type { CheckContext } from './check-context.js';
import { diagnose } from './diagnose.js';
import { findMismatch, type Mismatch } from './mismatch.js';
import {
  GRACE_MS,
  type Trial,
  type TrialResult,
  type TrialRunner,
  unlessOutOfTime,
  wasStopped,
} from './trial-runner.js';

export interface Isolation {
  /** The game has declared `isolate: false`. */
  optedOut: boolean;
  /** This many seeds were played both on fresh modules and, one after another, on used ones. */
  seeds: number;
  /** It is false if the runs were too long to play to their ends. */
  wholeRuns: boolean;
  /** This seed played differently on used modules. */
  leak?: { scenario: string; seed: number; path?: string };
  /** One run takes this much processor time. It is null if too few were played to tell. */
  cost: { freshMs: number; usedMs: number } | null;
  /** No leak was seen in enough seeds, and used modules save enough to matter. */
  optOutAdvised: boolean;
}

/** A leak that one seed in 200 causes gets past this many once in three million times. */
const MOST_SEEDS = 3000;
/** Opting out is not advised on fewer seeds than this, or to save less than this share. */
const FEWEST_SEEDS = 1000;
const LEAST_SAVING = 0.1;
/** A batch doubles until it takes this long. */
const BATCH_MS = 100;
/** A cost is taken from no fewer runs than this. */
const FEWEST_TIMED = 4;

/** `firsts` has one baseline for each scenario. Gives null if isolation could not be tested. */
export async function checkIsolation(
  context: CheckContext,
  firsts: Baseline[],
  shareMs: number,
): Promise<Isolation | null> {
  const { runner } = context;
  const optedOut = !context.game.isolate;
  if (!context.can('reuse')) return null;
  // Any fault would make two trials of a seed differ, or end them.
  if (context.hasFault) return null;
  const allowedMs = Math.min(shareMs, runner.leftMs);
  if (allowedMs <= 0 || firsts.length === 0) {
    const what = optedOut ? 'Leaks that only some seeds cause' : 'What `isolate: false` would save';
    context.unchecked.add(`${what}: time ran out.`);
    return null;
  }
  const trials = firsts.map((first) => trialOf(first, allowedMs));
  const wholeRuns = trials.every(({ stopAt }) => stopAt === undefined);
  const { history, leaked, cost } = await playFreshAndUsed(context, trials, allowedMs);
  const tested = { optedOut, seeds: history.length, wholeRuns };
  if (!leaked) {
    const saves = cost !== null && cost.usedMs <= cost.freshMs * (1 - LEAST_SAVING);
    const optOutAdvised = !optedOut && wholeRuns && saves && tested.seeds >= FEWEST_SEEDS;
    return { ...tested, cost, optOutAdvised };
  }
  const { scenario, seed } = leaked.setup;
  const mismatch = await unlessOutOfTime(findLeakingRuns(runner, leaked, history.slice(0, -1)));
  const found = mismatch
    ? await diagnose(runner, mismatch, mismatch.trials[1].after?.[0])
    : advise({ kind: 'module_state', scenario, seed });
  const isInModule = found.kind === 'module_state' && !runner.alwaysNewProcess;
  if (!isInModule || optedOut) context.add(found);
  const leak = { scenario, seed, path: found.path };
  return isInModule ? { ...tested, leak, cost: null, optOutAdvised: false } : null;
}

/** Plays seeds in a row from the first trial's, until one leaks. That one is the last of `history`. */
async function playFreshAndUsed(context: CheckContext, trials: Trial[], allowedMs: number) {
  const { runner } = context;
  const { job } = runner;
  const endMs = performance.now() + allowedMs;
  // The doctor's own workers have had their built-ins patched, which slows them for good.
  const workers = await Promise.all([job.startWorker(runner.build), job.startWorker(runner.build)]);
  const firstSeed = trials[0]?.setup.seed ?? 1;
  const history: Trial[] = [];
  const times: [fresh: number, used: number][] = [];
  let leaked: Trial | undefined;
  // A batch in which many runs hang would outlast any budget.
  const stopAll = () => {
    for (const worker of workers) worker.stop();
  };
  const timer = setTimeout(stopAll, allowedMs + GRACE_MS).unref();
  for (let round = 0, size = 1; !leaked && history.length < MOST_SEEDS; round++) {
    const startMs = performance.now();
    // With no budget, there is no reason to stop before the cost is known.
    if (round > 1 && startMs > endMs && (runner.leftMs < Infinity || costOf(times))) break;
    const trial = trials[round % trials.length] as Trial;
    const batch = Array.from({ length: Math.min(size, MOST_SEEDS - history.length) }, (_, at) => ({
      ...trial,
      setup: { ...trial.setup, seed: ((firstSeed - 1 + history.length + at) % MAX_SEED) + 1 },
    }));
    const [fresh = [], used = []] = await Promise.all(
      workers.map((worker, side) => playBatch(runner, worker, batch, side === 0)),
    );
    const failed = context.failed(fresh.find(({ record }) => record.fault));
    if (failed || workers.some((worker) => worker.stopped)) break;
    const differs = fresh.findIndex((result, at) => hashOf(result) !== hashOf(used[at]));
    leaked = batch[differs];
    history.push(...(leaked ? batch.slice(0, differs + 1) : batch));
    times.push(...fresh.map((it, at): [number, number] => [timeOf(it), timeOf(used[at])]));
    if (performance.now() - startMs < BATCH_MS) size *= 2;
  }
  clearTimeout(timer);
  await Promise.all(workers.map((worker) => worker.close()));
  if (job.signal.aborted) throw new Interrupted();
  return { history, leaked, cost: costOf(times) };
}

/** A run is played to its end if a few such runs fit in the time. */
function trialOf({ played: { setup }, results: { played } }: Baseline, allowedMs: number): Trial {
  const { ticks, durationMs } = played.record;
  const share = allowedMs / FEWEST_TIMED / durationMs;
  if (share >= 1 && !wasStopped(played)) return { setup };
  return { setup, stopAt: Math.ceil(ticks * Math.min(1, share)) };
}

async function playBatch(
  runner: TrialRunner,
  worker: WorkerClient,
  batch: Trial[],
  isolate: boolean,
) {
  const [trial] = batch as [Trial];
  const keys = batch.map(({ setup: { seed } }, at) => ({ id: String(at), seed }));
  const { seed, ...setup } = trial.setup;
  // It has few observers, so that a run costs what it does in a plan.
  const observers = { stopAt: trial.stopAt, processorMs: true, faultPath: true } as const;
  const played = await worker.play({ setup, skipMetrics: true, isolate, observers }, keys);
  return played
    .sort((a, b) => Number(a.record.id) - Number(b.record.id))
    .map((run) => runner.count(run, trial));
}

const hashOf = (result?: TrialResult) =>
  result && hash([deterministicFields(result.record), { ...result.record.reportedHashes }]);
const timeOf = (result?: TrialResult) => result?.processorMs ?? NaN;

/** The first quarter is left out, since a plan pays only once for its worker to warm up. */
function costOf(times: [number, number][]): Isolation['cost'] {
  const timed = times.slice(times.length >> 2);
  const [freshMs = NaN, usedMs = NaN] = [0, 1].map((side) => {
    // A worker that was replaced counts from 0 again, and a run that ended it has no time.
    const steps = timed
      .map((time, at) => (time[side] as number) - (timed[at - 1]?.[side] ?? NaN))
      .filter((ms) => ms >= 0)
      .sort((a, b) => a - b);
    // The slowest runs are left out, since one large garbage collection would decide a short test.
    const usual = steps.slice(0, Math.floor(steps.length * 0.95));
    return usual.length < FEWEST_TIMED ? NaN : usual.reduce((a, b) => a + b) / usual.length;
  });
  return freshMs > 0 && usedMs > 0 ? { freshMs, usedMs } : null;
}

/** Finds how few of the runs in `history` are enough to make `alone` differ after them. */
async function findLeakingRuns(
  runner: TrialRunner,
  alone: Trial,
  history: Trial[],
): Promise<Mismatch | undefined> {
  const expected = await runner.play(alone);
  const afterLast = async (count: number) => {
    const used = { ...alone, after: history.slice(-count) };
    return findMismatch('module_state', [alone, used], [expected, await runner.play(used, 1)]);
  };
  let [tooFew, enough] = [0, 1];
  let found = await afterLast(enough);
  while (!found && enough < history.length) {
    [tooFew, enough] = [enough, Math.min(enough * 2, history.length)];
    found = await afterLast(enough);
  }
  while (found && enough - tooFew > 1 && !runner.isOverBudget) {
    const middle = (tooFew + enough) >> 1;
    const sooner = await afterLast(middle);
    if (sooner) [found, enough] = [sooner, middle];
    else tooFew = middle;
  }
  return found;
}
