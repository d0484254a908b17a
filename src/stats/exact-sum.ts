/** Sums with no rounding on the way (Shewchuk's partials), so the order of terms cannot show. */
export class ExactSum {
  private readonly partials: number[] = [];

  add(term: number): void {
    let carry = term;
    let kept = 0;
    for (const partial of this.partials) {
      const high = carry + partial;
      const low =
        Math.abs(carry) < Math.abs(partial) ? carry - (high - partial) : partial - (high - carry);
      if (low !== 0) this.partials[kept++] = low;
      carry = high;
    }
    this.partials[kept] = carry;
    this.partials.length = kept + 1;
  }

  /** This is the nearest double to the true sum. */
  get value(): number {
    let index = this.partials.length - 1;
    let high = this.partials[index] ?? 0;
    let low = 0;
    while (index > 0 && low === 0) {
      const partial = this.partials[--index] as number;
      const sum = high + partial;
      low = partial - (sum - high);
      high = sum;
    }
    // A tie was rounded to even, but the partials below it lean one way.
    const leans = low !== 0 && Math.sign(this.partials[index - 1] ?? 0) === Math.sign(low);
    return leans && high + low * 2 - high === low * 2 ? high + low * 2 : high;
  }
}
