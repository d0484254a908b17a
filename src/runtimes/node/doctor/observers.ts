// These observers of the doctor need no Node built-ins, so that a page can use them too.
import { ABORTED } from '../../../play/judge.js';
import type { Observer } from '../../../play/observer.js';
import { realNow } from '../../../play/time/real-clock.js';
import * as collectors from './collectors.js';
import { inspect } from './inspect.js';
import { callHooks } from './read-hooks.js';
import { reload } from './reload.js';

/** A trial with a time limit also stops after this many inputs, so that its log fits in memory. */
const MOST_INPUTS = 500_000;

/** Ends the run at this tick, unless it has ended before. */
function stopAt(lastTick: number): Observer<undefined> {
  return {
    onTick(run) {
      if (run.tick >= lastTick) run.end(ABORTED);
      return lastTick;
    },
  };
}

/** Ends the run once `ms` have passed, at a tick that is a multiple of `every`. */
function timeLimit({ ms, every = 1 }: { ms: number; every?: number }): Observer<undefined> {
  let endMs: number | undefined;
  let inputCount = 0;
  return {
    onInputs(_tick, inputs) {
      inputCount += inputs.length;
    },
    onTick: collectors.everyTicks(every, (run) => {
      endMs ??= realNow() + ms;
      if (realNow() > endMs || inputCount > MOST_INPUTS) run.end(ABORTED);
    }),
  };
}

/** The order matters: a hook under test may throw, and what it changes must show in that tick's hash. */
export const DOCTOR_OBSERVERS = {
  faultPath: collectors.faultPath,
  setupMs: collectors.setupMs,
  inputLog: collectors.inputLog,
  reportHashes: collectors.reportHashes,
  inspect,
  callHooks,
  stateHashes: collectors.stateHashes,
  states: collectors.states,
  saves: collectors.saves,
  lastValues: collectors.lastValues,
  processorMs: collectors.processorMs,
  reload,
  stopAt,
  timeLimit,
};
