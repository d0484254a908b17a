import type { JobOptions } from '../../schedule/job.js';

/** What every route works from. */
export interface RouteContext {
  /** The Deck's own game and results. Its signal aborts when the Deck closes. */
  job: JobOptions & { signal: AbortSignal };
  /** Has the Deck wait, when it closes, for work that goes on after its request. */
  waitUntil(work: Promise<unknown>): void;
}
