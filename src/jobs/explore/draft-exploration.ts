// An exploration's first line is drafted here from its request.

import { usageError } from '../../errors.js';
import type { ExplorationRecord, StopAt } from '../../formats/exploration-record.js';
import { SCHEMA } from '../../formats/run-record.js';
import type { Request } from '../../game/request.js';
import { chooseSeeds, type SampleOptions } from '../../game/sample.js';
import type { GameInfo } from '../../play/session.js';
import { isOneWay } from '../../play/session.js';
import type { Job, JobOptions } from '../../schedule/job.js';
import type { LiveOptions } from '../../schedule/live-registration.js';
import { chooseConcurrency } from '../../schedule/total-and-concurrency.js';
import { newExplorationId } from '../../store/ids.js';
import type { WorkerClient } from '../../workers/worker-client.js';
import { needInputs } from '../need-inputs.js';
import { askedOf } from '../plan/draft-plan.js';
import { requestOf } from '../start.js';

export interface ExploreOptions
  extends JobOptions,
    SampleOptions,
    Pick<LiveOptions, 'onLive'>,
    Omit<Request, 'total'> {
  /** The search takes this many seconds, and 0 sets no limit. Default: 60, or no limit with `ticks`. */
  budget?: number;
  /** The search makes this many calls of `tick`. */
  ticks?: number;
  /** The search ends at the first of these that a replay confirms. */
  stopAt?: StopAt;
  /** Each fault is written to this folder, as a case. */
  out?: string;
  onStart?(started: ExplorationRecord): void;
  onProgress?(soFar: ExplorationRecord): void;
}

const DEFAULT_BUDGET_S = 60;
/** With no `seed=`, the search may take up this many seeds of a sample. */
const SEEDS = 1000;

export async function draftExploration(
  job: Job,
  worker: WorkerClient,
  given: ExploreOptions,
): Promise<ExplorationRecord> {
  const { game, build } = worker;
  needInputs(game.name, isOneWay(game), "explore tries a game's inputs");
  needMovesOrBot(game);
  const request = requestOf(given);
  const resolved = await worker.call('resolve', request, {
    accepts: ['seed', 'concurrent'],
    configLimits: job.project.config.limits,
  });
  const { scenario, options, limits, milestones, seed } = resolved;
  const { ticks = null, budget = ticks === null ? DEFAULT_BUDGET_S : 0, stopAt, out } = given;
  const total = seed === undefined ? SEEDS : 1;
  // A command with --ticks gives the same result each time, so its sample is not rolled.
  const sample = given.sample ?? (ticks !== null && seed === undefined ? 1 : undefined);
  return {
    schema: SCHEMA,
    id: newExplorationId(),
    state: 'running',
    ...{ game: game.name, build: build.hash, node: process.version, scenario, options, limits },
    ...chooseSeeds({ seed, sample }, total),
    total,
    origin: await job.originOf(worker, resolved),
    asked: askedOf(request),
    concurrent: chooseConcurrency(job, resolved.concurrent, Infinity),
    budget: { seconds: budget || null, ticks },
    ...{ stopAt, out, milestones, scoreMetric: game.score?.metric },
    endless: game.endless.includes(scenario),
    ...{ endedBy: null, ticks: 0, states: 0, lastNewAt: 0, stillFinding: false, seeds: [] },
    ...{ returns: { load: 0, replay: 0 }, loadDisagreed: false },
    ...{ faults: [], symptoms: [], won: null, unconfirmed: [], furthest: null, maps: [] },
    warnings: [],
    pid: process.pid,
    startedAt: new Date().toISOString(),
    durationMs: 0,
  };
}

function needMovesOrBot({ name, hooks, runtime }: GameInfo): void {
  if (runtime === 'page' || hooks.includes('bot')) return;
  throw usageError(
    `explore tries a game's inputs, and ${name} has neither \`moves\` nor a \`bot\`. ` +
      'List the inputs that a player could give now, in the adapter:\n\n' +
      "  moves: (world) => [{ type: 'left' }, { type: 'right' }, { type: 'jump' }],",
  );
}
