// The comparisons of several scenarios are judged together.
import type { ComparisonRecord, ComparisonVerdict } from '../../formats/comparison-record.js';

/** A comparison of several scenarios gives this. */
export interface ComparisonSet {
  /** It is `worse` if any is, else `better` if any is, `equivalent` if all are, or `inconclusive`. */
  verdict: ComparisonVerdict;
  comparisons: ComparisonRecord[];
}

export function setOf(comparisons: ComparisonRecord[]): ComparisonSet {
  const having = (verdict: ComparisonVerdict) =>
    comparisons.filter((it) => it.verdict === verdict).length;
  const otherwise = having('equivalent') === comparisons[0]?.tests ? 'equivalent' : 'inconclusive';
  const found = (['worse', 'better'] as const).find((verdict) => having(verdict) > 0);
  return { verdict: found ?? otherwise, comparisons };
}
