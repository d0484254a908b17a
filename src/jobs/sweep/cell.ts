import type { PlanRecord } from '../../formats/plan-record.js';
import type { Cell } from '../../formats/sweep-record.js';
import { withSharedWorst } from '../summary/score-tally.js';

export function cellOf(values: Cell['values'], plan: PlanRecord): Cell {
  const { id: planId, finished, successes, rate, interval, verdicts, score } = plan;
  const { symptoms, symptomRuns } = plan;
  return {
    values,
    planId,
    finished,
    successes,
    rate,
    interval,
    verdicts,
    score,
    symptoms,
    symptomRuns,
  };
}

/** Cells are held against each other, so a run with no value must count the same in all. */
export function withComparableScores(cells: Cell[]): Cell[] {
  const scores = withSharedWorst(cells.map(({ score }) => score));
  return cells.map((cell, at) => ({ ...cell, score: scores[at] }));
}
