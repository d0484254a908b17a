import type { Limits } from '../../game/limits.js';

/** The name under which the game's thread can be called from the supervisor's. */
export const EMERGENCY_HANDLER = 'runback.emergency';

/** The limits that the supervisor enforces, in memory that both threads share. */
export class SharedLimits {
  static readonly BYTES = 5 * Float64Array.BYTES_PER_ELEMENT;
  /** These limits hold while the modules are evaluated. What earlier runs left in memory is nobody's fault. */
  forModules = { hangTimeoutS: 0, memoryMb: 0 };
  private readonly cells: Float64Array;

  constructor(buffer: SharedArrayBuffer) {
    this.cells = new Float64Array(buffer);
  }

  /** What the process holds now is Node's and ours, and does not count against the game. */
  setBaseline(): void {
    this.cells[2] = process.memoryUsage.rss();
  }

  /** The game's thread has set aside this much more, or less, for Runback's own use. */
  addOwnBytes(bytes: number): void {
    this.cells[3] = (this.cells[3] as number) + bytes;
  }

  /** The supervisor saw the process grow by this much during Runback's own work, or shrink. */
  addOwnGrowth(bytes: number): void {
    this.cells[4] = Math.max(0, (this.cells[4] as number) + bytes);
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

  /** Memory is judged by resident size, since a heap limit misses ArrayBuffers and WebAssembly memory. */
  isOverMemory(): boolean {
    const limit = this.memoryMb * 2 ** 20;
    const [, , baseline = 0, ownBytes = 0, ownGrowth = 0] = this.cells;
    return limit > 0 && process.memoryUsage.rss() - baseline - ownBytes - ownGrowth > limit;
  }
}
