// These ring buffers hold an agent's last `length` ticks, for each of many thousands of agents.
// A tick is given by its age, which starts at 0 and rises by one.

const FIRST_CAPACITY = 32;
const GROWTH = 8;

/** It takes no room for as long as its value has never changed. */
export class ValueRing<T> {
  private readonly length: number;
  private first: T | undefined;
  private values: T[] | undefined;

  constructor(length: number) {
    this.length = length;
  }

  set(age: number, value: T): void {
    if (age === 0) this.first = value;
    if (!this.values && value === this.first) return;
    this.values ??= new Array(Math.min(age, this.length)).fill(this.first);
    this.values[age % this.length] = value;
  }

  at(age: number): T {
    return (this.values ? this.values[age % this.length] : this.first) as T;
  }

  between(from: number, to: number): T[] {
    const values: T[] = new Array(to - from + 1);
    for (let age = from; age <= to; age++) values[age - from] = this.at(age);
    return values;
  }
}

/** It grows in steps, since an agent such as a bullet lives for a small part of a window. */
export class PositionRing {
  private readonly length: number;
  private values: Float64Array;

  constructor(length: number) {
    this.length = length;
    this.values = new Float64Array(2 * Math.min(length, FIRST_CAPACITY));
  }

  set(age: number, x: number, y: number): void {
    const slot = age % this.length;
    if (2 * slot === this.values.length) {
      const grown = new Float64Array(2 * Math.min(this.length, GROWTH * slot));
      grown.set(this.values);
      this.values = grown;
    }
    this.values[2 * slot] = x;
    this.values[2 * slot + 1] = y;
  }

  x(age: number): number {
    return this.values[2 * (age % this.length)] as number;
  }

  y(age: number): number {
    return this.values[2 * (age % this.length) + 1] as number;
  }

  between(from: number, to: number): { xs: number[]; ys: number[] } {
    const [xs, ys]: [number[], number[]] = [[], []];
    for (let age = from; age <= to; age++) {
      xs.push(this.x(age));
      ys.push(this.y(age));
    }
    return { xs, ys };
  }
}
