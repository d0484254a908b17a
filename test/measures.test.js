import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ChangeTally } from '../src/jobs/compare/change-tally.ts';
import { NumberTest } from '../src/jobs/compare/pair-tests.ts';
import { RegressionTally } from '../src/jobs/compare/regression-tally.ts';
import { measureValue } from '../src/jobs/summary/measure-value.ts';
import { ScoreTally, withSharedWorst } from '../src/jobs/summary/score-tally.ts';
import {
  EQUAL_MEANS,
  GAINS,
  NO_CHANGE,
  RARE_LOSS,
  simulate,
  TOO_RARE,
} from './support/mean-trials.js';
import { check } from './support/seeded.js';

const GOLD = { kind: 'metric', name: 'gold', better: 'higher' };
const runWith = (last, more) => ({ verdict: 'success', metrics: { gold: { last } }, ...more });

function scoreOf(values) {
  const tally = new ScoreTally(GOLD);
  for (const value of values) tally.add(runWith(value));
  return tally.summarize();
}

function verdictOn(pairs, { method = 'sequential', needsMargin = false } = {}) {
  const tested = new NumberTest(method, { alpha: 0.05, margin: 0.05 }, needsMargin);
  for (const pair of pairs) tested.addPair(...pair);
  return tested.result(true);
}

const pairsOf = (length, pairAt) => Array.from({ length }, (_, at) => pairAt(at));

test.each(Object.entries({ ...NO_CHANGE, ...EQUAL_MEANS }))(
  'with equal means, alpha holds for %s',
  (_, draw) => {
    const { better, worse } = simulate(draw, { trials: 500, total: 300 });
    expect(better + worse).toBeLessThanOrEqual(0.05);
  },
);

test.each(Object.entries(RARE_LOSS))('%s is neither better nor equivalent', (_, draw) => {
  const { better, equivalent } = simulate(draw, { trials: 150, total: 300 });
  expect(better).toBeLessThanOrEqual(0.025);
  expect(equivalent).toBe(0);
});

test('one rare loss that outweighs every gain rules out better', () => {
  const [draw] = Object.values(TOO_RARE);
  const withLossAt = (loss) => verdictOn(pairsOf(200, (at) => draw(() => Number(at === loss))));
  expect(withLossAt(-1).decision).toBe('better');
  for (const at of [0, 99, 199]) expect(withLossAt(at).decision).toBeUndefined();
});

test('a finding that no run could show has no share', () => {
  const meanOf = (...skips) => {
    const tally = new ScoreTally({ kind: 'finding', name: 'jam', better: 'lower' });
    for (const skipped of skips) tally.add(runWith(1, { scan: { findings: [], skipped } }));
    return tally.summarize().mean;
  };
  expect([meanOf(['jam']), meanOf(['jam'], [])]).toEqual([null, 0]);
});

test('a gain is found among ties, and among noise', () => {
  for (const name of ['B gains 50 on 5%, else a tie', 'normal, B gains 0.5 sd'])
    expect(simulate(GAINS[name], { trials: 50 }).better).toBeGreaterThan(0.9);
});

test('a number needs 99 pairs, at any size of value', () => {
  for (const unit of [1e-200, 1, 1e200]) {
    const verdicts = [98, 99].map((length) => verdictOn(pairsOf(length, () => [unit, 2 * unit])));
    expect(verdicts).toMatchObject([{ decision: undefined, morePairs: 1 }, { decision: 'better' }]);
  }
});

test('equivalent is within a share of the mean, and never of a result that leans', () => {
  const noise = verdictOn(pairsOf(110, (at) => [1000, at % 2 ? 1001 : 999]));
  expect(noise).toMatchObject({ decision: 'equivalent', tolerance: 50 });
  expect(verdictOn(pairsOf(110, (at) => [1, at % 2 ? 2 : 0])).decision).toBeUndefined();
  const rareGain = pairsOf(110, (at) => [1000, at % 40 ? 1000 : 1050]);
  expect(verdictOn(rareGain, { method: 'paired' }).decision).toBeUndefined();
});

test('a time is better only by more than the margin', () => {
  const gaining = (gain) =>
    verdictOn(
      pairsOf(110, () => [100, 100 + gain]),
      { needsMargin: true },
    );
  expect([1, 5, 20].map((gain) => gaining(gain).decision)).toEqual([
    'equivalent',
    undefined,
    'better',
  ]);
});

test('a side that loses its values is not better, though it gains wherever it has one', () => {
  const result = verdictOn(pairsOf(200, (at) => [5, at % 4 ? 6 : undefined]));
  expect(result).toMatchObject({ decision: undefined, means: [5, 5.75] });
});

test('a fault, a NaN or a quick loss gives no value', () => {
  const crashed = runWith(3, { verdict: 'crashed', scan: { findings: [] } });
  const lost = { verdict: 'lost', ticks: 4 };
  const values = [
    [crashed, GOLD],
    [runWith(null), GOLD],
    [crashed, { kind: 'finding', name: 'jam', better: 'lower' }],
    [crashed, { kind: 'verdict', name: 'lost', better: 'lower' }],
    [lost, { kind: 'symptom', name: 'nan', better: 'lower' }],
    [lost, { kind: 'ticks', name: 'ticks', better: 'lower' }],
  ].map(([run, measure]) => measureValue(run, measure));
  expect(values).toEqual(values.map(() => undefined));
  expect(measureValue(lost, { kind: 'ticks', name: 'ticks', better: 'higher' })).toBe(4);
});

test('a score is exact, and does not depend on the order of the runs', () => {
  expect(scoreOf([1, 2, 3].map((it) => 1e15 + it))).toMatchObject({ mean: 1e15 + 2, sd: 1 });
  const value = fc.option(
    fc.double({ min: -1e9, max: 1e9, noNaN: true }).map((it) => (Math.abs(it) < 1e-9 ? 0 : it)),
  );
  check(
    fc.property(fc.array(value, { minLength: 1 }), (values) => {
      expect(scoreOf(values.toReversed())).toEqual(scoreOf(values));
    }),
  );
});

test("a run with no value counts as the worst of all a sweep's cells", () => {
  const [, crashing] = withSharedWorst([scoreOf([1, 9, 9]), scoreOf([null, 9, 9])]);
  const { mean, sd } = scoreOf([1, 9, 9]);
  expect(crashing).toMatchObject({
    missing: 1,
    mean: expect.closeTo(mean),
    sd: expect.closeTo(sd),
  });
});

test('a symptom is new only if A was watched and never showed it, and is in doubt while rare', () => {
  const nan = (path) => ({ verdict: 'success', symptoms: [{ kind: 'nan', tick: 1, path }] });
  const tallyOf = (ofA, runsOfB) => {
    const tally = new RegressionTally();
    tally.add(0, ofA);
    for (let run = 0; run < runsOfB; run++) tally.add(1, nan('hp'));
    return [tally.summarize().regressions.length, tally.isInDoubt];
  };
  expect(tallyOf(nan('mana'), 7)).toEqual([1, true]);
  expect(tallyOf(nan('mana'), 8)).toEqual([1, false]);
  expect(tallyOf(nan('hp'), 8)).toEqual([0, false]);
  expect(tallyOf({ verdict: 'success' }, 8)).toEqual([0, false]);
});

test('two runs are alike only with the hashes to show it', () => {
  const tally = new ChangeTally();
  const run = runWith(1, { stateHash: 's', playHash: 'p' });
  tally.addPair(run, { ...run, metrics: { ...run.metrics, added: { last: 2 } } });
  tally.addPair(run, { ...run, playHash: undefined });
  tally.addPair(run, { ...run, playHash: 'q' });
  expect(tally.summarize()).toMatchObject({ alike: 1, changed: 1 });
});
