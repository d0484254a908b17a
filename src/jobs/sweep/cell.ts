import type { PlanRecord } from '../../formats/plan-record.js';
import type { Cell } from '../../formats/sweep-record.js';

export function cellOf(values: Cell['values'], plan: PlanRecord): Cell {
  const { id: planId, finished, successes, rate, interval, verdicts, symptoms, symptomRuns } = plan;
  return { values, planId, finished, successes, rate, interval, verdicts, symptoms, symptomRuns };
}
