// What the page offers to the process that drives it.

import type { Ending, Outcome } from '../../formats/run-record.js';
import type { Place } from '../../play/faults.js';
import { TelemetryLog } from '../../play/telemetry.js';
import type { PlayRequest, RunNotes } from '../../workers/protocol.js';

/** No such host exists: the driver answers for it. It is https, so that the page has all of `crypto`. */
export const PAGE_URL = 'https://runback.invalid/';

/** A function that the page calls while its ticks go by. */
export const HEARTBEAT = '__runbackHeartbeat';

export interface PageRequest {
  spec: PlayRequest;
  seed: number;
}

export interface PageAnswer {
  outcome: Outcome;
  notes: RunNotes;
  /** Modules that the game asked for, and that are not in its build. */
  missing: string[];
}

export interface PageGlobals {
  __runbackPage: {
    load(script: string): void;
    /** From a `PageRequest` to a `PageAnswer`, as JSON text, which crosses faster than objects. */
    play(request: string): Promise<string>;
    place(): Place;
  };
  [HEARTBEAT](payload: string): void;
}

/** For a play that left nothing but its fault. */
export function outcomeOf(ending: Ending): Outcome {
  const ticks = ending.fault?.tick ?? 0;
  return {
    ...new TelemetryLog().summarize(),
    ticks,
    stateHash: null,
    diagnostics: null,
    ...ending,
  };
}
