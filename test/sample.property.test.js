import fc from 'fast-check';
import { expect, test } from 'vitest';
import { chooseSeeds, seedOrder } from '../src/game/sample.ts';
import { MAX_SEED } from '../src/game/words.ts';
import { check } from './support/seeded.js';

const anySeed = fc.integer({ min: 1, max: MAX_SEED });
const orderOf = (sample) => seedOrder(chooseSeeds({ sample }, 1));

function firstOf(sample, length) {
  const order = orderOf(sample);
  return Array.from({ length }, (_, position) => order.seedAt(position));
}

test("a sample's seeds never change, since stored results name only its number", () => {
  const far = orderOf(1).seedAt(99_999_999);
  expect([...firstOf(1, 3), far, ...firstOf(2, 1), ...firstOf(MAX_SEED, 1)]).toMatchInlineSnapshot(`
    [
      3412334186,
      1539365164,
      3653824866,
      1852690313,
      3473650826,
      1208733342,
    ]
  `);
});

test('a sample holds every seed exactly once', () =>
  check(
    fc.property(anySeed, anySeed, (sample, number) => {
      const { seedAt, positionOf } = orderOf(sample);
      expect(seedAt(positionOf(number))).toBe(number);
      expect(positionOf(seedAt(number - 1))).toBe(number - 1);
    }),
  ));

test('the position that the permutation sends to 0 still gets a seed of its own', () =>
  check(
    fc.property(anySeed, (sample) => {
      const { seedAt, positionOf } = orderOf(sample);
      const position = positionOf(0);
      expect(seedAt(position)).toBeGreaterThan(0);
      expect(positionOf(seedAt(position))).toBe(position);
    }),
  ));

test('an order that begins at a later seed goes on as the whole one does', () =>
  check(
    fc.property(anySeed, fc.nat(1e6), fc.nat(1e6), (sample, start, position) => {
      const whole = orderOf(sample);
      const part = seedOrder({ seed: whole.seedAt(start), sample });
      expect(part.seedAt(position)).toBe(whole.seedAt(start + position));
      expect(part.positionOf(whole.seedAt(position))).toBe(position - start);
    }),
  ));

test.each([
  ['one position and the next', () => [firstOf(1, 8001).slice(1), firstOf(1, 8000)]],
  ['one sample and the next', () => [firstOf(1, 8000), firstOf(2, 8000)]],
])('the high bits and the low bits are even, and unrelated between %s', (_, pairs) => {
  const [ours, theirs] = pairs();
  for (const shift of [0, 30]) {
    const cells = Array(16).fill(0);
    const bits = (seed) => (seed >>> shift) & 3;
    for (const [at, seed] of ours.entries()) cells[bits(seed) * 4 + bits(theirs[at])]++;
    const chiSquare = cells.reduce((sum, count) => sum + (count - 500) ** 2 / 500, 0);
    // This is the 99.9th percentile for 15 degrees of freedom.
    expect(chiSquare).toBeLessThan(37.7);
  }
});

test('seed= gives seeds in a row, nothing rolls a sample, and both together are refused', () => {
  expect(chooseSeeds({ seed: 7 }, 3)).toEqual({ seed: 7 });
  expect(seedOrder({ seed: 7 }).seedAt(2)).toBe(9);
  const rolled = chooseSeeds({}, 3);
  expect(chooseSeeds({ sample: rolled.sample }, 3)).toEqual(rolled);
  expect(() => chooseSeeds({ seed: 7, sample: 1 }, 3)).toThrow(/both choose the seeds/);
  for (const sample of [0, 1.5, '1', MAX_SEED + 1]) {
    expect(() => chooseSeeds({ sample }, 3)).toThrow(/a sample is a whole number from 1/);
  }
});
