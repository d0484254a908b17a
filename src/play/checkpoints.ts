import type { Checkpoint } from '../formats/recording.js';
import { realNow } from './time/real-clock.js';

/** One save and hash costs from a fifth of a tick to over a hundred, so no fixed interval fits. */
const SHARE_OF_TIME = 0.01;
const MAX_CHECKPOINTS = 2048;

/** A budget limits the time that goes to checkpoints. Many runs share one, so short runs share the cost. */
export class CheckpointBudget {
  private creditMs = 0;

  earn(simulatedMs: number): void {
    this.creditMs = Math.min(0, this.creditMs + simulatedMs * SHARE_OF_TIME);
  }

  /** The next checkpoint is affordable after this much time of playing. */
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
  /** The next checkpoint is wanted no sooner than this. */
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
