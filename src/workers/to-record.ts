import { type Outcome, type RunRecord, SCHEMA } from '../formats/run-record.js';
import type { GameInfo, PlayRequest, RunKey } from './protocol.js';

interface Origin {
  spec: PlayRequest;
  key: RunKey;
  game: Pick<GameInfo, 'name' | 'ticksPerSecond'>;
  build: string;
}

export function toRecord(
  { spec, key, game, build }: Origin,
  outcome: Outcome,
  { log, startedAt, durationMs }: Pick<RunRecord, 'log' | 'startedAt' | 'durationMs'>,
): RunRecord {
  return {
    schema: SCHEMA,
    id: key.id,
    planId: spec.planId,
    game: game.name,
    build,
    node: process.version,
    scenario: spec.scenario,
    seed: key.seed,
    options: spec.options,
    ...outcome,
    limits: spec.limits,
    ticksPerSecond: game.ticksPerSecond,
    plan: spec.plan,
    shard: spec.shard,
    log,
    startedAt,
    durationMs,
  };
}
