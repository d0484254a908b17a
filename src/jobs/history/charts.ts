// These charts come from the runs, since a stored summary lacks their data.

import type { ComparisonRecord, Evidence } from '../../formats/comparison-record.js';
import { measureOf } from '../../formats/measure.js';
import { runReadingJob } from '../../schedule/job.js';
import { type PairCounts, pairsIn } from '../../stats/pairs.js';
import { sequentialInterval } from '../../stats/sequential.js';
import { type Results, readResults } from '../../store/results.js';
import { TRACE_STEP } from '../compare/comparison-tally.js';
import { countedPairs } from '../compare/stored-pairs.js';
import { type Distribution, distributionOf } from './distribution.js';
import type { ShowOptions } from './history.js';
import { comparisonUpToDate } from './up-to-date.js';

export function histograms(options: ShowOptions): Promise<Record<string, Distribution>> {
  return runReadingJob(options, async (job) =>
    readResults(job.store, (results) => {
      const metrics = results.traits.metricsOf(results.findPlan(options.id).id);
      return Object.fromEntries(Array.from(metrics, ([name, it]) => [name, distributionOf(it)]));
    }),
  );
}

export function intervalTrace(options: ShowOptions): Promise<Evidence['trace']> {
  return runReadingJob(options, async (job) =>
    readResults(job.store, (results) => {
      const { entry } = results.find(options.id, ['comparisons']);
      return traceOf(comparisonUpToDate(entry, results), results);
    }),
  );
}

/**
 * Returns a comparison's interval as its pairs came in. A fixed-size test stores none, so one of the
 * rate gets the interval that would have held at every look. Unpaired plans have no such order.
 */
export function traceOf(comparison: ComparisonRecord, results: Results): Evidence['trace'] {
  if (comparison.method !== 'paired' || measureOf(comparison).kind !== 'rate')
    return comparison.trace;
  const counts: PairCounts = { wins: 0, losses: 0, ties: 0 };
  const trace: Evidence['trace'] = [];
  for (const { a, b } of countedPairs(results, comparison)) {
    if (!a || !b) break;
    const [wonA, wonB] = [a.verdict === 'success', b.verdict === 'success'];
    counts[wonA === wonB ? 'ties' : wonB ? 'wins' : 'losses']++;
    const pairs = pairsIn(counts);
    if (pairs === comparison.pairs || pairs >= (trace.at(-1)?.pairs ?? 0) * (1 + TRACE_STEP))
      trace.push({ pairs, interval: sequentialInterval(counts, comparison.alpha) });
  }
  return trace;
}
