import type { ComparisonSet } from '../jobs/compare/comparison-set.js';
import type { PlanSet } from '../jobs/plan/plan-start.js';
import { comparisonView } from './comparison-view.js';
import { explorationView } from './exploration-view.js';
import { planView } from './plan-view.js';
import type { ViewContext } from './result-frame.js';
import type { ResultView } from './result-view.js';
import { comparisonSetView, planSetView } from './set-views.js';
import type { Result } from './status.js';
import { sweepView } from './sweep-view.js';

export type AnyResult = Result | PlanSet | ComparisonSet;

export const membersOf = (result: AnyResult): Result[] =>
  'plans' in result ? result.plans : 'comparisons' in result ? result.comparisons : [result];

export function viewOf(result: AnyResult, context: ViewContext = {}): ResultView {
  if ('plans' in result) return planSetView(result.plans, context);
  if ('comparisons' in result) return comparisonSetView(result, context);
  if ('furthest' in result) return explorationView(result, context);
  if ('cells' in result) return sweepView(result, context);
  return 'method' in result ? comparisonView(result, context) : planView(result, context);
}
