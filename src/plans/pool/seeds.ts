import { usageError } from '../../errors.js';
import { MAX_SEED } from '../../game/words.js';

/** The first of `total` seeds in a row: the one given, or a fresh one. */
export function firstSeed(given: number | undefined, total: number): number {
  const highest = MAX_SEED - total + 1;
  if (given === undefined) return 1 + Math.floor(Math.random() * highest);
  if (given <= highest) return given;
  throw usageError(
    `seed=${given} with total=${total} would pass the last seed, ${MAX_SEED}. Try seed=${highest}.`,
  );
}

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

/** Seeds still to play. A range is never spelled out, so a million runs cost no memory. */
export class SeedQueue implements SeedSource {
  private listed: number[];
  private next: number;
  private readonly end: number;

  private constructor(listed: number[], first: number, count: number) {
    this.listed = listed;
    this.next = first;
    this.end = first + count;
  }

  static range(first: number, count: number): SeedQueue {
    return new SeedQueue([], first, count);
  }

  static of(seeds: number[]): SeedQueue {
    return new SeedQueue([...seeds], 0, 0);
  }

  get size(): number {
    return this.listed.length + this.end - this.next;
  }

  get left(): number {
    return this.size;
  }

  take(count: number): number[] {
    const seeds = this.listed.splice(0, count);
    while (seeds.length < count && this.next < this.end) seeds.push(this.next++);
    return seeds;
  }

  putBack(seeds: number[]): void {
    if (seeds.length > 0) this.listed = [...this.listed, ...seeds].sort((a, b) => a - b);
  }
}

/** A range whose seeds are let out as a comparison comes to need them. */
export class GatedSeeds implements SeedSource {
  private readonly first: number;
  private readonly count: number;
  private readonly skipped: Set<number>;
  private readonly ready = SeedQueue.of([]);
  private opened = 0;
  private inBatches = 0;
  private closed = false;
  private waiters: (() => void)[] = [];

  constructor(first: number, count: number, skipped: Set<number>) {
    this.first = first;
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
      if (!this.skipped.has(this.first + this.opened)) seeds.push(this.first + this.opened);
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
    const allowed = Math.max(1, seeds.filter((seed) => seed < this.first + this.inBatches).length);
    this.ready.putBack(seeds.splice(allowed));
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
