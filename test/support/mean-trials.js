// Simulated comparisons of a number, for the quick test and for the benchmark's full table.
import { createRandom } from '../../src/game/random.ts';
import { NumberTest } from '../../src/jobs/compare/pair-tests.ts';

const normal = (next) => Math.sqrt(-2 * Math.log(1 - next())) * Math.cos(2 * Math.PI * next());
const independent = (draw) => (next) => [draw(next), draw(next)];
/** A is always 1000, and B is that plus a draw. */
const changedBy = (draw) => (next) => [1000, 1000 + draw(next)];
const mostly = (share, usual, rare) => changedBy((next) => (next() < share ? usual : rare));

/** Each draws the values of A and B for one seed. Here the change does nothing. */
export const NO_CHANGE = {
  normal: independent((next) => 10 + 5 * normal(next)),
  'skewed (lognormal)': independent((next) => Math.exp(1.5 * normal(next))),
  'heavy-tailed (Pareto, 1.1)': independent((next) => (1 - next()) ** (-1 / 1.1)),
  'discrete (0 to 3)': independent((next) => Math.floor(4 * next())),
  'mostly tied (97% zeros)': independent((next) => (next() < 0.03 ? 50 : 0)),
  'normal, 10% with no value': independent((next) => (next() < 0.1 ? undefined : normal(next))),
};

/** The means are equal, and the sides are not alike. */
export const EQUAL_MEANS = {
  'B is lognormal, A is its mean': (next) => [Math.exp(0.5), Math.exp(normal(next))],
  'B gains 1 on 90%, loses 9': mostly(0.9, 1, -9),
  'B gains 1 on 95%, loses 19': mostly(0.95, 1, -19),
};

/** B is ahead on most seeds, and behind on average. */
export const RARE_LOSS = {
  'B gains 1 on 90%, loses 30': mostly(0.9, 1, -30),
  'B gains 1 on 90%, loses 100': mostly(0.9, 1, -100),
  'B gains 1 on 95%, loses 30': mostly(0.95, 1, -30),
  'B gains 1 on 95%, loses 100': mostly(0.95, 1, -100),
};

/** The loss is rarer than the test waits for. */
export const TOO_RARE = { 'B gains 1 on 99%, loses 300': mostly(0.99, 1, -300) };

export const GAINS = {
  'B gains 50 on 5%, else a tie': mostly(0.95, 0, 50),
  'normal, B gains 0.5 sd': (next) => [normal(next), 0.5 + normal(next)],
  'normal, B gains 0.25 sd': (next) => [normal(next), 0.25 + normal(next)],
};

/** Gives the share of trials with each verdict, and the mean number of pairs. */
export function simulate(draw, { trials, method = 'sequential', total = 500 }) {
  const { next } = createRandom(1, 'mean-trials');
  const found = { better: 0, worse: 0, equivalent: 0, inconclusive: 0, pairs: 0 };
  for (let trial = 0; trial < trials; trial++) {
    const test = new NumberTest(method, { alpha: 0.05, margin: 0.05 }, false);
    for (let pair = 0; pair < total; pair++) {
      const values = draw(next);
      found.pairs++;
      if (method === 'unpaired') for (const side of [0, 1]) test.addUnpaired(side, values[side]);
      else test.addPair(...values);
      if (method === 'sequential' && test.decide()) break;
    }
    found[test.result(true).decision ?? 'inconclusive']++;
  }
  return Object.fromEntries(Object.entries(found).map(([name, sum]) => [name, sum / trials]));
}
