import type { PlanRecord } from '../../formats/plan-record.js';
import type { SweepRecord } from '../../formats/sweep-record.js';
import type { Job } from '../../schedule/job.js';
import type { WorkerClient } from '../../workers/worker-client.js';
import { type PlanListeners, playPlans } from '../plan/play-plan.js';
import { storeFirstLines } from '../store-first-lines.js';
import { cellOf, withComparableScores } from './cell.js';

export interface SweepListeners extends Pick<PlanListeners, 'onProgress'> {
  /** Receives the sweep's first line, before any run. */
  onStart?(sweep: SweepRecord): void;
}

/** Stores the first lines of a sweep and its cells, new or resumed, and plays them. */
export async function playSweep(
  job: Job,
  worker: WorkerClient,
  draft: SweepRecord,
  plans: PlanRecord[],
  { onStart, onProgress, resumed }: SweepListeners & { resumed?: boolean },
): Promise<SweepRecord> {
  await storeFirstLines(job, 'sweeps', [draft], plans);
  onStart?.(draft);
  const startMs = performance.now();
  let soFar = { finished: 0, successes: 0, total: draft.total * plans.length };
  let faults = 0;
  job.registration.show('sweep', draft, () => ({ ...soFar, faults, rate: null, interval: null }));
  const played = await playPlans(job, worker, plans, {
    resumed,
    onFaults(count) {
      faults = count;
    },
    onProgress(progress) {
      soFar = progress;
      onProgress?.(progress);
    },
  });
  const warnings = played.flatMap((plan) => plan.warnings);
  const result: SweepRecord = {
    ...draft,
    state: played.every(({ state }) => state === 'completed') ? 'completed' : 'interrupted',
    cells: withComparableScores(
      draft.cells.map(({ values }, index) => cellOf(values, played[index] as PlanRecord)),
    ),
    warnings: [...new Map(warnings.map((warning) => [warning.message, warning])).values()],
    durationMs: draft.durationMs + Math.round(performance.now() - startMs),
  };
  job.store.append('sweeps', result);
  return result;
}
