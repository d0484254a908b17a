import type { PlanRecord } from '../formats/plan-record.js';
import type { Job } from '../schedule/job.js';
import type { Entries } from '../store/tables.js';

/** Makes the job live, and stores the first lines of what it will play. Only a sweep has `cells`. */
export async function storeFirstLines<
  T extends 'plans' | 'comparisons' | 'sweeps' | 'explorations',
>(job: Job, table: T, drafts: Entries[T][], cells: PlanRecord[] = []): Promise<void> {
  const { concurrent, shard } = drafts[0] as Pick<PlanRecord, 'concurrent' | 'shard'>;
  const ids = drafts.map(({ id }) => id);
  await job.goLive([...ids, ...cells.map(({ id }) => id)], concurrent, shard);
  if (cells.length > 0) job.store.append('plans', ...cells);
  job.store.append(table, ...drafts);
  job.onLive?.(ids);
}
