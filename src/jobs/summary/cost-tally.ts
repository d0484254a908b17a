import { type CostSummary, frameMsOf } from '../../formats/cost.js';
import type { RunRecord } from '../../formats/run-record.js';

/** Times within 2% of each other share a bin. */
const BINS_PER_E = 50;

/** Finds the median of any number of times, to two digits, in bounded memory. */
class MedianTime {
  count = 0;
  private readonly bins = new Map<number, number>();

  add(ms: number): void {
    const bin = Math.round(Math.log(Math.max(ms, 1e-6)) * BINS_PER_E);
    this.bins.set(bin, (this.bins.get(bin) ?? 0) + 1);
    this.count++;
  }

  get value(): number {
    let seen = 0;
    const [bin = 0] =
      [...this.bins]
        .sort(([a], [b]) => a - b)
        .find(([, count]) => {
          seen += count;
          return 2 * seen >= this.count;
        }) ?? [];
    return Number(Math.exp(bin / BINS_PER_E).toPrecision(2));
  }
}

/** Sums up what the runs' ticks cost. Their order never shows. */
export class CostTally {
  private readonly usual = new MedianTime();
  private readonly early = new MedianTime();
  private readonly late = new MedianTime();
  private climbing = 0;
  private runtime: CostSummary['runtime'];
  private frameMs: number | null = null;
  private readonly worst: Pick<CostSummary, 'slowest' | 'unconfirmed'> = {};

  add({ cost, id: run, seed, ticksPerSecond, runtime }: RunRecord): void {
    if (!cost) return;
    const { worst } = this;
    this.frameMs = frameMsOf(ticksPerSecond);
    this.runtime ??= runtime;
    this.usual.add(cost.usualMs);
    if (cost.earlyMs !== undefined && cost.lateMs !== undefined) {
      this.early.add(cost.earlyMs);
      this.late.add(cost.lateMs);
      if (cost.climbs) this.climbing++;
    }
    if (cost.slowest) worst.slowest = slower({ ...cost.slowest, seed, run }, worst.slowest);
    if (cost.unconfirmed)
      worst.unconfirmed = slower({ ...cost.unconfirmed, seed, run }, worst.unconfirmed);
  }

  summarize(): { cost?: CostSummary } {
    const { usual, early, late, climbing, frameMs, runtime } = this;
    if (usual.count === 0) return {};
    const trend = early.count > 0 && { earlyMs: early.value, lateMs: late.value };
    const counts = { runs: usual.count, longRuns: early.count, climbing };
    return {
      cost: {
        usualMs: usual.value,
        ...trend,
        ...this.worst,
        frameMs,
        ...counts,
        ...(runtime && { runtime }),
      },
    };
  }
}

function slower<T extends { ms: number; seed: number; run: string }>(a: T, b: T | undefined): T {
  return b && (a.ms - b.ms || b.seed - a.seed || (a.run < b.run ? 1 : -1)) < 0 ? b : a;
}
