import type { RunbackError } from '../errors.js';
import { fileError } from '../errors.js';
import type { Options, Setup } from '../game/contract.js';
import type { Limits } from '../game/limits.js';
import type { Json } from '../state/json.js';
import type { Checkpoint, InputLog } from './recording.js';
import type { Fault } from './run-record.js';

export const MAX_SNAPSHOT_MB = 256;

/** Only these limits hold in a replay, which plays past the others. */
export type CallLimits = Pick<Limits, 'hangTimeoutS' | 'memoryMb'>;

export interface SnapshotOrigin {
  build?: string;
  node?: string;
  fault?: Fault;
  limits?: CallLimits;
  /** The game was frozen at the snapshot's tick, and its run timed out this many ticks after freezing. */
  frozenFor?: number;
}

/** A snapshot is one portable file with the seed, the input log and the state at one tick. */
export interface Snapshot extends Setup, SnapshotOrigin {
  schema: number;
  game: string;
  tick: number;
  inputLog: { issuedAtTick: number; input: Json }[];
  checkpoints: Checkpoint[];
  /** This is what `save` returned, encoded. */
  snapshot: Json;
}

/** A snapshot file is read into this shape, whether Runback or the game wrote it. */
export interface SnapshotFile
  extends Pick<Snapshot, 'seed' | 'tick' | 'checkpoints'>,
    SnapshotOrigin {
  file: string;
  writer: 'runback' | 'game';
  schema?: number;
  game?: string;
  scenario?: string;
  /** The game's defaults are not filled in. */
  options?: Options;
  /** The log may hold inputs issued at or after `tick`. */
  log: InputLog;
  /** The state is encoded. */
  state: Json;
}

export type SnapshotContents = Omit<SnapshotFile, 'file'>;

/** The message stays on one line, though `problem` may quote the file or a game's error. */
export function invalidSnapshot(problem: string): RunbackError {
  return fileError(`Invalid snapshot: ${problem.replace(/[\p{Cc}\p{Zl}\p{Zp}]+/gu, ' ').trim()}`);
}
