import type { RunCost } from '../formats/cost.js';

/** A run is cut into at most this many parts of one length, and into at least half as many. */
const PARTS = 32;
/** A shorter run has no early and late ticks to speak of. */
const LONG_RUN_TICKS = 100;
/** Cost climbs if each quarter costs this much more than the last, and the fourth this much more than the first. */
const QUARTER_RISE = 1.1;
const WHOLE_RISE = 4;
/** Ticks this cheap are too close to the cost of reading the clock to show a trend. */
const LEAST_CLIMB_MS = 0.005;

/** Times are stored to the nanosecond. */
export const roundMs = (ms: number) => Math.round(ms * 1e6) / 1e6;

/** Of an even number of values, this gives the lower of the middle two, since noise only adds. */
function median(values: number[]): number {
  return values.sort((a, b) => a - b)[(values.length - 1) >> 1] as number;
}

/** Follows what ticks cost along a run of any length, in constant memory. */
export class CostCurve {
  private parts: ({ ms: number; ticks: number } | undefined)[] = [];
  private partTicks = 1;

  /** The tick at `place` in the run took `ms`, and stands for this many `ticks`. */
  add(place: number, ms: number, ticks: number): void {
    while (place >= PARTS * this.partTicks) this.joinParts();
    this.addTo(Math.floor(place / this.partTicks), ms * ticks, ticks);
  }

  summarize(): RunCost | undefined {
    const means: number[] = [];
    let [ms, ticks] = [0, 0];
    for (const part of this.parts) {
      if (!part) continue;
      means.push(part.ms / part.ticks);
      ms += part.ms;
      ticks += part.ticks;
    }
    if (ticks === 0) return undefined;
    const isLong = ticks >= LONG_RUN_TICKS && means.length >= 4;
    const trend = isLong ? trendOf(means) : undefined;
    return { tickMs: roundMs(ms / ticks), usualMs: roundMs(median(means)), ...trend };
  }

  private addTo(index: number, ms: number, ticks: number): void {
    const part = this.parts[index] ?? { ms: 0, ticks: 0 };
    this.parts[index] = part;
    part.ms += ms;
    part.ticks += ticks;
  }

  private joinParts(): void {
    const { parts } = this;
    this.parts = [];
    this.partTicks *= 2;
    for (let index = 0; index < parts.length; index++) {
      const part = parts[index];
      if (part) this.addTo(index >> 1, part.ms, part.ticks);
    }
  }
}

function trendOf(means: number[]): Pick<RunCost, 'earlyMs' | 'lateMs' | 'climbs'> {
  const [early, second, third, late] = [0, 1, 2, 3].map((quarter) =>
    median(means.slice((quarter * means.length) >> 2, ((quarter + 1) * means.length) >> 2)),
  ) as [number, number, number, number];
  const climbs =
    late >= Math.max(LEAST_CLIMB_MS, WHOLE_RISE * early) &&
    Math.min(second / early, third / second, late / third) >= QUARTER_RISE;
  return { earlyMs: roundMs(early), lateMs: roundMs(late), ...(climbs && { climbs }) };
}
