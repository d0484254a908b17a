import { usageError } from '../errors.js';
import type { RunRecord } from '../play/record.js';
import type { PlanRecord } from '../store/plan-record.js';
import { readResults } from '../store/results.js';
import type { Player } from '../workers/player.js';
import { type Job, type JobOptions, type LiveOptions, runJob } from './job.js';
import { draftPlan } from './plan/draft-plan.js';
import { playPlans } from './plan/play-plan.js';
import { checkTotal } from './pool/pool.js';
import { playRun } from './start.js';
import { needOwnBuild, playerOnToday } from './stored-game.js';

export interface AgainOptions extends JobOptions, LiveOptions {
  /** A run or a plan. */
  id: string;
  /** Today's build, in place of the one that played it. */
  current?: boolean;
}

/** Plays a run or a whole plan anew, bot and all, with the same seeds, options and limits. */
export function again(options: AgainOptions): Promise<RunRecord | PlanRecord> {
  return runJob(options, async (job) => {
    const { table, entry } = readResults(job.store, (results) =>
      results.find(options.id, ['runs', 'plans']),
    );
    const player = options.current
      ? await playerOnToday(job, entry, options)
      : await job.playerOn(await needOwnBuild(job, entry));
    job.store.create();
    const setup = { options: await player.call('renew', entry.scenario, entry.options) };
    return table === 'runs'
      ? playRun(job, player, { ...entry, ...setup }, options)
      : playPlanAgain(job, player, { ...entry, ...setup }, options);
  });
}

async function playPlanAgain(job: Job, player: Player, old: PlanRecord, live: LiveOptions) {
  const { id, scenario, options, limits, seed, sample, keep, isolate, scan, gates, imported } = old;
  if (imported && sample === undefined && imported.seeds !== imported.lastSeed - seed + 1) {
    throw usageError(
      `${id} was imported with seeds that are not in a row. \`runback retry ${id}\` plays its failures again.`,
    );
  }
  const total = imported && sample === undefined ? imported.seeds : old.total;
  checkTotal(job, total);
  const [today] = (await player.call('describe', scenario, {})).scenarios;
  const draft = draftPlan(
    job,
    player,
    { scenario, options, limits, total, milestones: today?.milestones ?? [] },
    {
      ...{ seed, sample, keep, isolate, gates },
      scan: scan && { settings: scan.settings, changed: scan.changed },
    },
  );
  await job.goLive([draft.id], draft.concurrent, live);
  job.store.append('plans', draft);
  live.onLive?.([draft.id]);
  return (await playPlans(job, player, [draft], {}))[0] as PlanRecord;
}
