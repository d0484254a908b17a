// What a pool is given to play, on this machine's workers or through a queue.
import type { Warning } from '../../errors.js';
import type { Played, Player } from '../../workers/player.js';
import type { PlaySpec } from '../../workers/protocol.js';
import type { Job } from '../job.js';
import type { SeedSource } from './seeds.js';
import type { Turns } from './turns.js';

/** Long enough to hide the trip to the parent, short enough for smooth progress. */
const BATCH_MS = 250;
const MAX_BATCH = 1000;

export interface PoolWork {
  /** Is read for each batch. The pool sets `isolate` on it if the probe fails. */
  spec: PlaySpec;
  seeds: SeedSource;
  concurrent: number;
  /** Workers that pools of one build use in turn. Each pool adds those that it has to start. */
  crew?: Promise<Player | undefined>[];
  /** Where pools share the cores. It starts with `workers`, and adds more while turns lie idle. */
  shared?: { turns: Turns; workers: number };
  /** Gets every run once, and none until the probe has passed or put things right. */
  onRuns(played: Played[]): void;
  /** Gets the runs that another process stopped. Those that Ctrl-C cut short are dropped. */
  onAborted(played: Played[]): void;
  onWarning(warning: Warning): void;
}

/** From the last size, and how long the last batch's `runs` took. */
export function nextBatchSize(size: number, runs: number, ms: number): number {
  return Math.max(1, Math.min(Math.floor((BATCH_MS * runs) / ms), size * 4, MAX_BATCH));
}

export const wasAborted = ({ record }: Played) => record.verdict === 'aborted';

/** Once the probe has ended. A run that a leak may have touched is played again. */
export function handOver(job: Job, work: PoolWork, played: Played[]): void {
  const isSound = ({ notes }: Played) => notes.fresh || !work.spec.isolate;
  const finished = played.filter((run) => !wasAborted(run));
  work.seeds.putBack(finished.filter((run) => !isSound(run)).map(({ record }) => record.seed));
  work.onRuns(finished.filter(isSound));
  if (finished.length < played.length && job.presence.wasAsked)
    work.onAborted(played.filter(wasAborted));
}
