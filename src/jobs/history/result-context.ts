// Looks up what a result's view needs beside its own record.
import { existsSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import type { ComparisonRecord } from '../../formats/comparison-record.js';
import type { OriginContext } from '../../formats/origin.js';
import type { Fault } from '../../formats/run-record.js';
import { PACKAGE_DIR } from '../../paths.js';
import { readBuild } from '../../project/read-build.js';
import { type Job, type JobOptions, runReadingJob } from '../../schedule/job.js';
import type { Entries } from '../../store/tables.js';
import { type ComparisonSet, setOf } from '../compare/comparison-set.js';
import { buildStandings, orUnknown } from './build-standings.js';

type Result = Entries['plans' | 'comparisons' | 'sweeps' | 'explorations'];

export interface ResultContext {
  /** A summary has only reasons, so these are the faults of its shortest crashes, by run. */
  faults?: Record<string, Fault | undefined>;
  /** Those runs are a one-way program's, and have no inputs to shrink. */
  oneWay?: boolean;
  /** The set holds every scenario that was compared together with this one. */
  set?: ComparisonSet;
  /** `--game` must take this to reach the result's game, if that is not the project's. */
  game?: string;
  origin?: OriginContext;
}

/** The results are those of one command. A document that is `kept` names no build as today's. */
export function resultContext(
  options: JobOptions,
  results: Result[],
  { kept = false } = {},
): Promise<ResultContext> {
  // The job that read the results has given the warnings already.
  return runReadingJob({ ...options, onWarning: undefined }, async (job) => ({
    ...(await fromStore(job, results)),
    game: await orUnknown(() => results[0] && otherGame(job, results[0], options.cwd)),
    origin: kept ? undefined : { builds: await buildStandings(job, results), partOf: {} },
  }));
}

/** The index is opened only if it is needed, since it must first catch up with a plan's runs. */
async function fromStore({ store }: Job, found: Result[]): Promise<ResultContext> {
  const crashes = found
    .flatMap((result) => ('reasons' in result ? result.reasons : []))
    .flatMap(({ verdict, shortest }) =>
      ['crashed', 'invariant_failed'].includes(verdict) ? shortest.id : [],
    );
  const only = found.length === 1 ? (found[0] as Partial<ComparisonRecord>) : {};
  const { set: ids = [] } = only;
  if (crashes.length === 0 && ids.length < 2) return {};
  const { readResults } = await import('../../store/results.js');
  const { comparisonUpToDate } = await import('./up-to-date.js');
  return readResults(store, (results) => {
    const members = ids.flatMap((id) => {
      if (id === only.id) return only as ComparisonRecord;
      const stored = results.get('comparisons', id);
      return stored ? comparisonUpToDate(stored, results) : [];
    });
    return {
      faults: Object.fromEntries(crashes.map((id) => [id, results.get('runs', id)?.fault])),
      oneWay: crashes.some((id) => results.get('runs', id)?.oneWay) || undefined,
      set: members.length > 1 ? setOf(members) : undefined,
    };
  });
}

function otherGame({ project, store }: Job, result: Result, cwd = '.'): string | undefined {
  const file = readBuild(store.buildsDir, 'b' in result ? result.b.build : result.build)?.gameFile;
  if (!file || !existsSync(file) || file === project.findGame()?.file) return undefined;
  const isBundled = dirname(dirname(file)) === join(PACKAGE_DIR, 'games');
  return isBundled ? basename(dirname(file)) : relative(cwd, file);
}
