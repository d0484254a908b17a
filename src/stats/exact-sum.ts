function halves(value: number): [number, number] {
  const scaled = value * (2 ** 27 + 1);
  const high = scaled - (scaled - value);
  return [high, value - high];
}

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
      // After an overflow the remainder is NaN, and keeping each one would make the list grow.
      if (low) this.partials[kept++] = low;
      carry = high;
    }
    this.partials[kept] = carry;
    this.partials.length = kept + 1;
  }

  /** Adds a product with no rounding (Dekker's method): the halves of two doubles multiply exactly. */
  addProduct(a: number, b: number): this {
    for (const x of halves(a)) for (const y of halves(b)) this.add(x * y);
    return this;
  }

  addMultiple(other: ExactSum, factor: number): this {
    for (const partial of other.partials) this.addProduct(partial, factor);
    return this;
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
