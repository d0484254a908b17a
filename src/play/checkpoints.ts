import type { Checkpoint } from '../formats/recording.js';
import { mayHavePrivateFields } from '../state/private-fields.js';
import type { Run, Watcher } from './run.js';
import { realNow } from './time/virtual-globals.js';

/** One save and hash costs from a fifth of a tick to over a hundred, so no fixed interval fits. */
const SHARE_OF_TIME = 0.01;
const MAX_CHECKPOINTS = 2048;

/** Time that may still go to checkpoints. One serves many runs, so short runs share the cost. */
export class CheckpointBudget {
  private creditMs = 0;

  earn(simulatedMs: number): void {
    this.creditMs = Math.min(0, this.creditMs + simulatedMs * SHARE_OF_TIME);
  }

  /** Simulation time until the next checkpoint is affordable. */
  get waitMs(): number {
    return -this.creditMs / SHARE_OF_TIME;
  }

  spend(work: () => void): void {
    const start = realNow();
    work();
    this.creditMs -= realNow() - start;
  }
}

/** Keeps a list evenly spread and bounded, however long the run. */
export class CheckpointList {
  items: Checkpoint[] = [];
  /** The next one is wanted no sooner than this. */
  nextTick = 0;
  private gap: number;

  constructor(gap = 1) {
    this.gap = gap;
  }

  add(checkpoint: Checkpoint): void {
    this.items.push(checkpoint);
    if (this.items.length > MAX_CHECKPOINTS) {
      this.items = this.items.filter((_, index) => index % 2 === 0);
      this.gap = Math.max(this.gap, Math.ceil(checkpoint.tick / this.items.length));
    }
    this.nextTick = checkpoint.tick + this.gap;
  }
}

/** Takes checkpoints as the budget allows, and reads the clock only when one may be due. */
export function takeCheckpoints(budget: CheckpointBudget, list: CheckpointList): Watcher {
  let since = realNow();
  let stride = 1;
  return (run) => {
    const elapsed = realNow() - since;
    budget.earn(elapsed);
    if (budget.waitMs <= 0 && run.tick >= list.nextTick) {
      try {
        budget.spend(() => list.add({ tick: run.tick, hash: run.checkpointHash() }));
      } catch {
        // A fault here would depend on timing. A `save` that stays broken fails at the run's end.
        return Infinity;
      }
    }
    const ticksToWait = Math.ceil((budget.waitMs * stride) / Math.max(elapsed, 1e-4));
    stride = Math.max(1, Math.min(ticksToWait, stride * 8), list.nextTick - run.tick);
    since = realNow();
    return run.tick + stride;
  };
}

/** The state stopped matching a recording after `lastGoodTick`, and no later than `tick`. */
export interface CheckpointReport {
  lastGoodTick: number | null;
  failedTick: number | null;
  matched: number;
}

export function verifyCheckpoints(expected: Checkpoint[], report: CheckpointReport): Watcher {
  return (run: Run) => {
    const checkpoint = expected[report.matched];
    if (checkpoint?.tick === run.tick) {
      if (!matches(run, checkpoint)) {
        report.failedTick = run.tick;
        return Infinity;
      }
      report.lastGoodTick = run.tick;
      report.matched++;
    }
    return expected[report.matched]?.tick ?? Infinity;
  };
}

/** A shipped game, and a build that Runback 0.1 made, hashed the state without its private fields. */
function matches(run: Run, { hash }: Checkpoint): boolean {
  return (
    run.checkpointHash() === hash || (mayHavePrivateFields() && run.checkpointHash(true) === hash)
  );
}
