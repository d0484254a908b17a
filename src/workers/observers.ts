// Every observer that a request can name. To add one, write it and list it here.

import type { LogLine } from '../formats/run-record.js';
import type { Channel, ListenersOf, Observer, ResultsOf, SettingsOf } from '../play/observer.js';
import { capture } from '../play/observers/capture.js';
import { cost } from '../play/observers/cost.js';
import { findings } from '../play/observers/findings.js';
import { inputs } from '../play/observers/inputs.js';
import { live } from '../play/observers/live.js';
import { outcomeTick } from '../play/observers/outcome-tick.js';
import { playHash, startHash } from '../play/observers/play-hash.js';
import { progress } from '../play/observers/progress.js';
import { scan } from '../play/observers/scan.js';
import { screenshot } from '../play/observers/screenshot.js';
import { terrains } from '../play/observers/terrains.js';
import { trace } from '../play/observers/trace.js';
import { verify } from '../play/observers/verify.js';
import { inWindow } from '../play/observers/window.js';
import { changes } from '../play/query/changes.js';
import { story } from '../play/query/story.js';
import { values } from '../play/query/values.js';
import { writes } from '../play/query/writes.js';
import { symptoms } from '../play/symptoms/watch.js';
import { debug } from '../runtimes/node/debugger.js';
import { intercept } from '../runtimes/node/doctor/intercept.js';
import { DOCTOR_OBSERVERS } from '../runtimes/node/doctor/observers.js';
import type { Runtime } from '../runtimes/runtime.js';
import type { GameLog } from './child/game-log.js';

/** What a worker offers its observers. Each names only the parts that it uses. */
export interface WorkerContext {
  runtime: Runtime;
  seed: number;
  gameLog: GameLog;
  /** Keeps memory that an observer holds until the run's end from counting against the game. */
  countOwnBytes(bytes: number): void;
  /** Blocks the thread for this much real time. */
  block(ms: number): void;
}

/** Sends each line of the game's log as it is written, so that it costs the worker no memory. */
function log(_settings: true, channel: Channel<LogLine>, { gameLog, runtime }: WorkerContext) {
  return {
    onStart() {
      gameLog.onLine = (line) => channel.send({ ...line, text: runtime.relativize(line.text) });
    },
  } satisfies Observer;
}

export const OBSERVERS = {
  // Its traps must be gone before another observer reads the state.
  writes,
  verify,
  scan,
  trace,
  capture,
  values,
  changes,
  story,
  inputs,
  outcomeTick,
  findings,
  terrains,
  ...DOCTOR_OBSERVERS,
  intercept,
  progress,
  live,
  startHash,
  playHash,
  cost,
  symptoms,
  screenshot,
  inWindow,
  log,
  debug,
};

export type ObserverSettings = SettingsOf<typeof OBSERVERS>;
export type ObserverResults = ResultsOf<typeof OBSERVERS>;
export type ObserverListeners = ListenersOf<typeof OBSERVERS>;
