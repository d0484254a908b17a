import { usageError } from '../errors.js';
import { MAX_SEED } from '../game/words.js';

/** The first of `total` seeds in a row: the one given, or a fresh one. */
export function firstSeed(given: number | undefined, total: number): number {
  const highest = MAX_SEED - total + 1;
  if (given === undefined) return 1 + Math.floor(Math.random() * highest);
  if (given <= highest) return given;
  throw usageError(
    `seed=${given} with total=${total} would pass the last seed, ${MAX_SEED}. Try seed=${highest}.`,
  );
}

/** Seeds still to play. A range is never spelled out, so a million runs cost no memory. */
export class SeedQueue {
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

  take(count: number): number[] {
    const seeds = this.listed.splice(0, count);
    while (seeds.length < count && this.next < this.end) seeds.push(this.next++);
    return seeds;
  }

  putBack(seeds: number[]): void {
    if (seeds.length > 0) this.listed = [...this.listed, ...seeds].sort((a, b) => a - b);
  }
}
