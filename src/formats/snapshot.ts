import type { Options } from '../game/contract.js';
import type { Limits } from '../game/limits.js';
import type { Json } from '../state/json.js';
import type { Checkpoint } from './recording.js';
import type { Fault } from './run-record.js';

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
