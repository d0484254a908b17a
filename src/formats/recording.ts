import { cloneJson, type Json } from '../state/json.js';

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

/** `tick` may change what it is handed, so the log holds copies, and gives out copies. */
export function appendInputs(log: InputLog, tick: number, inputs: Json[]): void {
  for (const input of inputs) {
    log.ticks.push(tick);
    log.inputs.push(cloneJson(input));
  }
}
