import type { Json } from '../state/json.js';

/** The two columns have one length, and are in tick order. */
export interface InputLog {
  ticks: number[];
  inputs: Json[];
}

export interface Checkpoint {
  tick: number;
  hash: string;
}

/** A recording replays a run without its bot. */
export interface Recording {
  schema: number;
  /** This is the run's id. */
  id: string;
  log: InputLog;
  checkpoints: Checkpoint[];
  /** The run's fault is its bot's, so the bot is asked all along, and takes over at this tick. */
  botFrom?: number;
}
