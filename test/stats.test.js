import logGamma from '@stdlib/math-base-special-gammaln';
import binomialCdf from '@stdlib/stats-base-dists-binomial-cdf';
import normalQuantile from '@stdlib/stats-base-dists-normal-quantile';
import tCdf from '@stdlib/stats-base-dists-t-cdf';
import tQuantile from '@stdlib/stats-base-dists-t-quantile';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createRandom } from '../src/game/random.ts';
import { ExactSum } from '../src/stats/exact-sum.ts';
import { holm, testPaired, testUnpaired } from '../src/stats/fixed.ts';
import { pairedT, welchT } from '../src/stats/means.ts';
import { mirror, morePairsNeeded, pairsIn } from '../src/stats/pairs.ts';
import {
  decideSequential,
  logEvidence,
  pairsSurelyNeeded,
  sequentialInterval,
} from '../src/stats/sequential.ts';
import { wilson } from '../src/stats/wilson.ts';
import vectors from './fixtures/stats-vectors.json';
import { check } from './support/seeded.js';

/** One test for each reference case of a group. */
function matchesReference(group, compute) {
  const { tolerance, cases } = vectors[group];
  test.each(cases)(`${group} %#`, ({ input, expected }) => {
    const actual = compute(input);
    for (const [name, want] of Object.entries(expected)) {
      expectNear(actual[name], want, name);
    }
  });
  function expectNear(got, want, name) {
    if (Array.isArray(want)) {
      expect(got, name).toHaveLength(want.length);
      for (const [index, item] of want.entries()) expectNear(got[index], item, name);
    } else if (typeof want === 'number') {
      expect(got, name).toBeTypeOf('number');
      expect(Math.abs(got - want), name).toBeLessThanOrEqual(
        tolerance.abs + tolerance.rel * Math.abs(want),
      );
    } else expect(got, name).toEqual(want);
  }
}

const bounds = ([lower, upper]) => ({ lower, upper });

matchesReference('wilson', ({ successes, n, alpha }) => bounds(wilson(successes, n, alpha)));

matchesReference('mcnemarExact', (counts) => testPaired({ ...counts, ties: 1 }, 0.05));
matchesReference('tango', ({ wins, losses, n, alpha }) =>
  bounds(testPaired({ wins, losses, ties: n - wins - losses }, alpha).interval),
);

const unpaired = ({ successesA, nA, successesB, nB, alpha = 0.05 }) =>
  testUnpaired(
    { successes: successesA, finished: nA },
    { successes: successesB, finished: nB },
    alpha,
  );
matchesReference('fisherExact', unpaired);
matchesReference('newcombeUnpaired', (input) => bounds(unpaired(input).interval));
matchesReference('holm', ({ p }) => ({ adjusted: holm(p) }));

const spelled = (list) => (list.pattern ? Array(list.repeat).fill(list.pattern).flat() : list);
for (const [group, testMeans] of Object.entries({ pairedT, welchT })) {
  matchesReference(group, ({ a, b, alpha }) => {
    const result = testMeans(spelled(a), spelled(b), alpha);
    return { ...result, diff: result.difference, ...bounds(result.interval ?? [null, null]) };
  });
}

matchesReference('sequentialState', (input) => ({
  logEBetter: logEvidence(input, 0),
  logEWorse: logEvidence(mirror(input), 0),
  ...bounds(sequentialInterval(input, input.alpha)),
  decision: decideSequential(input, input) ?? 'continue',
}));

/** Counts pairs, each `W`, `L` or `T`, until the test stops. */
function follow(nextPair, maxPairs, thresholds) {
  const counts = { wins: 0, losses: 0, ties: 0 };
  let verdict;
  while (!verdict && pairsIn(counts) < maxPairs) {
    counts[{ W: 'wins', L: 'losses', T: 'ties' }[nextPair(pairsIn(counts))]]++;
    verdict = decideSequential(counts, thresholds);
  }
  return { verdict: verdict ?? 'inconclusive', counts, pairsUsed: pairsIn(counts) };
}

matchesReference('sequentialStream', (input) => {
  const result = follow((index) => input.pairs[index], input.maxPairs, input);
  return { ...result, ...bounds(sequentialInterval(result.counts, input.alpha)) };
});

const DISTRIBUTIONS = {
  normalQuantile: (p) => normalQuantile(p, 0, 1),
  tCdf,
  tQuantile,
  logGamma,
  binomialCdf,
};
matchesReference('distributions', ({ fn, args }) => ({ value: DISTRIBUTIONS[fn](...args) }));

const USUAL = { alpha: 0.05, margin: 0.05 };

test('no way for the pairs to fall stops the test before pairsSurelyNeeded', () => {
  const state = fc.record({ wins: fc.nat(25), losses: fc.nat(25), ties: fc.nat(200) });
  const thresholds = fc.record({
    alpha: fc.constantFrom(0.01, 0.05, 0.3),
    margin: fc.constantFrom(0.02, 0.05, 0.3),
  });
  check(
    fc.property(state, thresholds, (counts, limits) => {
      fc.pre(decideSequential(counts, limits) === undefined);
      const needed = pairsSurelyNeeded(counts, limits);
      const stops = [];
      for (let w = 0; w < needed; w++)
        for (let l = 0; w + l < needed; l++)
          for (let t = 0; w + l + t < needed; t++) {
            const next = {
              wins: counts.wins + w,
              losses: counts.losses + l,
              ties: counts.ties + t,
            };
            if (decideSequential(next, limits)) stops.push(next);
          }
      expect(stops).toEqual([]);
    }),
    100,
  );
  expect(pairsSurelyNeeded({ wins: 0, losses: 0, ties: 0 }, USUAL)).toBe(8);
});

test('with a look after every pair, false verdicts stay under alpha, and a real gain is found', () => {
  const random = createRandom(1, 'pairs');
  const shareCalled = (rateA, rateB, verdicts, trials) => {
    const pair = () => 'LTW'[1 + (random.next() < rateB) - (random.next() < rateA)];
    const ends = Array.from({ length: trials }, () => follow(pair, 200, USUAL).verdict);
    return ends.filter((verdict) => verdicts.includes(verdict)).length / trials;
  };
  expect(shareCalled(0.6, 0.6, ['better', 'worse'], 600)).toBeLessThan(USUAL.alpha);
  expect(shareCalled(0.6, 0.8, ['better'], 100)).toBeGreaterThan(0.85);
});

test('the pairs still needed are those that the same shares would take', () => {
  const more = (counts) => morePairsNeeded(counts, (them) => decideSequential(them, USUAL));
  expect(more({ wins: 0, losses: 0, ties: 50 })).toBe(59);
  expect(more({ wins: 3, losses: 0, ties: 0 })).toBe(5);
  expect(more({ wins: 100, losses: 100, ties: 0 })).toBeNull();
});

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
