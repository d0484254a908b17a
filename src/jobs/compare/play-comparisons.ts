import type { ComparisonRecord, ComparisonVerdict } from '../../formats/comparison-record.js';
import type { Job } from '../../schedule/job.js';
import type { FixedResult } from '../../stats/fixed.js';
import { decideFixed, holm } from '../../stats/fixed.js';
import { storeFirstLines } from '../store-first-lines.js';
import { finalVerdict } from './comparison-tally.js';
import { type PairOptions, PairScheduler } from './play-pairs.js';

/** A comparison of several scenarios gives this. */
export interface ComparisonSet {
  /** It is `worse` if any is, else `better` if any is, `equivalent` if all are, or `inconclusive`. */
  verdict: ComparisonVerdict;
  comparisons: ComparisonRecord[];
}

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
    comparison.p = adjusted[index] as number;
    const byRate = decideFixed(comparison as FixedResult, comparison);
    comparison.verdict = finalVerdict(comparison, byRate ?? 'inconclusive');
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
