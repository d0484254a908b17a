// Brings a stored plan, comparison or sweep up to date with the runs in the log.
import type { Warning } from '../../errors.js';
import type { ComparisonRecord } from '../../formats/comparison-record.js';
import type { PlanRecord, Started } from '../../formats/plan-record.js';
import type { SweepRecord } from '../../formats/sweep-record.js';
import { seedTest } from '../../game/sample.js';
import type { Results } from '../../store/results.js';
import { withStoredPairs } from '../compare/pairs-so-far.js';
import { PlanTally } from '../summary/plan-tally.js';
import { countsOf } from '../summary/tally.js';
import { cellOf, withComparableScores } from '../sweep/cell.js';
import { missingRecords, type Summed } from './missing-records.js';

export function upToDate(
  found: Summed,
  results: Results,
  warn: (warning: Warning) => void,
): Summed {
  const entry =
    found.table === 'plans'
      ? planUpToDate(found.entry, results)
      : found.table === 'sweeps'
        ? sweepUpToDate(found.entry, results)
        : found.table === 'explorations'
          ? withTrueState(found.entry, results)
          : comparisonUpToDate(found.entry, results);
  const now = { ...found, entry } as Summed;
  const missing = missingRecords(now, results);
  if (!missing) return now;
  warn(missing);
  return { ...now, entry: { ...entry, warnings: [...entry.warnings, missing] } } as Summed;
}

/** A line that says `running` is all that a killed process leaves. */
export function withTrueState<T extends Started>(entry: T, results: Results): T {
  return entry.state === 'running' && !results.isLive(entry.id)
    ? { ...entry, state: 'interrupted' }
    : entry;
}

/** A plan that is running, or was killed, has no summary yet but its records. */
function planUpToDate(plan: PlanRecord, results: Results): PlanRecord {
  if (plan.state !== 'running') return plan;
  const sum = new PlanTally(plan);
  // Other shards of its plan may have played into this folder.
  const isOwn = seedTest(plan);
  for (const run of results.runsOf(plan.id)) if (isOwn(run.seed)) sum.add(run);
  const soFar = sum.finish(plan);
  const gates = soFar.gates?.map((gate) => ({ ...gate, passed: false }));
  return withTrueState({ ...soFar, state: plan.state, gates }, results);
}

export function comparisonUpToDate(stored: ComparisonRecord, results: Results): ComparisonRecord {
  if (stored.state !== 'running') return stored;
  const soFar = withTrueState(withStoredPairs(stored, results), results);
  // While it runs, A may yet show a fault that only B has had.
  return soFar.state === 'running' ? { ...soFar, verdict: 'inconclusive' } : soFar;
}

/** Unlike `upToDate`, this reads only the index, which is enough for a list. */
export function withTrueCounts(plan: PlanRecord, results: Results): PlanRecord {
  if (plan.state !== 'running') return plan;
  if (plan.shard) return planUpToDate(plan, results);
  return withTrueState({ ...plan, ...countsOf(results.verdictsOf(plan.id)) }, results);
}

/** A sweep's cells are stored when it ends. Until then, its plans know more. */
export function sweepUpToDate(sweep: SweepRecord, results: Results): SweepRecord {
  if (sweep.state !== 'running') return sweep;
  const plans = results.page('plans', { plan: sweep.id }, sweep.cells.length);
  const cells = sweep.cells.map((cell) => {
    const plan = plans.find(({ id }) => id === cell.planId);
    // The index has the verdicts, and a score needs the runs.
    return plan
      ? cellOf(cell.values, (plan.score ? planUpToDate : withTrueCounts)(plan, results))
      : cell;
  });
  return withTrueState({ ...sweep, cells: withComparableScores(cells) }, results);
}
