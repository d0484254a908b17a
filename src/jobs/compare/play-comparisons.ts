// Plays the comparisons of one command, new or resumed, and corrects for their number.

import type { ComparisonRecord, ComparisonVerdict } from '../../formats/comparison-record.js';
import type { Job } from '../../schedule/job.js';
import type { LiveOptions } from '../../schedule/live-registration.js';
import { decideFixed, holm } from '../../stats/fixed.js';
import type { Interval } from '../../stats/wilson.js';
import { finalVerdict } from './comparison-tally.js';
import { type PairOptions, playPairs } from './play-pairs.js';

/** For several scenarios. */
export interface ComparisonSet {
  /** `worse` if any is. Else `better` if any is, `equivalent` if all are, or `inconclusive`. */
  verdict: ComparisonVerdict;
  comparisons: ComparisonRecord[];
}

interface Options extends PairOptions, LiveOptions {
  onStart?(comparison: ComparisonRecord): void;
}

/** One after another. Those that are not `running` are left as they are. */
export async function playComparisons(
  job: Job,
  drafts: ComparisonRecord[],
  options: Options,
): Promise<ComparisonRecord | ComparisonSet> {
  const [first] = drafts as [ComparisonRecord];
  const ids = drafts.map(({ id }) => id);
  await job.goLive(ids, first.concurrent, options);
  job.store.append('comparisons', ...drafts);
  job.resumable = first.id;
  options.onLive?.(ids);
  const comparisons: ComparisonRecord[] = [];
  for (const [index, draft] of drafts.entries()) {
    if (job.signal.aborted && index > 0) break;
    options.onStart?.(draft);
    const done = draft.state === 'running' ? await playPairs(job, draft, options) : draft;
    if (done !== draft) job.store.append('comparisons', done);
    comparisons.push(done);
  }
  if (!first.set) return comparisons[0] as ComparisonRecord;
  correctFixedTests(job, comparisons);
  return { verdict: overall(comparisons, drafts.length), comparisons };
}

/** Sequential tests share out alpha beforehand. Fixed ones are corrected once all have ended. */
function correctFixedTests(job: Job, comparisons: ComparisonRecord[]): void {
  const tested = comparisons.filter(({ p }) => p !== undefined);
  // A test that never ended counts as one that found nothing.
  const untested = new Array((comparisons[0]?.tests ?? 0) - tested.length).fill(1);
  const adjusted = holm([...tested.map(({ p }) => p as number), ...untested]);
  for (const [index, comparison] of tested.entries()) {
    const { difference, interval } = comparison;
    comparison.p = adjusted[index] as number;
    const result = {
      difference: difference as number,
      interval: interval as Interval,
      p: comparison.p,
    };
    comparison.verdict = finalVerdict(
      comparison,
      decideFixed(result, comparison) ?? 'inconclusive',
    );
    job.store.append('comparisons', comparison);
  }
}

function overall(comparisons: ComparisonRecord[], asked: number): ComparisonVerdict {
  const having = (verdict: ComparisonVerdict) =>
    comparisons.filter((it) => it.verdict === verdict).length;
  if (having('worse') > 0) return 'worse';
  if (having('better') > 0) return 'better';
  return having('equivalent') === asked ? 'equivalent' : 'inconclusive';
}
