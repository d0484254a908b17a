import pLimit from 'p-limit';

/** About what a new worker costs, in loading the game and warming it up. */
const WORKER_COST_MS = 1000;

/** Shares `concurrent` turns among pools, and says when idle turns have paid for another worker. */
export class Turns {
  private readonly limit: ReturnType<typeof pLimit>;
  private free: number;
  private idleMs = 0;
  private countedTo: number | undefined;

  constructor(concurrent: number) {
    this.limit = pLimit(concurrent);
    this.free = concurrent;
  }

  take<T>(play: () => Promise<T>): Promise<T> {
    return this.limit(async () => {
      this.countIdle();
      this.free--;
      try {
        return await play();
      } finally {
        this.countIdle();
        this.free++;
      }
    });
  }

  /** For a pool with seeds that wait. If true, the idle time is spent. */
  affordWorker(): boolean {
    if (this.countedTo === undefined || this.free === 0) return false;
    this.countIdle();
    if (this.idleMs < WORKER_COST_MS) return false;
    this.idleMs -= WORKER_COST_MS;
    return true;
  }

  private countIdle(): void {
    const now = performance.now();
    this.idleMs += this.free * (now - (this.countedTo ?? now));
    this.countedTo = now;
  }
}
