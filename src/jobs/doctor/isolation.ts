// Plays the same seeds on fresh modules and on used ones, as a plan would with and without
// isolation. That shows a leak which only some seeds cause, and what fresh modules cost.
import { Interrupted } from '../../errors.js';
import { MAX_SEED } from '../../game/words.js';
import { deterministicFields } from '../../schedule/checked-batch.js';
import type { Job } from '../../schedule/job.js';
import { hash } from '../../state/hash.js';
import type { WorkerClient } from '../../workers/worker-client.js';
import type { Patient, Suspicion } from './fault-checks.js';
import { partingSpan } from './locate.js';
import {
  GRACE_MS,
  type Lab,
  type Result,
  specOf,
  type Trial,
  unlessOutOfTime,
  wasStopped,
} from './trial-runner.js';

export interface Isolation {
  /** The game has declared `isolate: false`. */
  optedOut: boolean;
  /** The seeds that were played both on fresh modules and, one after another, on used ones. */
  seeds: number;
  /** False where the runs were too long to play to their ends. */
  wholeRuns: boolean;
  /** A seed that played differently on used modules. */
  leak?: { scenario: string; seed: number; path?: string };
  /** Processor time for one run. Null if too few were played to tell. */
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

/** `firsts` has one for each scenario. The seeds go on in a row from the first one's. */
export async function testIsolation(
  job: Job,
  lab: Lab,
  firsts: Patient[],
  { optedOut, allowedMs }: { optedOut: boolean; allowedMs: number },
): Promise<{ isolation: Isolation; suspicion?: Suspicion; failed?: Result }> {
  const endMs = performance.now() + allowedMs;
  // The doctor's own workers have had their built-ins patched, which slows them for good.
  const workers = await Promise.all([job.startWorker(lab.build), job.startWorker(lab.build)]);
  const trials = firsts.map((first) => trialOf(first, allowedMs));
  const wholeRuns = trials.every(({ stopAt }) => stopAt === undefined);
  const firstSeed = trials[0]?.subject.seed ?? 1;
  const history: Trial[] = [];
  const times: [fresh: number, used: number][] = [];
  let leaked = -1;
  let failed: Result | undefined;
  // A batch in which many runs hang would outlast any budget.
  const stopAll = () => {
    for (const worker of workers) worker.stop();
  };
  const timer = setTimeout(stopAll, allowedMs + GRACE_MS).unref();
  for (let round = 0, size = 1; leaked < 0 && history.length < MOST_SEEDS; round++) {
    const startMs = performance.now();
    if (round > 1 && startMs > endMs) break;
    const trial = trials[round % trials.length] as Trial;
    const batch = Array.from({ length: Math.min(size, MOST_SEEDS - history.length) }, (_, at) => ({
      ...trial,
      subject: { ...trial.subject, seed: ((firstSeed - 1 + history.length + at) % MAX_SEED) + 1 },
    }));
    const [fresh = [], used = []] = await Promise.all(
      workers.map((worker, side) => playBatch(lab, worker, batch, side === 0)),
    );
    failed = fresh.find(({ record }) => record.fault);
    if (failed || workers.some((worker) => worker.stopped)) break;
    const differs = fresh.findIndex((result, at) => essence(result) !== essence(used[at]));
    if (differs >= 0) leaked = history.length + differs;
    history.push(...batch);
    times.push(...fresh.map((it, at): [number, number] => [timeOf(it), timeOf(used[at])]));
    if (performance.now() - startMs < BATCH_MS) size *= 2;
  }
  clearTimeout(timer);
  await Promise.all(workers.map((worker) => worker.close()));
  if (job.signal.aborted) throw new Interrupted();
  const cost = costOf(times);
  const seeds = leaked < 0 ? history.length : leaked + 1;
  const { scenario, seed } = history[leaked]?.subject ?? {};
  if (scenario === undefined || seed === undefined) {
    const saves = cost !== null && cost.usedMs <= cost.freshMs * (1 - LEAST_SAVING);
    const optOutAdvised = !optedOut && !failed && wholeRuns && saves && seeds >= FEWEST_SEEDS;
    return { isolation: { optedOut, seeds, wholeRuns, cost, optOutAdvised }, failed };
  }
  return {
    isolation: {
      optedOut,
      seeds,
      wholeRuns,
      leak: { scenario, seed },
      cost: null,
      optOutAdvised: false,
    },
    suspicion: await unlessOutOfTime(findLeakingRun(lab, history.slice(0, seeds))),
  };
}

/** A run is played to its end if a few such runs fit in the time. */
function trialOf({ played: { subject }, results: { played } }: Patient, allowedMs: number): Trial {
  const { ticks, durationMs } = played.record;
  const share = allowedMs / FEWEST_TIMED / durationMs;
  if (share >= 1 && !wasStopped(played)) return { subject };
  return { subject, stopAt: Math.ceil(ticks * Math.min(1, share)) };
}

async function playBatch(lab: Lab, worker: WorkerClient, batch: Trial[], isolate: boolean) {
  const [trial] = batch as [Trial];
  const keys = batch.map(({ subject: { seed } }, at) => ({ id: String(at), seed }));
  const played = await worker.play(specOf({ ...trial, timed: true }, isolate), keys);
  return played
    .sort((a, b) => Number(a.record.id) - Number(b.record.id))
    .map((run) => lab.count(run, trial));
}

const essence = (result?: Result) =>
  result && hash([deterministicFields(result.record), { ...result.record.reportedHashes }]);
const timeOf = (result?: Result) => result?.processorMs ?? NaN;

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

/** The last of `history` differed. This finds how few of the runs before it are enough for that. */
async function findLeakingRun(lab: Lab, history: Trial[]): Promise<Suspicion | undefined> {
  const alone = history.at(-1) as Trial;
  const expected = await lab.play(alone);
  const afterLast = async (count: number): Promise<Suspicion | undefined> => {
    const used = { ...alone, after: history.slice(-1 - count, -1) };
    const results: Suspicion['results'] = [expected, await lab.play(used, 1)];
    return partingSpan(...results) && { kind: 'module_state', trials: [alone, used], results };
  };
  let [tooFew, enough] = [0, 1];
  let found = await afterLast(enough);
  while (!found && enough < history.length - 1) {
    [tooFew, enough] = [enough, Math.min(enough * 2, history.length - 1)];
    found = await afterLast(enough);
  }
  while (found && enough - tooFew > 1 && !lab.late) {
    const middle = (tooFew + enough) >> 1;
    const sooner = await afterLast(middle);
    if (sooner) [found, enough] = [sooner, middle];
    else tooFew = middle;
  }
  return found;
}
