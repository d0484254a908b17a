// The pending timers of one owner, in the order in which they are due.
import TinyQueue from 'tinyqueue';

export interface Timer {
  id: number;
  callback(): void;
  /** The delay is null for an animation frame, which is due at the end of a tick. */
  delayMs: number | null;
  repeats: boolean;
  /** Immediates go ahead of timeouts that are due at the same time. */
  immediate: boolean;
  /** A module's timer outlives a world, so a load keeps it. */
  ofModule: boolean;
}

interface PendingTimer {
  timer: Timer;
  dueMs: number;
  order: number;
}

const byDueTime = (a: PendingTimer, b: PendingTimer): number =>
  a.dueMs - b.dueMs || Number(b.timer.immediate) - Number(a.timer.immediate) || a.order - b.order;

/** The heap is rebuilt once cleared timers outnumber pending ones by this many. */
const SPARE_ENTRIES = 64;

export class TimerQueue {
  private readonly pending = new Map<number, PendingTimer>();
  private heap = new TinyQueue<PendingTimer>([], byDueTime);
  private order = 0;

  get size(): number {
    return this.pending.size;
  }

  /** Adds a timer, or moves one that is pending. */
  set(timer: Timer, dueMs: number): void {
    const entry = { timer, dueMs, order: this.order++ };
    this.pending.set(timer.id, entry);
    this.heap.push(entry);
    if (this.heap.length > 2 * this.pending.size + SPARE_ENTRIES) this.rebuild();
  }

  delete(id: number): void {
    this.pending.delete(id);
  }

  /** The timer that is due first, which stays pending. */
  peek(): PendingTimer | undefined {
    const { heap, pending } = this;
    let first = heap.peek();
    for (; first && pending.get(first.timer.id) !== first; first = heap.peek()) heap.pop();
    return first;
  }

  /** Drops the timers that `keep` refuses, and moves the others by `byMs`. */
  retain(keep: (timer: Timer) => boolean, byMs = 0): void {
    if (this.heap.length === 0) return;
    for (const [id, entry] of this.pending) {
      if (keep(entry.timer)) entry.dueMs += byMs;
      else this.pending.delete(id);
    }
    this.rebuild();
  }

  private rebuild(): void {
    this.heap = new TinyQueue([...this.pending.values()], byDueTime);
  }
}
