import type { ComparisonRecord } from '../../formats/comparison-record.js';
import type { ExplorationRecord } from '../../formats/exploration-record.js';
import { isImportedPlan } from '../../formats/imported.js';
import type { PlanRecord } from '../../formats/plan-record.js';
import type { RunRecord } from '../../formats/run-record.js';
import type { SweepRecord } from '../../formats/sweep-record.js';
import { type JobOptions, runReadingJob } from '../../schedule/job.js';
import { readResults } from '../../store/results.js';
import { type Entries, TABLES, type Table } from '../../store/tables.js';
import { checkFilters, type HistoryFilters } from './history-filters.js';
import { type ResultContext, resultContext } from './result-context.js';
import {
  comparisonUpToDate,
  sweepUpToDate,
  upToDate,
  withTrueCounts,
  withTrueState,
} from './up-to-date.js';

export interface HistoryOptions extends JobOptions, HistoryFilters {}

/** Each list is newest first. All but `runs` are empty under a filter that only a run can fit. */
export interface History {
  runs: RunRecord[];
  /** A sweep lists its own plans. Only the counts are current in a plan that has not ended. */
  plans: PlanRecord[];
  comparisons: ComparisonRecord[];
  sweeps: SweepRecord[];
  explorations: ExplorationRecord[];
  /** There are older runs that fit the filters, or with `kind`, older entries of that kind. */
  more: boolean;
  /** This lists every scenario in the store, whatever the filters. */
  scenarios: string[];
}

export function history(options: HistoryOptions = {}): Promise<History> {
  return runReadingJob(options, async (job) => {
    const { kinds, limit, offset, filter } = await checkFilters(job, options);
    return readResults(job.store, (results) => {
      const { plan } = options;
      const whole =
        plan === undefined
          ? plan
          : results.find(plan, ['plans', 'comparisons', 'explorations']).entry;
      const { scenario } = filter;
      // Only an imported plan mixes scenarios. Searching another for one would read it all.
      const cannotFit =
        whole && !isImportedPlan(whole) && scenario !== undefined && scenario !== whole.scenario;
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
        comparisons: page('comparisons').map((found) => comparisonUpToDate(found, results)),
        sweeps: page('sweeps').map((found) => sweepUpToDate(found, results)),
        explorations: page('explorations').map((found) => withTrueState(found, results)),
        more,
        scenarios: results.scenarios(),
      };
    });
  });
}

export interface ShowOptions extends JobOptions {
  /** This is the id of a run, plan, comparison, sweep or exploration, a unique prefix of one, or `last`. */
  id: string;
}

export function show(options: ShowOptions): Promise<Entries[Table]> {
  return runReadingJob(options, async (job) =>
    readResults(job.store, (results) => {
      const found = results.find(options.id, TABLES);
      return found.table === 'runs' ? found.entry : upToDate(found, results, job.warn).entry;
    }),
  );
}

export interface ShownResult {
  entry: Entries[Table];
  context: ResultContext;
}

/** As `show`, with all that a view of the entry needs. */
export async function showResult(options: ShowOptions): Promise<ShownResult> {
  // The entry carries its own warnings, and a page that follows it would repeat them.
  const entry = await show({ ...options, onWarning: undefined });
  return { entry, context: 'reason' in entry ? {} : await resultContext(options, [entry]) };
}
