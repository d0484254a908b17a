import type { JobOptions } from '../../schedule/job.js';

export interface RouteContext {
  /** These options name the Deck's game and results. The signal aborts when the Deck closes. */
  job: JobOptions & { signal: AbortSignal };
  /** Makes the Deck wait, as it closes, for work that outlives its request. */
  waitUntil(work: Promise<unknown>): void;
}
