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

/** Reads a log forwards. */
export function readInputs(log: InputLog): (tick: number) => Json[] {
  let next = 0;
  return (tick) => {
    const inputs: Json[] = [];
    for (; next < log.ticks.length && (log.ticks[next] as number) <= tick; next++) {
      if (log.ticks[next] === tick) inputs.push(cloneJson(log.inputs[next] as Json));
    }
    return inputs;
  };
}
