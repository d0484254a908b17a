import type { Checkpoint, InputLog } from '../formats/recording.js';
import { SCHEMA } from '../formats/run-record.js';
import type { Snapshot, SnapshotOrigin } from '../formats/snapshot.js';
import type { Setup } from '../game/contract.js';
import type { Json } from '../state/json.js';

export function assembleSnapshot(
  game: string,
  { seed, scenario, options }: Setup,
  at: { tick: number; log: InputLog; checkpoints: Checkpoint[]; state: Json },
  origin: SnapshotOrigin = {},
): Snapshot {
  const { tick, log, checkpoints, state } = at;
  const inputLog = log.ticks.map((issuedAtTick, index) => ({
    issuedAtTick,
    input: log.inputs[index] as Json,
  }));
  const envelope = { schema: SCHEMA, game, seed, tick, scenario, options, ...origin };
  return { ...envelope, inputLog, checkpoints, snapshot: state };
}
