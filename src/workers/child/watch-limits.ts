import type { Limits } from '../../game/limits.js';

/** The name under which the game's thread can be called from the supervisor's. */
export const RESCUE = 'runback.rescue';

/** The limits that the supervisor enforces, in memory that both threads share. */
export class WatchLimits {
  static readonly BYTES = 3 * Float64Array.BYTES_PER_ELEMENT;
  private readonly cells: Float64Array;

  constructor(buffer: SharedArrayBuffer) {
    this.cells = new Float64Array(buffer);
  }

  /** What the process holds now is Node's and ours, and does not count against the game. */
  setBaseline(): void {
    this.cells[2] = process.memoryUsage.rss();
  }

  set({ hangTimeoutS, memoryMb }: Pick<Limits, 'hangTimeoutS' | 'memoryMb'>): void {
    this.cells[0] = hangTimeoutS;
    this.cells[1] = memoryMb;
  }

  get hangTimeoutS(): number {
    return this.cells[0] as number;
  }

  get memoryMb(): number {
    return this.cells[1] as number;
  }

  /** By resident size, since a heap limit misses ArrayBuffers and WebAssembly memory. */
  isOverMemory(): boolean {
    const limit = this.memoryMb * 2 ** 20;
    return limit > 0 && process.memoryUsage.rss() - (this.cells[2] as number) > limit;
  }
}
