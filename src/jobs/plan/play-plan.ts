// Plays plans whose first lines are stored. Nothing but that line says what a plan plays.

import type { PlanRecord } from '../../formats/plan-record.js';
import { seedOrder } from '../../game/sample.js';
import type { Job } from '../../schedule/job.js';
import type { Standing } from '../../schedule/live-registration.js';
import type { LogOptions } from '../../schedule/log-and-debug.js';
import { passLog } from '../../schedule/log-and-debug.js';
import { playSeeds } from '../../schedule/pool.js';
import type { PoolWork } from '../../schedule/pool-work.js';
import { SeedQueue } from '../../schedule/seed-queue.js';
import { wilson } from '../../stats/wilson.js';
import type { ObserverSettings } from '../../workers/observers.js';
import type { PlayRequest } from '../../workers/protocol.js';
import type { WorkerClient } from '../../workers/worker-client.js';
import { PlanTally } from '../summary/plan-tally.js';
import { markShard } from './shard.js';

/** A gate's metric that this many runs have not reported is probably mistyped. */
const DOUBT_AFTER_RUNS = 10;

export interface Progress {
  finished: number;
  successes: number;
  total: number;
}

export interface PlayOptions extends LogOptions {
  /** Receives each plan's first line, before any of its runs. */
  onStart?(plan: PlanRecord): void;
  /** Counts over all the plans. */
  onProgress?(progress: Progress): void;
}

interface Resuming {
  /** The store may have some of their runs already. */
  resumed?: boolean;
}

/** One after another. After a stop, those not begun are stored as interrupted. */
export async function playPlans(
  job: Job,
  worker: WorkerClient,
  drafts: PlanRecord[],
  { onStart, onProgress, onLog, resumed }: PlayOptions & Resuming,
): Promise<PlanRecord[]> {
  const played: PlanRecord[] = [];
  const total = drafts.reduce((sum, plan) => sum + plan.total, 0);
  const before = { finished: 0, successes: 0 };
  const options: PlayOptions & Resuming = {
    onLog,
    resumed,
    onProgress: ({ finished, successes }) =>
      onProgress?.({
        finished: before.finished + finished,
        successes: before.successes + successes,
        total,
      }),
  };
  const crew: PoolWork['crew'] = [];
  for (const draft of drafts) {
    if (job.signal.aborted) break;
    job.resumable = draft.sweepId ?? draft.id;
    onStart?.(draft);
    const plan = await playPlan(job, worker, draft, options, crew);
    played.push(plan);
    before.finished += plan.finished;
    before.successes += plan.successes;
  }
  const rest: PlanRecord[] = [];
  for (const draft of drafts.slice(played.length))
    rest.push((await standing(job, draft, resumed)).sum.finish(draft));
  if (rest.length > 0) job.store.append('plans', ...rest);
  return [...played, ...rest];
}

function standingOf({ finished, successes, total }: Progress): Standing {
  const known = finished > 0;
  return {
    total,
    finished,
    successes,
    rate: known ? successes / finished : null,
    interval: known ? wilson(successes, finished) : null,
  };
}

function requestOf(plan: PlanRecord, observers: ObserverSettings): PlayRequest {
  const { scenario, options, limits, id, keep, isolate, shard, seed, sample, total } = plan;
  const scan = plan.scan && { settings: plan.scan.settings, changed: plan.scan.changed };
  return {
    setup: { scenario, options, limits },
    observers: { ...observers, scan, startHash: true },
    keep,
    isolate,
    plan: { id, shard, seeds: shard || plan.shards ? undefined : { seed, sample, total } },
  };
}

/** The sum of the plan's finished runs in the store, and the seeds that have none. */
async function standing(job: Job, plan: PlanRecord, resumed = false) {
  const order = seedOrder(plan);
  if (!resumed) return { sum: new PlanTally(plan), seeds: new SeedQueue(order, [], 0, plan.total) };
  const { readResults } = await import('../../store/results.js');
  return readResults(job.store, (results) => {
    const sum = new PlanTally(plan);
    const finished: number[] = [];
    for (const run of results.runsOf(plan.id)) {
      const position = order.positionOf(run.seed);
      if (run.verdict === 'aborted' || position < 0 || position >= plan.total) continue;
      sum.add(run);
      finished.push(position);
    }
    const gaps: number[] = [];
    let next = 0;
    for (const position of Uint32Array.from(finished).sort()) {
      while (next < position) gaps.push(next++);
      next++;
    }
    return { sum, seeds: new SeedQueue(order, gaps, next, plan.total) };
  });
}

async function playPlan(
  job: Job,
  worker: WorkerClient,
  draft: PlanRecord,
  options: PlayOptions & Resuming,
  crew: PoolWork['crew'],
): Promise<PlanRecord> {
  const plan: PlanRecord = { ...draft, warnings: [...draft.warnings] };
  const startMs = performance.now();
  const { sum, seeds } = await standing(job, plan, options.resumed);
  const { tally } = sum;
  const soFar = () => ({ finished: tally.finished, successes: tally.successes, total: plan.total });
  let doubted = !plan.gates;

  const hide = job.registration.show('plan', plan, () => standingOf(soFar()));
  if (tally.finished > 0) options.onProgress?.(soFar());
  if (seeds.size > 0) {
    await playSeeds(job, worker, {
      request: () =>
        requestOf(plan, { log: options.onLog && true, playHash: sum.allSame || undefined }),
      crew,
      seeds,
      concurrent: Math.min(plan.concurrent, seeds.size),
      onWarning(warning) {
        if (!plan.warnings.some(({ code }) => code === warning.code)) plan.warnings.push(warning);
        job.warn(warning);
        // Stored at once, so that the plan remembers it even if it is killed.
        plan.isolate = true;
        job.store.append('plans', plan);
      },
      onAborted(runs) {
        job.store.appendRuns(plan.id, markShard(plan, runs));
        for (const { record } of runs) sum.add(record);
      },
      onRuns(runs) {
        job.store.appendRuns(plan.id, markShard(plan, runs));
        for (const run of runs) {
          sum.add(run.record, run.observed.playHash);
          passLog(options, run);
        }
        if (!doubted && tally.finished >= DOUBT_AFTER_RUNS && tally.finished < plan.total) {
          doubted = true;
          const metrics = Object.keys(tally.summarize().metrics);
          for (const doubt of sum.gates.doubts(metrics)) job.warn(doubt);
        }
        options.onProgress?.(soFar());
      },
    });
  }

  const done = sum.finish(plan, job.warn);
  done.durationMs += Math.round(performance.now() - startMs);
  job.store.append('plans', done);
  hide();
  return done;
}
