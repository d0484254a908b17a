import type { Options, Setup } from '../game/contract.js';
import type { Limits } from '../game/limits.js';
import type { Json } from '../state/json.js';
import type { Checkpoint, InputLog } from './recording.js';
import { type Fault, SCHEMA } from './run-record.js';

export const MAX_SNAPSHOT_MB = 256;

/** The limits that hold in a replay, which plays past the others. */
export type CallLimits = Pick<Limits, 'hangTimeoutS' | 'memoryMb'>;

/** One portable file: the seed, the input log and the state at one tick. */
export interface Snapshot {
  schema: number;
  game: string;
  seed: number;
  tick: number;
  scenario: string;
  options: Options;
  build?: string;
  node?: string;
  fault?: Fault;
  limits?: CallLimits;
  inputLog: { issuedAtTick: number; input: Json }[];
  checkpoints: Checkpoint[];
  /** The encoded `save`. */
  snapshot: Json;
}

export function assembleSnapshot(
  game: string,
  { seed, scenario, options }: Setup,
  at: { tick: number; log: InputLog; checkpoints: Checkpoint[]; state: Json },
  origin: Pick<Snapshot, 'build' | 'node' | 'fault' | 'limits'> = {},
): Snapshot {
  const { tick, log, checkpoints, state } = at;
  const inputLog = log.ticks.map((issuedAtTick, index) => ({
    issuedAtTick,
    input: log.inputs[index] as Json,
  }));
  return {
    schema: SCHEMA,
    game,
    seed,
    tick,
    scenario,
    options,
    ...origin,
    inputLog,
    checkpoints,
    snapshot: state,
  };
}
