// A plan, comparison or sweep is resumed from its stored line, and on its own build.
import { usageError } from '../../errors.js';
import type { ComparisonRecord } from '../../formats/comparison-record.js';
import { isImportedPlan } from '../../formats/imported.js';
import type { PlanRecord, Started } from '../../formats/plan-record.js';
import type { SweepRecord } from '../../formats/sweep-record.js';
import { matchName } from '../../game/nearest.js';
import { checkSeedsFit } from '../../game/sample.js';
import { checkCount, splitWords } from '../../game/words.js';
import { needOwnBuild, needReplayable } from '../../schedule/find-build.js';
import { type Job, type JobOptions, runJob } from '../../schedule/job.js';
import type { LiveOptions } from '../../schedule/live-registration.js';
import type { LogOptions } from '../../schedule/log-and-debug.js';
import { checkTotal, chooseConcurrency } from '../../schedule/total-and-concurrency.js';
import { type Results, readResults } from '../../store/results.js';
import type { ComparisonSet } from '../compare/comparison-set.js';
import { playComparisons } from '../compare/play-comparisons.js';
import type { PairProgress } from '../compare/play-pairs.js';
import { storeFirstLines } from '../store-first-lines.js';
import { parseGate, refuseUnreportedNames } from '../summary/gates.js';
import type { SweepListeners } from '../sweep/play-sweep.js';
import { playSweep } from '../sweep/play-sweep.js';
import { checkStoredRuns } from './check-stored-runs.js';
import { joinIfAmongOthers, joinShards } from './join-shards.js';
import type { PlanListeners } from './play-plan.js';
import { type Progress, playPlans } from './play-plan.js';

interface ResumeCounts {
  /** This raises the budget: the runs of a plan or of each cell, or the pairs. */
  total?: number;
  concurrent?: number;
}

export interface ResumeOptions extends JobOptions, LogOptions, LiveOptions, ResumeCounts {
  /** This is the id of a plan, comparison or sweep, a unique prefix of one, or `last`. */
  id: string;
  /** The only words are `total=N` and `concurrent=N`. */
  words?: string[];
  /** Receives each new first line, before any run. */
  onStart?(started: PlanRecord | ComparisonRecord | SweepRecord): void;
  onProgress?(progress: Progress | PairProgress): void;
}

export type Resumed = PlanRecord | ComparisonRecord | ComparisonSet | SweepRecord;

/** Plays only the seeds that are missing or were aborted. With none, it gives the summary again. */
export async function planResume(options: ResumeOptions): Promise<Resumed> {
  const counts = readCounts(options);
  const listeners = { onStart: options.onStart, onProgress: options.onProgress };
  return runJob(options, async (job) => {
    const { table, entry } = readResults(job.store, (results) =>
      results.find(options.id, ['plans', 'comparisons', 'sweeps']),
    );
    if (table === 'plans') return resumePlan(job, entry, counts, listeners);
    if (table === 'sweeps') return resumeSweep(job, entry, counts, listeners);
    const drafts = reopenComparisons(job, entry, counts);
    await checkStoredRuns(
      job,
      entry.id,
      drafts.map(({ id }) => id),
    );
    return playComparisons(job, drafts, { ...listeners, resumed: true });
  });
}

function readCounts({ words = [], total, concurrent }: ResumeOptions): ResumeCounts {
  const counts: Record<string, string | number | undefined> = { total, concurrent };
  for (const { name, value = '' } of splitWords(words)) {
    const word = matchName(name, ['total', 'concurrent']);
    if (word === undefined) {
      throw usageError(
        `"${name}" is refused: a resumed plan keeps its setup and limits. It takes total=N and concurrent=N.`,
      );
    }
    if (counts[word] !== undefined) throw usageError(`${word} is given twice. Keep one.`);
    counts[word] = value;
  }
  const check = (word: keyof ResumeCounts) =>
    counts[word] === undefined ? undefined : checkCount(word, counts[word]);
  return { total: check('total'), concurrent: check('concurrent') };
}

/** Gives a new first line. Each of its `total` stands for `runsEach` runs. */
function reopen<T extends Started>(job: Job, stored: T, counts: ResumeCounts, runsEach = 1): T {
  const { total = stored.total } = counts;
  if (total < stored.total) {
    throw usageError(
      `total=${total} is below the ${stored.total} of ${stored.id}. A budget can only be raised.`,
    );
  }
  checkSeedsFit(stored, total);
  checkTotal(job, total * runsEach, runsEach > 1 ? `Resuming ${stored.id}` : undefined);
  const warnings = [...stored.warnings];
  if (stored.node !== process.version) {
    const message = `It began on Node ${stored.node}, and went on under ${process.version}, which may play a seed differently.`;
    job.warn({ code: 'other_node', message });
    if (!warnings.some((it) => it.message === message))
      warnings.push({ code: 'other_node', message });
  }
  const concurrent = chooseConcurrency(job, counts.concurrent, total * runsEach);
  return { ...stored, state: 'running', total, concurrent, warnings, pid: process.pid };
}

async function resumePlan(job: Job, stored: PlanRecord, counts: ResumeCounts, on: PlanListeners) {
  const { id, sweepId, shard, shards, gates = [] } = stored;
  needReplayable(stored);
  if (sweepId && readResults(job.store, (results) => results.get('sweeps', sweepId))) {
    throw usageError(`${id} is a cell of a sweep. Resume that: runback plan resume ${sweepId}`);
  }
  if (isImportedPlan(stored)) {
    throw usageError(
      `${id} was imported without its first line, so its seeds are not known. Resume it where it was played.`,
    );
  }
  if ((shard || shards) && (counts.total ?? stored.total) !== stored.total) {
    throw usageError(
      `${id} is split into shards by its total, so that cannot change. Drop total=.`,
    );
  }
  const draft = reopen(job, stored, counts);
  if (stored.state !== 'completed' || draft.total > stored.total)
    await checkStoredRuns(job, id, [id]);
  const worker = await job.startWorker(await needOwnBuild(job, stored));
  await storeFirstLines(job, 'plans', [draft]);
  const plans = await playPlans(job, worker, [draft], { ...on, resumed: true });
  const [plan] = plans as [PlanRecord];
  const joined = shards && readResults(job.store, (results) => joinShards(results, id));
  if (joined) {
    plan.shards = joined.shards;
    plan.warnings.unshift(...joined.warnings.filter(({ code }) => code === 'missing_shard'));
    job.store.append('plans', plan);
  }
  await joinIfAmongOthers(job, plans);
  const conditions = gates.map(({ expression }) => parseGate(expression));
  refuseUnreportedNames(conditions, plans);
  return plan;
}

async function resumeSweep(
  job: Job,
  stored: SweepRecord,
  counts: ResumeCounts,
  on: SweepListeners,
) {
  const draft = reopen(job, stored, counts, stored.cells.length);
  const { state, total, concurrent, pid } = draft;
  const plans = readResults(job.store, (results) =>
    stored.cells.map(({ planId }) => ({
      ...needPart(results, 'plans', planId, stored.id),
      ...{ state, total, concurrent, pid },
    })),
  );
  await checkStoredRuns(
    job,
    stored.id,
    plans.map(({ id }) => id),
  );
  const worker = await job.startWorker(await needOwnBuild(job, stored));
  return playSweep(job, worker, draft, plans, { ...on, resumed: true });
}

function reopenComparisons(job: Job, stored: ComparisonRecord, counts: ResumeCounts) {
  const { id, asked, set = [id] } = stored;
  if (!asked) {
    throw usageError(
      `${id} compared two finished plans, and played nothing. Resume those, and compare them again.`,
    );
  }
  return readResults(job.store, (results) =>
    set.map((part) => {
      const comparison = needPart(results, 'comparisons', part, id);
      if (comparison.method === 'identical') return comparison;
      const draft = reopen(job, comparison, counts, 2 * set.length);
      if (comparison.method === 'paired' && draft.total > comparison.total) {
        const message =
          `A fixed-size test allows one look, and this one grew from ${comparison.total} pairs to ${draft.total}. ` +
          'If that was because of its result, a false verdict is likelier than alpha says: confirm it on fresh seeds.';
        draft.warnings.push({ code: 'second_look', message });
        job.warn({ code: 'second_look', message });
      }
      return { ...draft, played: results.countRunsOf(part) };
    }),
  );
}

function needPart<T extends 'plans' | 'comparisons'>(
  results: Results,
  table: T,
  id: string,
  whole: string,
) {
  const part = results.get(table, id);
  if (part) return part;
  throw usageError(
    `${whole} cannot be resumed: ${table}.jsonl has no line for its part ${id}. Start it again on the same seeds.`,
  );
}
