/** Tracks how long a program went without giving a value, such as its agents. */
export class Gaps {
  private lastTick: number | undefined;
  /** Each gap is longer than all that came after it, so the list stays short. */
  private readonly gaps: { from: number; to: number }[] = [];

  note(tick: number): void {
    const { gaps, lastTick: from = 0 } = this;
    const isLonger = (gap: (typeof gaps)[number]) => gap.to - gap.from > tick - from;
    gaps.length = gaps.findLastIndex(isLonger) + 1;
    gaps.push({ from, to: tick });
    this.lastTick = tick;
  }

  /** It is infinite for a value that was never given. */
  longest(fromTick: number, toTick: number): number {
    if (this.lastTick === undefined) return Infinity;
    return [...this.gaps, { from: this.lastTick, to: toTick }].reduce(
      (most, { from, to }) => Math.max(most, to - Math.max(from, fromTick)),
      0,
    );
  }
}
