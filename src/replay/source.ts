import type { Checkpoint, InputLog, Recording } from '../formats/recording.js';
import type { Fault, RunRecord } from '../formats/run-record.js';
import type { SnapshotFile } from '../formats/snapshot.js';
import type { Setup } from '../game/contract.js';
import type { Limits } from '../game/limits.js';
import type { SavedState } from '../play/session.js';

/** A source says what a replay plays, and what it is verified against. */
export interface ReplaySource {
  setup: Setup & { limits: Limits };
  /** Without a log, the bot plays. */
  log?: InputLog;
  botFrom?: number;
  from?: SavedState;
  /** The replay plays to this tick whatever the outcome. Without one, it plays to its verdict. */
  lastTick?: number;
  /** The replay should meet this fault at `lastTick`. */
  fault?: Fault;
  skipMetrics?: boolean;
  checkpoints?: Checkpoint[];
  run?: RunRecord;
  /** A snapshot file holds the state at `lastTick`, where a run holds only its hash. */
  snapshot?: Pick<SnapshotFile, 'state' | 'writer'>;
  origin?: ReplayOrigin;
}

/** An origin is what a run or a snapshot file says of how it was made. */
export type ReplayOrigin = Partial<
  Pick<SnapshotFile, 'file' | 'schema' | 'build' | 'node' | 'options' | 'frozenFor'>
>;

export function sourceOfRun(run: RunRecord, recording: Recording | undefined): ReplaySource {
  const { scenario, seed, options, limits, ticks, fault } = run;
  const { log, botFrom, checkpoints = [] } = recording ?? {};
  const setup = { scenario, seed, options, limits };
  return { setup, log, botFrom, lastTick: ticks, fault, checkpoints, run, origin: run };
}
