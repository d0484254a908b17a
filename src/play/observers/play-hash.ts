import type { CheckpointList } from '../checkpoints.js';
import type { Watcher } from '../run.js';

/** Hashes that tell apart two runs which end alike. Unlike checkpoints, they are at fixed ticks. */
export class StateSamples {
  /** The checkpoint hash of tick 0. */
  start: string | undefined;
  /** The whole state at ticks 0, 1, 2, 4, 8 and so on. */
  readonly later: string[] = [];

  /** This watcher goes after the one that fills `checkpoints`, so that tick 0 is hashed once. */
  watcher(checkpoints: CheckpointList, takeLater: boolean): Watcher {
    return (run) => {
      try {
        if (run.tick === 0) this.start = checkpoints.items[0]?.hash ?? run.checkpointHash();
        if (!takeLater) return Infinity;
        this.later.push(run.hashState());
        return run.tick * 2 || 1;
      } catch {
        // A `save` that stays broken fails at the run's end, as it does with no samples.
        return Infinity;
      }
    };
  }
}
