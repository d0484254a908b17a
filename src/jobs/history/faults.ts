import type { PlanRecord } from '../../formats/plan-record.js';
import type { Fault } from '../../formats/run-record.js';
import { type JobOptions, runJob } from '../../schedule/job.js';

export type FaultsByRun = ReadonlyMap<string, Fault | undefined>;

/** A summary has only reasons, so the faults of its shortest crashes are read from their runs. */
export async function crashFaults(options: JobOptions, plans: PlanRecord[]): Promise<FaultsByRun> {
  const ids = plans.flatMap(({ reasons }) =>
    reasons.filter(({ verdict }) => verdict === 'crashed').map(({ shortest }) => shortest.id),
  );
  if (ids.length === 0) return new Map();
  const { readResults } = await import('../../store/results.js');
  return runJob(options, async ({ store }) =>
    readResults(store, (results) => new Map(ids.map((id) => [id, results.get('runs', id)?.fault]))),
  );
}
