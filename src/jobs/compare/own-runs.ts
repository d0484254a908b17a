// A comparison counts only the runs that it played, and none of another command, since an environment
// variable or an external package may have changed what the same build and setup play.

import type { ComparedSide, ComparisonRecord } from '../../formats/comparison-record.js';
import type { RunRecord } from '../../formats/run-record.js';
import { hash } from '../../state/hash.js';
import type { Results } from '../../store/results.js';
import type { SameRuns } from '../summary/same-runs.js';

type BySeed<T> = [a: Map<number, T>, b: Map<number, T>];
/** Gives the part of a run to hold, since whole records may not fit in memory. */
type Shorten<T> = (run: RunRecord, side: 0 | 1) => T;

export function ownRuns<T>(results: Results, comparison: ComparisonRecord, shorten: Shorten<T>) {
  return bySide(results.everyRunOf(comparison.id), comparison, shorten);
}

/** Gives each side's runs without their bulk, and shows them to `same`. */
export function storedSides(results: Results, draft: ComparisonRecord, same: [SameRuns, SameRuns]) {
  for (const side of [0, 1] as const) {
    const { finished, interval } = side === 0 ? draft.a : draft.b;
    // The runs may have differed only on their way, which their records do not show.
    if (draft.regressions && finished > 1 && interval !== null) same[side].allSame = false;
  }
  return ownRuns(results, draft, (run, side): RunRecord => {
    same[side].add(run);
    return { ...run, events: [], timeline: [], diagnostics: null, log: undefined };
  });
}

/** Of several finished runs of one side and seed, the last counts. */
export function bySide<T>(
  runs: Iterable<RunRecord>,
  comparison: ComparisonRecord,
  shorten: Shorten<T>,
): BySeed<T> {
  const sideOf = sideOfRun(comparison);
  const found: BySeed<T> = [new Map(), new Map()];
  for (const run of runs) {
    const side = sideOf(run);
    if (side !== -1 && run.verdict !== 'aborted') found[side].set(run.seed, shorten(run, side));
  }
  return found;
}

/** The returned function gives -1 for a run of neither side. */
export function sideOfRun({ a, b }: ComparisonRecord) {
  const setups = [a, b].map(setupOf);
  return (run: RunRecord) => setups.indexOf(setupOf(run)) as -1 | 0 | 1;
}

function setupOf({ build, options, limits }: ComparedSide | RunRecord): string {
  return hash([build, options, { ...limits }]);
}
