import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ExactSum } from '../src/stats/exact-sum.ts';
import { wilson } from '../src/stats/wilson.ts';
import vectors from './fixtures/stats-vectors.json';
import { check } from './support/seeded.js';

/** One test for each reference case of a group. */
function matchesReference(group, compute) {
  const { tolerance, cases } = vectors[group];
  test.each(cases)(`${group} %#`, ({ input, expected }) => {
    const actual = compute(input);
    for (const [name, want] of Object.entries(expected)) {
      if (typeof want !== 'number') expect(actual[name], name).toEqual(want);
      else
        expect(Math.abs(actual[name] - want), name).toBeLessThanOrEqual(
          tolerance.abs + tolerance.rel * Math.abs(want),
        );
    }
  });
}

const bounds = ([lower, upper]) => ({ lower, upper });

matchesReference('wilson', ({ successes, n, alpha }) => bounds(wilson(successes, n, alpha)));

function sumOf(terms) {
  const sum = new ExactSum();
  for (const term of terms) sum.add(term);
  return sum.value;
}

test('a sum is the same in any order, and loses no small term beside a large one', () => {
  expect(sumOf([1e100, 1, -1e100, 0.5])).toBe(1.5);
  check(
    fc.property(fc.array(fc.double({ min: -1e12, max: 1e12, noNaN: true })), (terms) => {
      expect(sumOf(terms.toReversed()) + 0).toBe(sumOf(terms.toSorted()) + 0);
    }),
  );
});
