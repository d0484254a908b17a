// A plan's stored first line holds all that playing it needs, so no option reaches this file.
import type { PlanRecord } from '../../formats/plan-record.js';
import { seedOrder, seedTest } from '../../game/sample.js';
import type { Job } from '../../schedule/job.js';
import { openPool, type Pool } from '../../schedule/pool.js';
import { SeedQueue } from '../../schedule/seed-queue.js';
import type { PlayRequest } from '../../workers/protocol.js';
import type { WorkerClient } from '../../workers/worker-client.js';
import { PlanTally } from '../summary/plan-tally.js';
import { rateOf } from '../summary/tally.js';
import { markShard } from './shard.js';

/** A gate's metric that this many runs have not reported is probably mistyped. */
const WARN_AFTER_RUNS = 10;

export interface Progress {
  finished: number;
  successes: number;
  total: number;
}

export interface PlanListeners {
  /** Receives each plan's first line, before any of its runs. */
  onStart?(plan: PlanRecord): void;
  /** Receives the counts over all the plans. */
  onProgress?(progress: Progress): void;
}

interface PlayOptions extends PlanListeners {
  resumed?: boolean;
  /** Receives the number of faults over all the plans. */
  onFaults?(faults: number): void;
}

/** Plays the plans one after another. After a stop, those not begun are stored as interrupted. */
export async function playPlans(
  job: Job,
  worker: WorkerClient,
  drafts: PlanRecord[],
  { onStart, onProgress, onFaults, resumed = false }: PlayOptions = {},
): Promise<PlanRecord[]> {
  const pool = openPool(job, worker);
  const plans: PlanRecord[] = [];
  const sumOf = (list: Progress[], key: keyof Progress) =>
    list.reduce((sum, it) => sum + it[key], 0);
  const total = sumOf(drafts, 'total');
  let faults = 0;
  for (const draft of drafts) {
    if (job.signal.aborted) {
      plans.push((await readProgress(job, draft, resumed)).tally.finish(draft));
    } else {
      job.resumable = draft.sweepId ?? draft.id;
      onStart?.(draft);
      const [finished, successes] = [sumOf(plans, 'finished'), sumOf(plans, 'successes')];
      const earlierFaults = faults;
      const report = (own: Progress, ownFaults: number) => {
        faults = earlierFaults + ownFaults;
        onFaults?.(faults);
        onProgress?.({
          finished: finished + own.finished,
          successes: successes + own.successes,
          total,
        });
      };
      plans.push(await playPlan(job, pool, draft, resumed, report));
    }
    job.store.append('plans', plans.at(-1) as PlanRecord);
  }
  return plans;
}

function requestOf(plan: PlanRecord, allSame: boolean): PlayRequest {
  const { scenario, options, limits, id, keep, isolate, shard, seed, sample, total } = plan;
  const scan = plan.scan && { settings: plan.scan.settings, changed: plan.scan.changed };
  return {
    setup: { scenario, options, limits },
    observers: {
      scan,
      playHash: allSame || undefined,
      cost: { everyTick: plan.score?.measure.kind === 'tickMs' },
    },
    keep,
    isolate,
    origin: plan.origin,
    plan: { id, shard, seeds: shard || plan.shards ? undefined : { seed, sample, total } },
  };
}

/** Tallies the plan's finished runs in the store, and queues the seeds that have none. */
async function readProgress(job: Job, plan: PlanRecord, resumed: boolean) {
  const tally = new PlanTally(plan);
  const finished: number[] = [];
  if (resumed) {
    const { readResults } = await import('../../store/results.js');
    const isOwn = seedTest(plan);
    readResults(job.store, (results) => {
      for (const run of results.runsOf(plan.id)) {
        if (run.verdict === 'aborted' || !isOwn(run.seed)) continue;
        tally.add(run);
        finished.push(run.seed);
      }
    });
  }
  return { tally, seeds: new SeedQueue(seedOrder(plan), plan.total, finished) };
}

async function playPlan(
  job: Job,
  pool: Pool,
  draft: PlanRecord,
  resumed: boolean,
  onProgress: (progress: Progress, faults: number) => void,
): Promise<PlanRecord> {
  const plan: PlanRecord = { ...draft, warnings: [...draft.warnings] };
  const { id, total } = plan;
  const startMs = performance.now();
  const { tally, seeds } = await readProgress(job, plan, resumed);
  const { runs } = tally;
  const report = () =>
    onProgress({ total, finished: runs.finished, successes: runs.successes }, runs.faults);
  let checkedGateNames = !plan.gates;

  const hide = job.registration.show('plan', plan, () => ({
    total,
    ...rateOf(runs),
    faults: runs.faults,
  }));
  if (runs.finished > 0) report();
  if (seeds.size > 0) {
    await pool.play({
      request: () => requestOf(plan, tally.allSame),
      seeds,
      workers: Math.min(plan.concurrent, seeds.size),
      onWarning(warning) {
        if (!plan.warnings.some(({ code }) => code === warning.code)) plan.warnings.push(warning);
        job.warn(warning);
        // The line is stored at once, so that the plan remembers the warning even if it is killed.
        plan.isolate = true;
        job.store.append('plans', plan);
      },
      onAborted(played) {
        job.store.appendRuns(id, markShard(plan, played));
        for (const { record } of played) tally.add(record);
      },
      onRuns(played) {
        job.store.appendRuns(id, markShard(plan, played));
        for (const { record, observed } of played) tally.add(record, observed.playHash);
        if (!checkedGateNames && runs.finished >= WARN_AFTER_RUNS && runs.finished < total) {
          checkedGateNames = true;
          tally.gates.warnOfUnseenNames(Object.keys(runs.summarize().metrics), job.warn);
        }
        report();
      },
    });
  }
  hide();
  const done = tally.finish(plan, job.warn);
  return { ...done, durationMs: done.durationMs + Math.round(performance.now() - startMs) };
}
