import { type SeedOrder, seedOrder } from '../game/sample.js';

/** Where a pool gets its seeds. */
export interface SeedSource {
  /** How many may be taken now. */
  readonly size: number;
  /** At most, with those that may come later. */
  readonly left: number;
  /** One or more, if there are any, and at most `count`. */
  take(count: number): number[];
  putBack(seeds: number[]): void;
  /** Where more may come later: says, once it is known, whether there are some to take. */
  wait?(): Promise<boolean>;
}

/** Seeds still to play, by position. A range is never spelled out, so a million runs cost no memory. */
export class SeedQueue implements SeedSource {
  private readonly order: SeedOrder;
  private listed: number[];
  private next: number;
  private readonly end: number;

  /** It holds the positions that are `listed`, and then those from `next` up to `end`. */
  constructor(order: SeedOrder, listed: number[], next = 0, end = next) {
    this.order = order;
    this.listed = listed;
    this.next = next;
    this.end = end;
  }

  static of(seeds: number[]): SeedQueue {
    return new SeedQueue(seedOrder({ seed: 0 }), [...seeds]);
  }

  get size(): number {
    return this.listed.length + this.end - this.next;
  }

  get left(): number {
    return this.size;
  }

  take(count: number): number[] {
    const positions = this.listed.splice(0, count);
    while (positions.length < count && this.next < this.end) positions.push(this.next++);
    return positions.map(this.order.seedAt);
  }

  putBack(seeds: number[]): void {
    if (seeds.length === 0) return;
    this.listed = [...this.listed, ...seeds.map(this.order.positionOf)].sort((a, b) => a - b);
  }
}

/** Seeds that are let out as a comparison comes to need them. */
export class GatedSeeds implements SeedSource {
  private readonly order: SeedOrder;
  private readonly count: number;
  private readonly skipped: Set<number>;
  private readonly ready: SeedQueue;
  private opened = 0;
  private inBatches = 0;
  private closed = false;
  private waiters: (() => void)[] = [];

  constructor(order: SeedOrder, count: number, skipped: Set<number>) {
    this.order = order;
    this.ready = new SeedQueue(order, []);
    this.count = count;
    this.skipped = skipped;
  }

  get size(): number {
    return this.ready.size;
  }

  get left(): number {
    return this.size + this.count - this.opened;
  }

  /** Lets out the first `singly` seeds, of which the first `inBatches` may share a batch. */
  open(inBatches: number, singly: number): void {
    const seeds: number[] = [];
    for (; this.opened < Math.min(singly, this.count); this.opened++) {
      const seed = this.order.seedAt(this.opened);
      if (!this.skipped.has(seed)) seeds.push(seed);
    }
    this.inBatches = Math.max(this.inBatches, inBatches);
    this.putBack(seeds);
  }

  close(): void {
    this.closed = true;
    this.wake();
  }

  take(count: number): number[] {
    const seeds = this.ready.take(count);
    const batched = seeds.filter((seed) => this.order.positionOf(seed) < this.inBatches);
    this.ready.putBack(seeds.splice(Math.max(1, batched.length)));
    return seeds;
  }

  putBack(seeds: number[]): void {
    this.ready.putBack(seeds);
    this.wake();
  }

  async wait(): Promise<boolean> {
    while (!this.closed && this.size === 0 && this.opened < this.count) {
      await new Promise<void>((resolve) => this.waiters.push(resolve));
    }
    return !this.closed && this.size > 0;
  }

  private wake(): void {
    for (const resolve of this.waiters.splice(0)) resolve();
  }
}
