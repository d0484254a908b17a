import { RunbackError, usageError } from '../../errors.js';
import type { PlanRecord } from '../../formats/plan-record.js';
import type { Request } from '../../game/request.js';
import { chooseSeeds, type SampleOptions } from '../../game/sample.js';
import { type JobOptions, runJob } from '../../schedule/job.js';
import { LIKELY_WORKERS } from '../../schedule/job-workers.js';
import type { LiveOptions } from '../../schedule/live-registration.js';
import type { LogOptions } from '../../schedule/log-and-debug.js';
import { checkTotal } from '../../schedule/total-and-concurrency.js';
import { splitScenarios } from '../scenarios.js';
import { requestOf } from '../start.js';
import { storeFirstLines } from '../store-first-lines.js';
import { needScan, parseGate, refuseMetricNames, refuseUnreportedNames } from '../summary/gates.js';
import { chooseScan, type MotionOptions } from './choose-scan.js';
import { draftPlan, type PlanSettings, type ResolvedPlan, resolvePlan } from './draft-plan.js';
import { joinIfAmongOthers } from './join-shards.js';
import { type PlanListeners, playPlans } from './play-plan.js';
import { draftShard, parseShard } from './shard.js';

export type { Progress } from './play-plan.js';

export interface PlanOptions
  extends JobOptions,
    Request,
    SampleOptions,
    PlanListeners,
    LogOptions,
    LiveOptions,
    MotionOptions,
    Pick<PlanSettings, 'keep' | 'isolate'> {
  /** The plan must pass these gates, such as `rate>=0.8`. */
  require?: string[];
  /** With `K/N`, only that share of the seeds is played. */
  shard?: string;
}

/** Plays a plan for each scenario named, and stores its records. A stopped plan gives its summary so far. */
export function planStart(
  options: PlanOptions & { scenario: 'all' | `${string},${string}` },
): Promise<PlanSet>;
export function planStart(
  options: PlanOptions & { words: string[] },
): Promise<PlanRecord | PlanSet>;
export function planStart(options: PlanOptions): Promise<PlanRecord>;
export async function planStart(options: PlanOptions): Promise<PlanRecord | PlanSet> {
  const gates = [options.require ?? []].flat().map(parseGate);
  const share = options.shard === undefined ? undefined : parseShard(options.shard);
  return runJob(options, async (job) => {
    if (!job.queue) job.workers.startSpares(LIKELY_WORKERS);
    const worker = await job.startCurrentWorker();
    const several = await splitScenarios(worker, requestOf(options));
    const requests: ResolvedPlan[] = [];
    for (const asked of several ?? [requestOf(options)]) {
      const resolving = resolvePlan(job, worker, asked).catch((error) => {
        if (several && error instanceof RunbackError) {
          error.message = `${asked.scenario} cannot be played. ${error.message}`;
        }
        throw error;
      });
      requests.push(await resolving);
    }
    const { total, seed } = requests[0] as ResolvedPlan;
    const { sample } = options;
    if (share && seed === undefined && sample === undefined) {
      throw usageError(
        '--shard needs a seed or a sample, such as --sample 1, so that all shards split one plan.',
      );
    }
    const { length } = requests;
    checkTotal(job, total * length, length > 1 ? `Playing ${length} scenarios` : undefined);
    if (!worker.game.hooks.includes('metrics')) refuseMetricNames(gates, worker.game.name);
    const settings: PlanSettings = {
      ...chooseSeeds({ seed, sample }, total),
      keep: options.keep,
      isolate: options.isolate,
      scan: chooseScan(job, worker, options.motion || needScan(gates, worker.game)),
      gates,
    };
    const drafts = requests
      .map((request) => draftPlan(job, worker, request, settings))
      .map((plan) => (share ? draftShard(plan, share) : plan));
    await storeFirstLines(job, 'plans', drafts);
    const { onStart, onProgress } = options;
    const plans = await playPlans(job, worker, drafts, { onStart, onProgress });
    if (share) await joinIfAmongOthers(job, plans);
    refuseUnreportedNames(gates, plans);
    return several ? { plans } : (plans[0] as PlanRecord);
  });
}

/** `plan start` returns this for a list of scenarios, or `all`. */
export interface PlanSet {
  plans: PlanRecord[];
}
