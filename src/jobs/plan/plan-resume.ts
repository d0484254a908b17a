// Goes on with a plan, comparison or sweep, from its stored line and on its own build.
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
import { checkTotal, chooseConcurrency } from '../../schedule/pool.js';
import { type Results, readResults } from '../../store/results.js';
import { type ComparisonSet, playComparisons } from '../compare/play-comparisons.js';
import type { PairProgress } from '../compare/play-pairs.js';
import { parseGate, refuseUnreportedNames } from '../summary/gates.js';
import { playSweep } from '../sweep/play-sweep.js';
import { joinIfAmongOthers, joinShards } from './join-shards.js';
import { type Progress, playPlans } from './play-plan.js';

interface Counts {
  /** A higher budget: runs of a plan or of each cell, or pairs. */
  total?: number;
  concurrent?: number;
}

export interface ResumeOptions extends JobOptions, LogOptions, LiveOptions, Counts {
  /** The id of a plan, comparison or sweep, a unique prefix of one, or `last`. */
  id: string;
  /** `total=N` and `concurrent=N`. */
  words?: string[];
  /** Receives each new first line, before any run. */
  onStart?(started: PlanRecord | ComparisonRecord | SweepRecord): void;
  onProgress?(progress: Progress | PairProgress): void;
}

export type Resumed = PlanRecord | ComparisonRecord | ComparisonSet | SweepRecord;

/** Plays only the seeds that are missing or were aborted. With none, it gives the summary again. */
export async function planResume(given: ResumeOptions): Promise<Resumed> {
  const options = { ...given, ...readCounts(given) };
  return runJob(options, async (job) => {
    const { table, entry } = readResults(job.store, (results) =>
      results.find(options.id, ['plans', 'comparisons', 'sweeps']),
    );
    if (table === 'plans') return resumePlan(job, entry, options);
    return table === 'sweeps'
      ? resumeSweep(job, entry, options)
      : resumeComparison(job, entry, options);
  });
}

function readCounts({ words = [], total, concurrent }: ResumeOptions): Counts {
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
  const check = (word: keyof Counts) =>
    counts[word] === undefined ? undefined : checkCount(word, counts[word]);
  return { total: check('total'), concurrent: check('concurrent') };
}

/** Its first line again. `runsEach` is the runs that one of its `total` stands for. */
function reopen<T extends Started>(job: Job, stored: T, counts: Counts, runsEach = 1): T {
  const { total = stored.total } = counts;
  if (total < stored.total) {
    throw usageError(
      `total=${total} is below the ${stored.total} of ${stored.id}. A budget can only be raised.`,
    );
  }
  checkSeedsFit(stored, total);
  checkTotal(job, total * runsEach, runsEach > 1 ? `Resuming ${stored.id}` : undefined);
  const warnings = [...stored.warnings];
  const warn = (code: string, message: string) => {
    job.warn({ code, message });
    if (!warnings.some((it) => it.message === message)) warnings.push({ code, message });
  };
  if (stored.node !== process.version) {
    warn(
      'other_node',
      `It began on Node ${stored.node}, and went on under ${process.version}, which may play a seed differently.`,
    );
  }
  if (stored.schema === 1) {
    warn(
      'earlier_runback',
      'It began under a Runback whose runs shared their modules and had no timers on game time. If the game has timers or module state, start it anew.',
    );
  }
  const concurrent = chooseConcurrency(job, counts.concurrent, total * runsEach);
  return { ...stored, state: 'running', total, concurrent, warnings, pid: process.pid };
}

async function resumePlan(job: Job, stored: PlanRecord, options: ResumeOptions) {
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
  if ((shard || shards) && (options.total ?? stored.total) !== stored.total) {
    throw usageError(
      `${id} is split into shards by its total, so that cannot change. Drop total=.`,
    );
  }
  const draft = reopen(job, stored, options);
  const worker = await job.startWorker(await needOwnBuild(job, stored));
  await job.goLive([id], draft.concurrent, options, shard);
  job.store.append('plans', draft);
  options.onLive?.([id]);
  const plans = await playPlans(job, worker, [draft], { ...options, resumed: true });
  const [plan] = plans as [PlanRecord];
  const joined = shards && readResults(job.store, (results) => joinShards(results, id));
  if (joined) {
    plan.shards = joined.shards;
    plan.warnings.unshift(...joined.warnings.filter(({ code }) => code === 'missing_shard'));
    job.store.append('plans', plan);
  }
  await joinIfAmongOthers(job, plans);
  refuseUnreportedNames(
    gates.map(({ expression }) => parseGate(expression)),
    plans,
  );
  return plan;
}

async function resumeSweep(job: Job, stored: SweepRecord, options: ResumeOptions) {
  const draft = reopen(job, stored, options, stored.cells.length);
  const { state, total, concurrent, pid } = draft;
  const plans = readResults(job.store, (results) =>
    stored.cells.map(({ planId }) => ({
      ...needPart(results, 'plans', planId, stored.id),
      ...{ state, total, concurrent, pid },
    })),
  );
  const worker = await job.startWorker(await needOwnBuild(job, stored));
  return playSweep(job, worker, draft, plans, options, true);
}

function resumeComparison(job: Job, stored: ComparisonRecord, options: ResumeOptions) {
  const { id, asked, set = [id] } = stored;
  if (!asked) {
    throw usageError(
      `${id} compared two finished plans, and played nothing. Resume those, and compare them again.`,
    );
  }
  const drafts = readResults(job.store, (results) =>
    set.map((part) => {
      const comparison = needPart(results, 'comparisons', part, id);
      if (comparison.method === 'identical') return comparison;
      const draft = reopen(job, comparison, options, 2 * set.length);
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
  return playComparisons(job, drafts, { ...options, resumed: true });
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
