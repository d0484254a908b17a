import type { ComparisonRecord } from '../../formats/comparison-record.js';
import { isNumeric, measureOf } from '../../formats/measure.js';
import type { Job } from '../../schedule/job.js';
import type { FixedResult } from '../../stats/fixed.js';
import { decideFixed, holm } from '../../stats/fixed.js';
import { storeFirstLines } from '../store-first-lines.js';
import { type ComparisonSet, setOf } from './comparison-set.js';
import { finalVerdict } from './comparison-tally.js';
import { type PairOptions, PairScheduler } from './play-pairs.js';

/** Plays the `running` comparisons one after another, and corrects for their number. */
export async function playComparisons(
  job: Job,
  drafts: ComparisonRecord[],
  { onStart, ...options }: PairOptions & { onStart?(comparison: ComparisonRecord): void },
): Promise<ComparisonRecord | ComparisonSet> {
  const [first] = drafts as [ComparisonRecord];
  await storeFirstLines(job, 'comparisons', drafts);
  job.resumable = first.id;
  const comparisons: ComparisonRecord[] = [];
  for (const [index, draft] of drafts.entries()) {
    if (job.signal.aborted && index > 0) break;
    onStart?.(draft);
    const done =
      draft.state === 'running' ? await new PairScheduler(job, draft, options).play() : draft;
    // Until the others end, its stored verdict must hold whatever they find.
    if (done !== draft)
      job.store.append('comparisons', ...(first.set ? corrected([done]) : [done]));
    comparisons.push(done);
  }
  if (!first.set) return comparisons[0] as ComparisonRecord;
  const judged = corrected(comparisons);
  for (const it of judged) if (it.p !== undefined) job.store.append('comparisons', it);
  return setOf(judged);
}

/** Sequential tests share out alpha beforehand. Fixed ones get Holm's correction here. */
function corrected(comparisons: ComparisonRecord[]): ComparisonRecord[] {
  // A test that has not ended counts as one that found nothing.
  const length = comparisons[0]?.tests ?? 0;
  const adjusted = holm(Array.from({ length }, (_, index) => comparisons[index]?.p ?? 1));
  return comparisons.map((comparison, index) => {
    if (comparison.p === undefined) return comparison;
    const tested = { ...comparison, p: adjusted[index] as number };
    // A larger p can only take a verdict of `better` or `worse` away.
    if (tested.p <= tested.alpha || tested.verdict === 'equivalent') return tested;
    const decision = isNumeric(measureOf(tested))
      ? undefined
      : decideFixed(tested as FixedResult, tested);
    return { ...tested, verdict: finalVerdict(tested, decision ?? 'inconclusive') };
  });
}
