// A plan's first line is drafted here from its request, and holds all that playing it needs.
import { usageError } from '../../errors.js';
import type { Measure } from '../../formats/measure.js';
import type { Asked, Keep, PlanRecord } from '../../formats/plan-record.js';
import { SCHEMA } from '../../formats/run-record.js';
import { matchName } from '../../game/nearest.js';
import type { Request, Resolved } from '../../game/request.js';
import type { SeedChoice } from '../../game/sample.js';
import { COUNT_WORDS, splitWords } from '../../game/words.js';
import type { ScanSettings } from '../../motion/scan.js';
import type { Job } from '../../schedule/job.js';
import { chooseConcurrency } from '../../schedule/total-and-concurrency.js';
import { newPlanId } from '../../store/ids.js';
import type { WorkerClient } from '../../workers/worker-client.js';
import { spellWord } from '../scenarios.js';
import { unjudged } from '../summary/gates.js';
import { Tally } from '../summary/tally.js';

export type ResolvedPlan = Resolved & Pick<PlanRecord, 'total' | 'origin' | 'asked'>;

/** The plans of one command share these. */
export interface PlanSettings extends SeedChoice {
  /** Default: `failures`. */
  keep?: Keep;
  /** Every run gets fresh modules, even if the game declares `isolate: false`. */
  isolate?: boolean;
  scan?: ScanSettings;
  /** The plan sums this up in place of the game's score. */
  measure?: Measure;
  gates?: { expression: string }[];
  sweepId?: string;
}

export async function resolvePlan(
  job: Job,
  worker: WorkerClient,
  asked: Request,
): Promise<ResolvedPlan> {
  const { total, ...request } = await worker.call('resolve', asked, {
    accepts: [...COUNT_WORDS],
    configLimits: job.project.config.limits,
  });
  if (total === undefined) {
    throw usageError(
      'A plan needs its number of runs, such as total=100.',
      'total',
      'total needs the number of runs, such as 100.',
    );
  }
  return { ...request, total, asked: askedOf(asked), origin: await job.originOf(worker, request) };
}

export function askedOf({ scenario, words = [], options, limits }: Request): Asked {
  const setup = splitWords(words).filter(({ name }) => !matchName(name, ['seed', 'total']));
  return { scenario, words: setup.map(spellWord), options, limits };
}

export function draftPlan(
  job: Job,
  { game, build }: WorkerClient,
  request: ResolvedPlan,
  {
    seed,
    sample,
    keep = 'failures',
    isolate = false,
    scan,
    measure,
    gates = [],
    sweepId,
  }: PlanSettings,
): PlanRecord {
  const { scenario, options, limits, total, milestones, origin, asked } = request;
  return {
    schema: SCHEMA,
    id: newPlanId(),
    state: 'running',
    game: game.name,
    build: build.hash,
    node: process.version,
    scenario,
    seed,
    ...(sample !== undefined && { sample }),
    options,
    limits,
    origin,
    asked: asked && { ...asked, ...(isolate && !game.isolate && { isolate }) },
    total,
    concurrent: chooseConcurrency(job, request.concurrent, total),
    isolate: isolate || game.isolate,
    keep,
    milestones,
    ticksPerSecond: game.ticksPerSecond,
    ...new Tally(milestones, scan, measure).summarize(),
    ...(gates.length > 0 && { gates: unjudged(gates) }),
    ...(sweepId !== undefined && { sweepId }),
    warnings: [],
    pid: process.pid,
    startedAt: new Date().toISOString(),
    durationMs: 0,
  };
}
