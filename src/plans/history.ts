import { RunbackError, usageError } from '../errors.js';
import { didYouMean, matchName } from '../game/nearest.js';
import { type RunRecord, VERDICTS } from '../play/record.js';
import type { ComparisonRecord } from '../store/comparison-record.js';
import type { PlanRecord, Started } from '../store/plan-record.js';
import { type Results, readResults } from '../store/results.js';
import { cellOf, type SweepRecord } from '../store/sweep-record.js';
import { type Entries, TABLES, type Table } from '../store/tables.js';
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

/** Each list is newest first. All but `runs` are empty under a `verdict` or `plan` filter. */
export interface History {
  runs: RunRecord[];
  /** Not those of a sweep, which lists its own. */
  plans: PlanRecord[];
  comparisons: ComparisonRecord[];
  sweeps: SweepRecord[];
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
      const page = <T extends Table>(table: T) =>
        verdict || plan ? [] : results.page(table, { scenario, plan: null }, limit, offset);
      return {
        runs: runs.slice(0, limit),
        plans: page('plans').map((found) => upToDate(found, results)),
        comparisons: page('comparisons').map((found) => withTrueState(found, results)),
        sweeps: page('sweeps').map((found) => sweepUpToDate(found, results)),
        more: runs.length > limit,
      };
    });
  });
}

export interface ShowOptions extends JobOptions {
  /** The id of a run, plan, comparison or sweep, a unique prefix of one, or `last`. */
  id: string;
}

export function show(options: ShowOptions): Promise<Entries[Table]> {
  return runJob(options, async (job) =>
    readResults(job.store, (results) => {
      const { table, entry } = results.find(options.id, TABLES);
      if (table === 'runs') return entry;
      if (table === 'sweeps') return sweepUpToDate(entry, results);
      return table === 'plans' ? upToDate(entry, results) : withTrueState(entry, results);
    }),
  );
}

/** A line that says `running` is all that a killed process leaves. */
export function withTrueState<T extends Started>(entry: T, results: Results): T {
  return entry.state === 'running' && !results.isLive(entry.id)
    ? { ...entry, state: 'interrupted' }
    : entry;
}

/** A plan that is running, or was killed, has no summary yet but its records. */
export function upToDate(plan: PlanRecord, results: Results): PlanRecord {
  if (plan.state !== 'running') return plan;
  const tally = new Tally(plan.milestones);
  for (const run of results.runsOf(plan.id)) tally.add(run);
  return withTrueState({ ...plan, ...tally.summarize() }, results);
}

/** A sweep's cells are stored when it ends. Until then, its plans know more. */
function sweepUpToDate(sweep: SweepRecord, results: Results): SweepRecord {
  if (sweep.state !== 'running') return sweep;
  const plans = results.page('plans', { plan: sweep.id }, sweep.cells.length);
  const cells = sweep.cells.map((cell) => {
    const plan = plans.find(({ id }) => id === cell.planId);
    return plan ? cellOf(cell.values, upToDate(plan, results)) : cell;
  });
  return withTrueState({ ...sweep, cells }, results);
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
