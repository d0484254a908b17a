// One way of telling states apart, with a state for each value that it has seen.
import { gainOf, type Point } from './routes.js';

const RECENT = 64;

export interface Entry {
  point: Point;
  /** How many plays have met this value or started from it. */
  visits: number;
  /** The number of the last play that met it. */
  metIn: number;
  /** The entry was queued at this priority. Lower is sooner, and of equals the later one is. */
  priority: number;
  order: number;
  /** Its index in the queue. */
  at: number;
}

const isBefore = (a: Entry, b: Entry) =>
  a.priority < b.priority || (a.priority === b.priority && a.order > b.order);

export class StateIndex {
  readonly entries = new Map<number, Entry>();
  /** This is a moving mean of what plays from this index have found. */
  payoff = 0.5;
  /** How many states have been offered to it. */
  offers = 0;
  isOfCrowd = false;
  /** A state with one more unit of gain is tried 2 to this power times as often. */
  private readonly greed: number;
  /** The queue is a binary heap. Visits only rise, so an entry is moved back only once it is first. */
  private queue: Entry[] = [];
  private added = 0;
  /** These are the entries in the order in which they were found. */
  private found: Entry[] = [];

  constructor(greed: number) {
    this.greed = greed;
  }

  add(key: number, point: Point, play: number): void {
    const entry = { point, visits: 0, metIn: play, priority: 0, order: 0, at: this.queue.length };
    this.entries.set(key, entry);
    this.queue.push(entry);
    this.found.push(entry);
    this.renew(entry, point, 0);
  }

  renew(entry: Entry, point: Point, visits: number): void {
    entry.point = point;
    entry.visits = visits;
    entry.order = this.added++;
    this.requeue(entry);
  }

  /** Gives the least tried entry. */
  first(): Entry {
    for (;;) {
      const entry = this.queue[0] as Entry;
      if (entry.priority === this.priorityOf(entry)) return entry;
      this.requeue(entry);
    }
  }

  /** Gives one of the entries that were found last. `draw` is from 0 to 1. */
  recent(draw: number): Entry {
    return this.found.at(-Math.floor(Math.min(RECENT, this.found.length + 1) ** draw)) as Entry;
  }

  /** Forgets the half of the entries that would be tried last. */
  halve(): void {
    for (const entry of this.queue) entry.priority = this.priorityOf(entry);
    const sorted = this.queue.sort((a, b) => (isBefore(a, b) ? -1 : 1));
    for (const [at, entry] of sorted.entries()) entry.at = at;
    this.queue = sorted.slice(0, Math.ceil(sorted.length / 2));
    for (const [key, { at }] of this.entries) if (at >= this.queue.length) this.entries.delete(key);
    this.found = [...this.entries.values()];
  }

  private priorityOf({ visits, point }: Entry): number {
    return (
      Math.log2((1 + visits + point.risk) / point.timeLeft ** 2) -
      (this.greed && this.greed * (gainOf(point) + 2 * point.milestones.length))
    );
  }

  private requeue(entry: Entry): void {
    const { queue } = this;
    const swapWith = (other: Entry) => {
      const { at } = other;
      other.at = entry.at;
      entry.at = at;
      queue[other.at] = other;
      queue[at] = entry;
    };
    entry.priority = this.priorityOf(entry);
    while (entry.at > 0 && isBefore(entry, queue[(entry.at - 1) >> 1] as Entry))
      swapWith(queue[(entry.at - 1) >> 1] as Entry);
    for (;;) {
      const left = queue[2 * entry.at + 1];
      const right = queue[2 * entry.at + 2];
      const child = left && right && isBefore(right, left) ? right : left;
      if (!child || !isBefore(child, entry)) return;
      swapWith(child);
    }
  }
}
