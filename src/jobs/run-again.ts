import { usageError } from '../errors.js';
import { isImportedPlan } from '../formats/imported.js';
import type { PlanRecord } from '../formats/plan-record.js';
import type { RunRecord } from '../formats/run-record.js';
import { needOwnBuild, startWorkerOnToday } from '../schedule/find-build.js';
import { type Job, type JobOptions, runJob } from '../schedule/job.js';
import type { LiveOptions } from '../schedule/live-registration.js';
import { checkTotal } from '../schedule/total-and-concurrency.js';
import { readResults } from '../store/results.js';
import type { WorkerClient } from '../workers/worker-client.js';
import { draftPlan } from './plan/draft-plan.js';
import { playPlans } from './plan/play-plan.js';
import { playRun } from './start.js';
import { storeFirstLines } from './store-first-lines.js';

export interface AgainOptions extends JobOptions, LiveOptions {
  /** This is the id of a run or a plan. */
  id: string;
  /** Play on today's build, in place of the one that played it. */
  current?: boolean;
}

/** Plays a run or a whole plan anew, bot and all, with the same seeds, options and limits. */
export function again(options: AgainOptions): Promise<RunRecord | PlanRecord> {
  return runJob(options, async (job) => {
    const { table, entry } = readResults(job.store, (results) =>
      results.find(options.id, ['runs', 'plans']),
    );
    const worker = options.current
      ? await startWorkerOnToday(job, entry, options)
      : await job.startWorker(await needOwnBuild(job, entry));
    job.store.create();
    const renewed = await worker.call('renew', entry.scenario, entry.options);
    const repeats = {
      how: 'again',
      kind: table === 'runs' ? 'run' : 'plan',
      id: entry.id,
    } as const;
    const origin = await job.originOf(worker, { ...entry, options: renewed }, repeats);
    const setup = { options: renewed, origin };
    return table === 'runs'
      ? playRun(job, worker, { ...entry, ...setup })
      : playPlanAgain(job, worker, { ...entry, ...setup });
  });
}

async function playPlanAgain(job: Job, worker: WorkerClient, old: PlanRecord) {
  const { id, scenario, options, limits, seed, sample, keep, isolate, scan, gates } = old;
  const counted = isImportedPlan(old) && sample === undefined ? old.imported : undefined;
  if (counted && counted.seeds !== counted.lastSeed - seed + 1) {
    throw usageError(
      `${id} was imported with seeds that are not in a row. \`runback retry ${id}\` plays its failures again.`,
    );
  }
  const total = counted?.seeds ?? old.total;
  checkTotal(job, total);
  const [today] = (await worker.call('describe', scenario, {})).scenarios;
  const draft = draftPlan(
    job,
    worker,
    {
      scenario,
      options,
      limits,
      total,
      origin: old.origin,
      asked: old.asked,
      milestones: today?.milestones ?? [],
    },
    {
      ...{ seed, sample, keep, isolate, gates },
      scan: scan && { settings: scan.settings, changed: scan.changed },
    },
  );
  await storeFirstLines(job, 'plans', [draft]);
  return (await playPlans(job, worker, [draft]))[0] as PlanRecord;
}
