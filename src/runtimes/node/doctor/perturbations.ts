// What a player's engine might answer in place of this one's.
import { OTHER_CLOCKS } from './exam.js';

const float = new Float64Array(1);
const bits = new BigInt64Array(float.buffer);

/** The neighbouring number, away from zero or towards it. */
export function moveLastBit(value: number, way: 1 | -1): number {
  float[0] = value;
  bits[0] = (bits[0] as bigint) + BigInt(way);
  return float[0];
}

/** Whether the answer needs no rounding, so that engines have no room to differ. */
export function isExact(name: string, args: unknown[], result: number): boolean {
  if (result === 0 || !Number.isFinite(result) || Math.abs(result) === 1) return true;
  const numbers = args.map(Number);
  const [x = NaN, y = NaN] = numbers;
  switch (name) {
    case 'pow':
      return isExactPower(x, y, result);
    case 'log2':
      return Number.isInteger(result) && oddPart(x) === 1;
    case 'log10':
      return Number.isInteger(result) && result > 0 && Number(`1e${result}`) === x;
    case 'cbrt':
      return oddPart(result) < 2 ** 17 && result * result * result === x;
    case 'hypot':
      return isExactLength(numbers, result);
    default:
      return false;
  }
}

function isExactPower(base: number, exponent: number, result: number): boolean {
  if (exponent === 0.5) return oddPart(result) < 2 ** 26 && result * result === base;
  if (!Number.isInteger(exponent)) return false;
  const odd = oddPart(base);
  return odd === 1 || (exponent > 0 && odd ** exponent < 2 ** 53);
}

function isExactLength(sides: number[], result: number): boolean {
  if (sides.filter((side) => side !== 0).length === 1) return true;
  const squares = sides.reduce((sum, side) => sum + side * side, 0);
  return [result, ...sides].every(Number.isInteger) && result < 2 ** 26 && result ** 2 === squares;
}

/** The significant bits of a finite number other than 0, as an integer. */
function oddPart(value: number): number {
  let odd = Math.abs(value);
  while (!Number.isInteger(odd)) odd *= 2;
  while (odd % 2 === 0) odd /= 2;
  return odd;
}

export type Comparator = (a: unknown, b: unknown) => number;

/**
 * A stable sort that asks about (earlier, later), where V8 asks about (later, earlier), and merges
 * where V8 inserts. A consistent comparator cannot tell the two apart.
 */
export function mergeSort(items: unknown[], compare: Comparator): unknown[] {
  if (items.length < 2) return items;
  const middle = items.length >> 1;
  const right = mergeSort(items.slice(middle), compare);
  const left = mergeSort(items.slice(0, middle), compare);
  const merged = [];
  let [l, r] = [0, 0];
  while (l < left.length && r < right.length) {
    merged.push(compare(left[l], right[r]) > 0 ? right[r++] : left[l++]);
  }
  return merged.concat(left.slice(l), right.slice(r));
}

/** Another day, rate and cost of a read. */
export function otherClock(ms: number, read: number, way: number): number {
  const { startMs, rate, msPerRead } = OTHER_CLOCKS[way] as (typeof OTHER_CLOCKS)[number];
  return startMs + ms * rate + read * msPerRead;
}
