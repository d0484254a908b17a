// What a parent and a worker's supervisor thread say to each other, while the game may be stuck.
import type { HookCall } from '../play/faults.js';

export const ANSWER_FD = 4;
/** The closing of this pipe tells the supervisor that the parent is gone. */
export const ORDER_FD = 5;
/** The alarm has a pipe of its own, since on Windows a write waits behind a pending read. */
export const ALARM_FD = 6;

/** Each order goes to the supervisor on a line of its own. `stop` takes a run's number. */
export type Order = { stop: 'all' | number } | { agents: boolean };

export type Emergency = 'hang' | 'memory' | 'stop';

/** The supervisor sends this before it kills a worker whose game thread does not answer. */
export interface Alarm extends HookCall {
  emergency: Emergency;
  runNumber: number;
}
