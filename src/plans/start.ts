import type { Request } from '../game/request.js';
import { rollSeed } from '../game/sample.js';
import type { RunRecord } from '../play/record.js';
import { newRunId } from '../store/ids.js';
import type { Keep } from '../store/plan-record.js';
import type { Player } from '../workers/player.js';
import {
  type DebugOptions,
  debugSpec,
  type Job,
  type JobOptions,
  type LiveOptions,
  type LogOptions,
  passLog,
  runJob,
  warnIfNeverPaused,
} from './job.js';

export interface StartOptions
  extends JobOptions,
    LogOptions,
    Omit<LiveOptions, 'queue'>,
    DebugOptions,
    Omit<Request, 'total' | 'concurrent'> {
  /** Default: `all`. */
  keep?: Keep;
  /** Receives a seed that was rolled, before the run begins. */
  onSeed?(seed: number): void;
}

/** Plays one run and stores its record. A stopped run gives an `aborted` one. */
export function start(options: StartOptions = {}): Promise<RunRecord> {
  return runJob(options, async (job) => {
    const player = await job.playerOnCurrent();
    const request = await player.call('resolve', requestOf(options), {
      accepts: ['seed'],
      configLimits: job.project.config.limits,
    });
    const seed = request.seed ?? rollSeed();
    if (request.seed === undefined) options.onSeed?.(seed);
    return playRun(job, player, { ...request, seed }, options);
  });
}

/** Plays a setup where other processes can see it, and stores its record. */
export async function playRun(
  job: Job,
  player: Player,
  { seed, ...request }: Pick<RunRecord, 'scenario' | 'seed' | 'options' | 'limits'>,
  options: StartOptions,
): Promise<RunRecord> {
  const id = newRunId();
  await job.goLive([], 1, options);
  const playing = player.playOne(
    {
      scenario: request.scenario,
      options: request.options,
      limits: request.limits,
      planId: null,
      live: job.live,
      keep: options.keep ?? 'all',
      fullLog: options.onLog !== undefined,
      debug: debugSpec(player, options),
    },
    { id, seed },
  );
  job.presence.beat();
  options.onLive?.([id]);
  const played = await playing;
  job.store.appendRuns(id, [played]);
  passLog(options, played);
  warnIfNeverPaused(job, options, played);
  return played.record;
}

/** The part of a job's options that can be sent to a worker. */
export function requestOf(given: Request): Request {
  const { words, scenario, seed, total, concurrent, options, limits } = given;
  return { words, scenario, seed, total, concurrent, options, limits };
}
