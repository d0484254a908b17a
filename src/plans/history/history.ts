import { seedTest } from '../../game/sample.js';
import type { RunRecord } from '../../play/record.js';
import type { ComparisonRecord } from '../../store/comparison-record.js';
import type { PlanRecord, Started } from '../../store/plan-record.js';
import { type Results, readResults } from '../../store/results.js';
import { cellOf, type SweepRecord } from '../../store/sweep-record.js';
import { type Entries, TABLES, type Table } from '../../store/tables.js';
import { type JobOptions, runJob } from '../job.js';
import { countsOf, Tally } from '../summary/tally.js';
import { checkFilters, type HistoryFilters } from './history-filters.js';

export interface HistoryOptions extends JobOptions, HistoryFilters {}

/** Each list is newest first. All but `runs` are empty under a filter that only a run can fit. */
export interface History {
  runs: RunRecord[];
  /** Not those of a sweep, which lists its own. Of one that has not ended, only counts are current. */
  plans: PlanRecord[];
  comparisons: ComparisonRecord[];
  sweeps: SweepRecord[];
  /** There are older runs that fit the filters, or with `kind`, older entries of that kind. */
  more: boolean;
  /** Every scenario in the store, whatever the filters. */
  scenarios: string[];
}

export function history(options: HistoryOptions = {}): Promise<History> {
  return runJob(options, async (job) => {
    const { kinds, limit, offset, filter } = await checkFilters(job, options);
    return readResults(job.store, (results) => {
      const whole =
        options.plan === undefined
          ? undefined
          : results.find(options.plan, ['plans', 'comparisons']).entry;
      const { scenario } = filter;
      // Only an imported plan mixes scenarios. Searching another for one would read it all.
      const cannotFit =
        whole && !('imported' in whole) && scenario !== undefined && scenario !== whole.scenario;
      let more = false;
      const page = <T extends Table>(table: T): Entries[T][] => {
        if (cannotFit || !kinds.includes(table)) return [];
        const found =
          table === 'runs'
            ? (results.runs({ ...filter, plan: whole?.id }, limit + 1, offset) as Entries[T][])
            : results.page(table, { scenario, plan: null }, limit + 1, offset);
        if (table === kinds[0]) more = found.length > limit;
        return found.slice(0, limit);
      };
      return {
        runs: page('runs'),
        plans: page('plans').map((found) => withTrueCounts(found, results)),
        comparisons: page('comparisons').map((found) => withTrueState(found, results)),
        sweeps: page('sweeps').map((found) => sweepUpToDate(found, results)),
        more,
        scenarios: results.scenarios(),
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
  const tally = new Tally(plan.milestones, plan.scan);
  // Other shards of its plan may have played into this folder.
  const isOwn = seedTest(plan);
  for (const run of results.runsOf(plan.id)) if (isOwn(run.seed)) tally.add(run);
  return withTrueState({ ...plan, ...tally.summarize() }, results);
}

/** As `upToDate` for what a list shows, from the index alone. */
function withTrueCounts(plan: PlanRecord, results: Results): PlanRecord {
  if (plan.state !== 'running') return plan;
  if (plan.shard) return upToDate(plan, results);
  return withTrueState({ ...plan, ...countsOf(results.verdictsOf(plan.id)) }, results);
}

/** A sweep's cells are stored when it ends. Until then, its plans know more. */
function sweepUpToDate(sweep: SweepRecord, results: Results): SweepRecord {
  if (sweep.state !== 'running') return sweep;
  const plans = results.page('plans', { plan: sweep.id }, sweep.cells.length);
  const cells = sweep.cells.map((cell) => {
    const plan = plans.find(({ id }) => id === cell.planId);
    return plan ? cellOf(cell.values, withTrueCounts(plan, results)) : cell;
  });
  return withTrueState({ ...sweep, cells }, results);
}
