// What the page offers to the process that drives it.

import type { Outcome } from '../../formats/run-record.js';
import type { HookCall } from '../../play/faults.js';
import type { RunRequest } from '../../play/run.js';
import type { Exam, ExamNotes } from '../node/doctor/exam.js';

/** No such host exists: the driver answers for it. It is https, so that the page has all of `crypto`. */
export const PAGE_URL = 'https://runback.invalid/';

/** A function that the page calls while its ticks go by. */
export const HEARTBEAT = '__runbackHeartbeat';

export interface PageRequest {
  request: RunRequest;
  exam: Exam;
  seed: number;
}

export interface PageAnswer {
  outcome: Outcome;
  notes?: ExamNotes;
  /** Modules that the game asked for, and that are not in its build. */
  missing: string[];
}

export interface PageGlobals {
  __runbackPage: {
    load(script: string): void;
    /** From a `PageRequest` to a `PageAnswer`, as JSON text, which crosses faster than objects. */
    play(request: string): Promise<string>;
    place(): HookCall;
  };
  [HEARTBEAT](payload: string): void;
}
