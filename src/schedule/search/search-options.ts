import type { Candidate, SearchProgress } from '../../formats/search.js';
import type { PlayRequest } from '../../workers/protocol.js';
import type { WorkerClient } from '../../workers/worker-client.js';

export interface SearchOptions {
  /** The search plays this worker's build, in workers of its own. This one stays free for the caller. */
  worker: WorkerClient;
  setup: PlayRequest['setup'];
  /** The search begins with the first, and takes up further ones as it goes, if there are any. */
  seeds: number[];
  concurrent: number;
  /** The search ends at whichever limit comes first. With neither, it goes on until it is stopped. */
  budgetMs?: number;
  ticks?: number;
  /** Ends the search with its totals, as the job's own signal does. Aborted within `onFound`, it is repeatable. */
  signal?: AbortSignal;
  onProgress?(progress: SearchProgress): void;
  /**
   * Hears of the first few candidates of each cause, and of much shorter ones. The worker that found
   * one waits for the promise.
   */
  onFound?(candidate: Candidate): void | Promise<void>;
}
