import { type Outcome, type RunRecord, SCHEMA } from '../play/record.js';
import type { GameInfo, PlaySpec, RunTicket } from './protocol.js';

interface Origin {
  spec: PlaySpec;
  ticket: RunTicket;
  game: Pick<GameInfo, 'name' | 'ticksPerSecond'>;
  build: string;
}

export function toRecord(
  { spec, ticket, game, build }: Origin,
  outcome: Outcome,
  { log, startedAt, durationMs }: Pick<RunRecord, 'log' | 'startedAt' | 'durationMs'>,
): RunRecord {
  return {
    schema: SCHEMA,
    id: ticket.id,
    planId: spec.planId,
    game: game.name,
    build,
    node: process.version,
    scenario: spec.scenario,
    seed: ticket.seed,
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
