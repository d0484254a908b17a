import { type Outcome, type RunRecord, SCHEMA } from '../formats/run-record.js';
import type { GameInfo } from '../play/session.js';
import { isOneWay } from '../play/session.js';
import type { ObserverResults } from './observers.js';
import type { PlayRequest, RunKey } from './protocol.js';

interface RunOrigin {
  request: PlayRequest;
  key: RunKey;
  game: GameInfo;
  build: string;
}

export function toRecord(
  { request: { setup, plan, origin }, key, game, build }: RunOrigin,
  outcome: Outcome,
  { log, startedAt, durationMs }: Pick<RunRecord, 'log' | 'startedAt' | 'durationMs'>,
  { scan, symptoms, startHash, cost, playHash: inputsHash }: ObserverResults = {},
): RunRecord {
  return {
    schema: SCHEMA,
    id: key.id,
    planId: plan?.id ?? null,
    game: game.name,
    build,
    node: process.version,
    runtime: game.runtime,
    oneWay: isOneWay(game) || undefined,
    scenario: setup.scenario,
    seed: key.seed,
    options: setup.options,
    ...outcome,
    limits: setup.limits,
    ticksPerSecond: game.ticksPerSecond,
    plan: plan?.seeds && { ...plan.seeds, inputsHash },
    shard: plan?.shard && { ...plan.shard, inputsHash },
    origin: plan ? undefined : origin,
    log,
    startedAt,
    durationMs,
    cost: cost?.cost,
    scan,
    symptoms,
    startHash,
    playHash: plan?.seeds || plan?.shard ? undefined : inputsHash,
    score: game.score,
  };
}
