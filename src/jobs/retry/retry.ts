import { Interrupted, usageError } from '../../errors.js';
import type { Keep } from '../../formats/plan-record.js';
import { isFailure, type RunRecord } from '../../formats/run-record.js';
import type { ShownKind } from '../../formats/shown-kinds.js';
import type { SymptomKind } from '../../formats/symptom.js';
import type { MotionSettings } from '../../game/config.js';
import { LIMIT_NAMES, type Limits, limitsProblem, mergeLimits } from '../../game/limits.js';
import { didYouMean, matchName } from '../../game/nearest.js';
import { needTimeLimit, readLimit } from '../../game/request.js';
import { checkCount, splitWords } from '../../game/words.js';
import type { FindingKind } from '../../motion/finding.js';
import { startWorkerOnToday } from '../../schedule/find-build.js';
import { type JobOptions, runJob } from '../../schedule/job.js';
import type { LogOptions } from '../../schedule/log-and-debug.js';
import { openPool } from '../../schedule/pool.js';
import { SeedQueue } from '../../schedule/seed-queue.js';
import { chooseConcurrency } from '../../schedule/total-and-concurrency.js';
import { chooseScan } from '../plan/choose-scan.js';
import type { Progress } from '../plan/plan-start.js';
import { chooseRuns, type EarlierRun } from './choose-runs.js';
import { checkKind, type KindCheck } from './is-gone.js';

export interface RetryOptions extends JobOptions, LogOptions {
  /** This is the id of one run, or of a plan whose failures are played again. */
  id: string;
  /** The only words are `concurrent=` and limits, since the setups are the stored ones. */
  words?: string[];
  concurrent?: number;
  limits?: Partial<Limits>;
  /** Plays the runs that showed this kind of finding, in place of the failures. */
  finding?: FindingKind;
  /** Plays the runs that showed this kind of symptom, in place of the failures. */
  symptom?: SymptomKind;
  /** Default: `failures`. */
  keep?: Keep;
  /** With `finding` or `symptom`, `successes` counts the runs from which it is gone. */
  onProgress?(progress: Progress): void;
}

/** A retry with `finding` or `symptom` says this of the runs from which it is not gone. */
export type KindRetry = ShownKind & {
  stillThere: number;
  unchecked: number;
  /** This many of the plan's runs had not been looked at for the kind, and were not played. */
  leftOut: number;
  /** `analyze` needs these thresholds to see the same findings. */
  changed?: Partial<MotionSettings>;
};

export interface RetryResult {
  /** This plan or run was retried. */
  id: string;
  /** This is today's build, or null if there was nothing to retry. */
  build: string | null;
  sameBuild: boolean;
  total: number;
  /** These runs succeeded. With an `aim`, they are those from which it is gone. */
  fixed: number;
  stillFailing: number;
  aim?: KindRetry;
  /** The new runs are in seed order. */
  runs: (Pick<RunRecord, 'id' | 'seed' | 'verdict' | 'reason' | 'ticks'> &
    Partial<KindCheck> & {
      before: Pick<RunRecord, 'id' | 'verdict'>;
    })[];
}

/** Plays failures, or the runs that showed a finding or a symptom, again on today's code, bot and all. */
export function retry(options: RetryOptions): Promise<RetryResult> {
  return runJob(options, async (job) => {
    const asked = readWords(options);
    const keep = options.keep ?? 'failures';
    const aim = readAim(options);
    const { source, before, unchecked, thresholds } = chooseRuns(job, options.id, aim);
    const result: RetryResult = {
      id: source.id,
      build: null,
      sameBuild: false,
      total: before.size,
      fixed: 0,
      stillFailing: 0,
      ...(aim && { aim: { ...aim, stillThere: 0, unchecked: 0, leftOut: unchecked } }),
      runs: [],
    };
    if (before.size === 0) return result;

    const worker = await startWorkerOnToday(job, source, options);
    result.build = worker.build.hash;
    result.sameBuild = worker.build.hash === source.build;
    if (aim?.of === 'finding' && !worker.game.hooks.includes('agents')) {
      throw usageError(
        `--finding watches a game's agents, and ${worker.game.name} has no \`agents\` hook. Add agents(world).`,
      );
    }
    const scan = chooseScan(job, worker, aim?.of === 'finding' && (thresholds ?? true));
    if (result.aim && scan) result.aim.changed = scan.changed;
    const concurrent = chooseConcurrency(job, asked.concurrent, before.size);
    await job.goLive([], concurrent);
    const setup = {
      scenario: source.scenario,
      options: await worker.call('renew', source.scenario, source.options),
      limits: mergeLimits(source.limits, asked.limits),
    };
    needTimeLimit(worker.game.endless, setup.scenario, setup.limits);
    const kind = 'ticks' in source ? 'run' : 'plan';
    const origin = await job.originOf(worker, setup, { how: 'retry', kind, id: source.id });
    let isolate = worker.game.isolate || ('isolate' in source && source.isolate);
    await openPool(job, worker).play({
      request: () => ({ setup, keep, isolate, origin, observers: { scan } }),
      seeds: SeedQueue.of([...before.keys()]),
      workers: concurrent,
      onAborted(runs) {
        for (const run of runs) job.store.appendRuns(run.record.id, [run]);
      },
      onWarning(warning) {
        isolate = true;
        job.warn(warning);
      },
      onRuns(runs) {
        for (const run of runs) {
          const { id, seed, verdict, reason, ticks } = run.record;
          job.store.appendRuns(id, [run]);
          const { showing, ...earlier } = before.get(seed) as EarlierRun;
          const check = aim && showing && checkKind(showing, run.record, aim, worker.game.allow);
          result.runs.push({ id, seed, verdict, reason, ticks, before: earlier, ...check });
          const isFixed = check ? check.status === 'gone' : !isFailure(verdict);
          result[isFixed ? 'fixed' : 'stillFailing']++;
          if (result.aim && !isFixed) result.aim[check?.why ? 'unchecked' : 'stillThere']++;
        }
        const { total, fixed: successes } = result;
        options.onProgress?.({ finished: result.runs.length, successes, total });
      },
    });
    if (result.runs.length < result.total) throw new Interrupted();
    result.runs.sort((a, b) => a.seed - b.seed);
    return result;
  });
}

function readAim({ finding, symptom }: RetryOptions): ShownKind | undefined {
  if (finding && symptom) throw usageError('Give --finding or --symptom, and not both.');
  return finding ? { of: 'finding', kind: finding } : symptom && { of: 'symptom', kind: symptom };
}

function readWords({ words = [], concurrent, limits }: RetryOptions) {
  const problem = limitsProblem(limits, 'limits');
  if (problem) throw usageError(problem);
  const asked = {
    concurrent: concurrent === undefined ? undefined : checkCount('concurrent', concurrent),
    limits: { ...limits },
  };
  const known = ['concurrent', ...LIMIT_NAMES];
  for (const { name: typed, value = '' } of splitWords(words)) {
    const name = matchName(typed, known);
    if (name === 'concurrent') asked.concurrent = checkCount(name, value);
    else if (name) asked.limits[name as keyof Limits] = readLimit(name, value);
    else {
      throw usageError(
        `retry keeps each run's setup, and takes only concurrent= and limits, not "${typed}". ${didYouMean(typed, known)}`,
      );
    }
  }
  return asked;
}
