import type { Warning } from '../../errors.js';
import type { ComparisonRecord } from '../../formats/comparison-record.js';
import { isImportedPlan } from '../../formats/imported.js';
import type { PlanRecord } from '../../formats/plan-record.js';
import { seedTest } from '../../game/sample.js';
import type { Results } from '../../store/results.js';
import type { Found } from '../../store/tables.js';
import { countedPairs } from '../compare/stored-pairs.js';

export type Summed = Found<'plans' | 'comparisons' | 'sweeps' | 'explorations'>;

type RunCounts = { counted: number; stored: number };

export function missingRecords(found: Summed, results: Results): Warning | undefined {
  const parts = partsOf(found, results);
  const counted = parts.reduce((sum, part) => sum + part.counted, 0);
  const missing = parts.reduce((sum, part) => sum + Math.max(0, part.counted - part.stored), 0);
  if (missing === 0) return undefined;
  return {
    code: 'missing_records',
    message:
      `The log lacks ${missing} of the ${counted} runs that ${found.entry.id} counted: runs.jsonl was cut, ` +
      'damaged or moved. The summary is of them all, but lists, charts, rows and test cases leave ' +
      'those out. Restore the file, or play the runs again.',
  };
}

function partsOf({ table, entry }: Summed, results: Results): RunCounts[] {
  if (table === 'plans') return [ofPlan(entry, results)];
  if (table === 'comparisons') return ofComparison(entry, results);
  if (table === 'explorations') {
    const runs = [...entry.faults, ...entry.symptoms, entry.won].flatMap((it) => it?.run ?? []);
    return [{ counted: runs.length, stored: runs.filter((id) => results.get('runs', id)).length }];
  }
  return entry.cells.map(({ planId, finished }) => ({
    counted: finished,
    stored: results.countFinished(planId, 'seeds'),
  }));
}

function ofPlan(plan: PlanRecord, results: Results): RunCounts {
  const { id, shard, finished: counted } = plan;
  if (!shard)
    return { counted, stored: results.countFinished(id, isImportedPlan(plan) ? 'runs' : 'seeds') };
  // Other shards of its plan may have played into this folder.
  const isOwn = seedTest(plan);
  let stored = 0;
  for (const run of results.runsOf(id)) if (isOwn(run.seed) && run.verdict !== 'aborted') stored++;
  return { counted, stored };
}

function ofComparison(comparison: ComparisonRecord, results: Results): RunCounts[] {
  const { a, b } = comparison;
  if (a.planId !== undefined && b.planId !== undefined) {
    return [a, b].map(({ planId = '', finished }) => ({
      counted: finished,
      stored: results.countFinished(planId, 'runs'),
    }));
  }
  let stored = 0;
  for (const pair of countedPairs(results, comparison))
    stored += (pair.a ? 1 : 0) + (pair.b ? 1 : 0);
  return [{ counted: 2 * comparison.pairs, stored }];
}
