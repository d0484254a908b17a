import { EventEmitter, once } from 'node:events';
import { type SeedOrder, seedOrder } from '../game/sample.js';

/** Holds the seeds still to play by their position, so that a million in a row cost no memory. */
export class SeedQueue {
  private readonly order: SeedOrder;
  private readonly total: number;
  private readonly events = new EventEmitter().setMaxListeners(0);
  /** These positions come before `next` and are still to play. The earliest is last. */
  private gaps: number[] = [];
  private next = 0;
  private released = Infinity;
  private batchable = Infinity;

  /** The queue starts with the first `total` seeds of `order`, less those that are `finished`. */
  constructor(order: SeedOrder, total: number, finished: number[] = []) {
    this.order = order;
    this.total = total;
    for (const position of Float64Array.from(finished, order.positionOf).sort()) {
      if (position < 0 || position >= total) continue;
      while (this.next < position) this.gaps.push(this.next++);
      this.next = position + 1;
    }
    this.gaps.reverse();
  }

  static of(seeds: number[]): SeedQueue {
    const queue = new SeedQueue(seedOrder({ seed: 0 }), 0);
    queue.putBack(seeds);
    return queue;
  }

  /** This many seeds may be taken now. */
  get size(): number {
    const { gaps, released } = this;
    const first = gaps.findIndex((position) => position < released);
    const inRange = Math.max(0, Math.min(this.total, released) - this.next);
    return (first < 0 ? 0 : gaps.length - first) + inRange;
  }

  /** A worker's batch leaves seeds for the others, and shrinks near the end so that all finish together. */
  shareOf(workers: number): number {
    const left = this.gaps.length + Math.max(0, this.total - this.next);
    return Math.ceil(Math.min(this.size, left / 2) / workers);
  }

  /** Holds back all but the first `count` seeds. Those past the first `batchable` are taken singly. */
  release(count: number, batchable: number): void {
    [this.released, this.batchable] = [count, batchable];
    this.events.emit('change');
  }

  take(count: number): number[] {
    const seeds: number[] = [];
    for (let left = Math.min(count, this.size); left > 0; left--) {
      if (seeds.length > 0 && (this.gaps.at(-1) ?? this.next) >= this.batchable) break;
      seeds.push(this.order.seedAt(this.gaps.pop() ?? this.next++));
    }
    return seeds;
  }

  putBack(seeds: number[]): void {
    this.gaps = [...this.gaps, ...seeds.map(this.order.positionOf)].sort((a, b) => b - a);
    this.events.emit('change');
  }

  /** Waits while seeds are held back, and says whether there is one to take. */
  async wait(signal: AbortSignal): Promise<boolean> {
    while (!signal.aborted && this.size === 0 && this.released < this.total) {
      await once(this.events, 'change', { signal }).catch(() => {});
    }
    return !signal.aborted && this.size > 0;
  }
}
