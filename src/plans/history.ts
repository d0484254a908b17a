import { RunbackError, usageError } from '../errors.js';
import { didYouMean, matchName } from '../game/nearest.js';
import { type RunRecord, VERDICTS } from '../play/record.js';
import type { PlanRecord, Started } from '../store/plan-record.js';
import { type Results, readResults } from '../store/results.js';
import { type Job, type JobOptions, runJob } from './job.js';
import { Tally } from './tally.js';

export interface HistoryOptions extends JobOptions {
  scenario?: string;
  verdict?: string;
  /** Only the runs of this plan. */
  plan?: string;
  /** Default: 20. */
  limit?: number;
  offset?: number;
}

/** Both lists are newest first. `plans` is empty under a `verdict` or `plan` filter. */
export interface History {
  runs: RunRecord[];
  plans: PlanRecord[];
  /** There are older runs that fit the filters. */
  more: boolean;
}

export function history(options: HistoryOptions = {}): Promise<History> {
  return runJob(options, async (job) => {
    const { limit = 20, offset = 0 } = options;
    needWhole('limit', limit, 1);
    needWhole('offset', offset, 0);
    const verdict = options.verdict === undefined ? undefined : needVerdict(options.verdict);
    const scenario =
      options.scenario === undefined ? undefined : await needScenario(job, options.scenario);
    return readResults(job.store, (results) => {
      const plan =
        options.plan === undefined
          ? undefined
          : results.find(options.plan, ['plans', 'comparisons']).entry.id;
      const runs = results.page('runs', { scenario, verdict, plan }, limit + 1, offset);
      const plans = verdict || plan ? [] : results.page('plans', { scenario }, limit, offset);
      return {
        runs: runs.slice(0, limit),
        plans: plans.map((found) => upToDate(found, results)),
        more: runs.length > limit,
      };
    });
  });
}

export interface ShowOptions extends JobOptions {
  /** A run's or plan's id, a unique prefix of one, or `last`. */
  id: string;
}

export function show(options: ShowOptions): Promise<RunRecord | PlanRecord> {
  return runJob(options, async (job) =>
    readResults(job.store, (results) => {
      const found = results.find(options.id, ['runs', 'plans']);
      return found.table === 'plans' ? upToDate(found.entry, results) : found.entry;
    }),
  );
}

export function isLive(plan: Started): boolean {
  try {
    return plan.state === 'running' && process.kill(plan.pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** A plan that is running, or was killed, has no summary yet but its records. */
function upToDate(plan: PlanRecord, results: Results): PlanRecord {
  if (plan.state !== 'running') return plan;
  const tally = new Tally(plan.milestones);
  for (const run of results.runsOf(plan.id)) tally.add(run);
  return { ...plan, ...tally.summarize(), state: isLive(plan) ? 'running' : 'interrupted' };
}

function needWhole(name: string, value: number, min: number): void {
  if (Number.isSafeInteger(value) && value >= min) return;
  throw usageError(`${name} is ${value}. It takes a whole number, ${min} or more.`);
}

function needVerdict(typed: string): string {
  const verdict = matchName(typed, VERDICTS);
  if (verdict) return verdict;
  throw usageError(`"${typed}" is not a verdict. ${didYouMean(typed, VERDICTS)}`);
}

/** The game is asked only about a name that the store lacks: an alias, or one not played yet. */
async function needScenario(job: Job, typed: string): Promise<string> {
  const stored = readResults(job.store, (results) => results.scenarios());
  const known = matchName(typed, stored);
  if (known !== undefined) return known;
  try {
    const player = await job.playerOnCurrent();
    return (await player.call('describe', typed, {})).scenarios[0]?.name as string;
  } catch (error) {
    if (!(error instanceof RunbackError) || error.kind === 'usage') throw error;
    throw usageError(`No stored run has the scenario "${typed}". ${didYouMean(typed, stored)}`);
  }
}
