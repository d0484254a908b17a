// A comparison counts only the runs that it played, and none of another command, since an environment
// variable or an external package may have changed what the same build and setup play.

import type { ComparedSide, ComparisonRecord } from '../../formats/comparison-record.js';
import type { RunRecord } from '../../formats/run-record.js';
import { hash } from '../../state/hash.js';
import type { Results } from '../../store/results.js';

type BySeed<T> = [a: Map<number, T>, b: Map<number, T>];
/** Gives the part of a run to hold, since whole records may not fit in memory. */
type Shorten<T> = (run: RunRecord, side: 0 | 1) => T;

export function ownRuns<T>(results: Results, comparison: ComparisonRecord, shorten: Shorten<T>) {
  return bySide(results.everyRunOf(comparison.id), comparison, shorten);
}

/** Of several finished runs of one side and seed, the last counts. */
export function bySide<T>(
  runs: Iterable<RunRecord>,
  { a, b }: ComparisonRecord,
  shorten: Shorten<T>,
): BySeed<T> {
  const setups = [a, b].map(setupOf);
  const found: BySeed<T> = [new Map(), new Map()];
  for (const run of runs) {
    const side = setups.indexOf(setupOf(run)) as -1 | 0 | 1;
    if (side !== -1 && run.verdict !== 'aborted') found[side].set(run.seed, shorten(run, side));
  }
  return found;
}

function setupOf({ build, options, limits }: ComparedSide | RunRecord): string {
  return hash([build, options, { ...limits }]);
}
