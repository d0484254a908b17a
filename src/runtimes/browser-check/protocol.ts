// A Node game in Chromium offers these calls to the doctor.

import type { Outcome } from '../../formats/run-record.js';
import type { HookCall } from '../../play/faults.js';
import type { ResultsOf, SettingsOf } from '../../play/observer.js';
import type { RunRequest } from '../../play/run.js';
import type { DOCTOR_OBSERVERS } from '../node/doctor/observers.js';

/** The page calls the function of this name while its ticks go by. */
export const HEARTBEAT = '__runbackHeartbeat';

export interface PageRequest {
  request: RunRequest & { observers?: SettingsOf<typeof DOCTOR_OBSERVERS> };
  seed: number;
}

export interface PageAnswer {
  outcome: Outcome;
  observed?: ResultsOf<typeof DOCTOR_OBSERVERS>;
  /** The game asked for these modules, which are not in its build. */
  missing: string[];
}

export interface PageGlobals {
  __runbackPage: {
    load(script: string): void;
    /** Takes a `PageRequest` and gives a `PageAnswer`, as JSON text, which crosses faster than objects. */
    play(request: string): Promise<string>;
    currentCall(): HookCall;
  };
  [HEARTBEAT](payload: string): void;
}
