// Looks up what `views/origin.ts` needs beside the records. No game code runs for it.
import type { LivePlan, LiveRun } from '../../formats/live-record.js';
import type { Origin, OriginContext } from '../../formats/origin.js';
import type { RunRecord } from '../../formats/run-record.js';
import { type JobOptions, runReadingJob } from '../../schedule/job.js';
import { type Results, readResults } from '../../store/results.js';
import { type Entries, TABLES, type Table } from '../../store/tables.js';
import { sideOfRun } from '../compare/own-runs.js';
import { buildStandings } from './build-standings.js';

/** Gives the context of these entries, or of the one with this id. */
export function originContext(
  options: JobOptions,
  asked: Entries[Table][] | string,
): Promise<OriginContext> {
  // The job that read the entries has given the warnings already.
  return runReadingJob({ ...options, onWarning: undefined }, async (job) => {
    const [entries, partOf] = readResults(job.store, (results) => {
      const found = typeof asked === 'string' ? [results.find(asked, TABLES).entry] : asked;
      const runs = found.filter((entry) => 'reason' in entry);
      return [found, wholesOf(results, runs)] as const;
    });
    return { builds: await buildStandings(job, entries), partOf };
  });
}

function wholesOf(results: Results, runs: RunRecord[]): OriginContext['partOf'] {
  const found: [string, OriginContext['partOf'][string]][] = [];
  for (const id of new Set(runs.flatMap(({ planId }) => planId ?? []))) {
    const own = runs.filter(({ planId }) => planId === id);
    const plan = results.get('plans', id);
    if (plan) for (const run of own) found.push([run.id, { kind: 'plan', origin: plan.origin }]);
    const exploration = plan ? undefined : results.get('explorations', id);
    if (exploration)
      for (const run of own)
        found.push([run.id, { kind: 'exploration', origin: exploration.origin }]);
    const comparison = plan ? undefined : results.get('comparisons', id);
    if (!comparison) continue;
    const sideOf = sideOfRun(comparison);
    const origins: Partial<Origin>[] = [
      { ...comparison.a.origin, side: 'A' },
      { ...comparison.b.origin, side: 'B' },
    ];
    for (const run of own)
      found.push([run.id, { kind: 'comparison', origin: origins[sideOf(run)] }]);
  }
  return Object.fromEntries(found);
}

/** What is live carries its whole origin, so the store is not read. */
export function liveContext(
  options: JobOptions,
  live: (LivePlan | LiveRun)[],
): Promise<OriginContext> {
  return runReadingJob({ ...options, onWarning: undefined }, async (job) => ({
    builds: await buildStandings(job, live),
    partOf: {},
  }));
}
