import type { Json } from '../state/json.js';

/** Two columns of one length, in tick order. */
export interface InputLog {
  ticks: number[];
  inputs: Json[];
}

export interface Checkpoint {
  tick: number;
  hash: string;
}

/** Enough to replay a run without its bot. */
export interface Recording {
  schema: number;
  /** The run's id. */
  id: string;
  log: InputLog;
  checkpoints: Checkpoint[];
}
