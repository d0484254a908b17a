// Gives the answers that a player's engine or machine might give in place of this one's.

/** ECMAScript leaves the last bits of these to the engine. `sqrt` is exact in every engine. */
export const MATH_CALLS = (
  'sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh ' +
  'exp expm1 log log1p log2 log10 pow cbrt hypot'
)
  .split(' ')
  .map((name) => `Math.${name}` as const);

export type PerturbableCall = `Math.${string}` | 'clock' | 'locale' | 'time zone' | 'sort';

/** These calls get other answers, each from its call number `from` on. */
export interface Perturbation {
  calls: PerturbableCall[];
  /** The variant counts from 0, and is below the `variantCount` of each call. */
  variant: number;
  from: number;
}

/** Swedish sorts Ä after Z, Turkish has its own capital of i, and Czech sorts "ch" after h. */
export const OTHER_LOCALES = ['sv-SE', 'tr-TR', 'cs-CZ'];
/** One lies on each side of UTC. Both have summer time, and an offset that is no whole hour. */
export const OTHER_TIME_ZONES = ['Pacific/Chatham', 'America/St_Johns'];
/** Each clock is ahead of the usual one, so that time never runs back when it takes over. */
const OTHER_CLOCKS = [
  { startMs: 17_293_517_431.7, rate: 1.37, msPerRead: 1.3 },
  { startMs: 40_123_456_788.3, rate: 0.61, msPerRead: 0.003 },
  // Ticks come back to back, so a gate that waits for the next frame stays shut.
  { startMs: 52_345_678_901.1, rate: 0.001, msPerRead: 0.001 },
  // Ticks come rarely, as in a hidden tab, so a guard against long frames takes effect.
  { startMs: 63_456_789_012.9, rate: 61, msPerRead: 0.003 },
];

export function variantCount(call: PerturbableCall): number {
  if (call === 'clock') return OTHER_CLOCKS.length;
  if (call === 'locale') return OTHER_LOCALES.length;
  if (call === 'time zone') return OTHER_TIME_ZONES.length;
  return call === 'sort' ? 1 : 2;
}

const float = new Float64Array(1);
const bits = new BigInt64Array(float.buffer);

/** Gives the neighbouring number, away from zero or towards it. */
export function moveLastBit(value: number, step: 1 | -1): number {
  float[0] = value;
  bits[0] = (bits[0] as bigint) + BigInt(step);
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

/** Gives the significant bits of a finite number other than 0, as an integer. */
function oddPart(value: number): number {
  let odd = Math.abs(value);
  while (!Number.isInteger(odd)) odd *= 2;
  while (odd % 2 === 0) odd /= 2;
  return odd;
}

export type Comparator = (a: unknown, b: unknown) => number;

/**
 * This stable sort asks about (earlier, later), where V8 asks about (later, earlier), and merges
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

export function otherClock(ms: number, read: number, variant: number): number {
  const { startMs, rate, msPerRead } = OTHER_CLOCKS[variant] as (typeof OTHER_CLOCKS)[number];
  return startMs + ms * rate + read * msPerRead;
}
