import type { ComparisonRecord } from '../../formats/comparison-record.js';
import { seedOrder } from '../../game/sample.js';
import type { Results } from '../../store/results.js';
import { SameRuns } from '../summary/same-runs.js';
import { ComparisonTally } from './comparison-tally.js';
import { storedSides } from './own-runs.js';

/** Counts the stored pairs of a comparison that has no last line, up to the first that is missing. */
export function withStoredPairs(draft: ComparisonRecord, results: Results): ComparisonRecord {
  const same: [SameRuns, SameRuns] = [new SameRuns(), new SameRuns()];
  const [runsOfA, runsOfB] = storedSides(results, draft, same);
  const tally = new ComparisonTally([draft.a, draft.b], draft, same);
  const { seedAt } = seedOrder(draft);
  for (let position = 0; position < draft.total; position++) {
    const [a, b] = [runsOfA.get(seedAt(position)), runsOfB.get(seedAt(position))];
    if (!a || !b) break;
    tally.addPair(a, b);
  }
  return {
    ...draft,
    ...tally.summarize(false),
    played: runsOfA.size + runsOfB.size,
    reused: 0,
    warnings: [
      ...draft.warnings.filter(({ code }) => code !== 'seed_ignored'),
      ...tally.seedWarnings(),
    ],
  };
}
