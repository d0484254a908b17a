import type { InputLog } from '../formats/recording.js';
import { cloneJson, type Json } from '../state/json.js';

/** The log holds copies, because the game's `tick` hook may change its inputs. */
export function appendInputs(log: InputLog, tick: number, inputs: Json[]): void {
  for (const input of inputs) {
    log.ticks.push(tick);
    log.inputs.push(cloneJson(input));
  }
}
