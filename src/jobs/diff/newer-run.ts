// `--allow-new-fields` looks past the fields of the newer code, so one run must count as newer.
import type { Build } from '../../formats/build.js';
import type { ComparedSide } from '../../formats/comparison-record.js';
import type { RunRecord } from '../../formats/run-record.js';
import { hash } from '../../state/hash.js';
import type { Results } from '../../store/results.js';

const COMPARISONS_SEARCHED = 100;

/** Finds the run on side B of the comparison that played either, or else of the last that had both setups. */
export function comparedAsNewer(results: Results, pair: readonly [RunRecord, RunRecord]) {
  const setupOf = ({ build, options }: RunRecord | ComparedSide) => hash([build, options]);
  const [first, second] = [setupOf(pair[0]), setupOf(pair[1])];
  if (first === second) return undefined;
  const comparison = [
    ...pair.flatMap(({ planId }) => (planId && results.get('comparisons', planId)) || []),
    ...results.page('comparisons', { scenario: pair[0].scenario }, COMPARISONS_SEARCHED),
  ].find(({ a, b }) =>
    [first, second].every((setup) => setup === setupOf(a) || setup === setupOf(b)),
  );
  return comparison && pair.find((run) => setupOf(run) === setupOf(comparison.b));
}

/** The key sorts oldest first. A git revision is older than the working tree, though it is built later. */
export function ageKey({ startedAt }: RunRecord, { revision, builtAt }: Build): string {
  return `${revision ? 0 : 1} ${builtAt} ${startedAt}`;
}
