import type { ComparisonRecord } from '../../formats/comparison-record.js';
import { measureOf } from '../../formats/measure.js';
import type { RunRecord } from '../../formats/run-record.js';
import { seedOrder } from '../../game/sample.js';
import type { Results } from '../../store/results.js';
import { measureValue } from '../summary/measure-value.js';
import { countableBySlot } from './compare-plans.js';
import { bySide, ownRuns } from './own-runs.js';

export type CountedRun = Pick<
  RunRecord,
  'id' | 'verdict' | 'reason' | 'ticks' | 'metrics' | 'symptoms'
> & {
  /** This is the run's value of what the comparison was judged by, if it has one. */
  value?: number;
};

/** A side is missing where the plans were unpaired, or its run has left the store. */
export interface CountedPair {
  seed: number;
  a?: CountedRun;
  b?: CountedRun;
}

type BySlot = Map<string, { seed: number; run: CountedRun }>;

/** Finds the runs that a stored comparison counted, in seed order. Unpaired plans give A's, then B's. */
export function countedPairs(
  results: Results,
  comparison: ComparisonRecord,
): Iterable<CountedPair> {
  const { a, b, method } = comparison;
  if (a.planId === undefined || b.planId === undefined) return played(results, comparison);
  const plans = [a.planId, b.planId].map((id) => results.findPlan(id));
  const [ofA, ofB] = plans.map((plan) => {
    const runs: BySlot = new Map();
    for (const [slot, run] of countableBySlot(results, plan, plans)) {
      runs.set(slot, { seed: run.seed, run: slim(comparison)(run) });
    }
    const { positionOf } = seedOrder(plan);
    return new Map([...runs].sort(([, x], [, y]) => positionOf(x.seed) - positionOf(y.seed)));
  }) as [BySlot, BySlot];
  // A plan may have been resumed since, so only as many count as did then.
  if (method === 'unpaired') {
    return [
      ...[...ofA.values()].slice(0, a.finished).map(({ seed, run }) => ({ seed, a: run })),
      ...[...ofB.values()].slice(0, b.finished).map(({ seed, run }) => ({ seed, b: run })),
    ];
  }
  return [...ofA]
    .filter(([slot]) => ofB.has(slot))
    .slice(0, comparison.pairs)
    .map(([slot, { seed, run }]) => ({ seed, a: run, b: ofB.get(slot)?.run }));
}

function* played(results: Results, comparison: ComparisonRecord): Generator<CountedPair> {
  const { seedAt } = seedOrder(comparison);
  const [a, b] = ownRuns(results, comparison, slim(comparison));
  const [otherA, otherB] = comparison.reused > 0 ? reusedRuns(results, comparison) : [];
  for (let position = 0; position < comparison.pairs; position++) {
    const seed = seedAt(position);
    yield { seed, a: a.get(seed) ?? otherA?.get(seed), b: b.get(seed) ?? otherB?.get(seed) };
  }
}

/** A comparison of schema 1 may have counted the runs of earlier commands. */
function reusedRuns(results: Results, comparison: ComparisonRecord) {
  const { scenario, seed, pairs, node } = comparison;
  const couldCount = (run: RunRecord) =>
    run.schema === 1 && run.node === node && run.verdict !== 'hung' && run.fault?.kind !== 'memory';
  const runs = [...results.runsOnSeeds(scenario, seed, pairs)].filter(couldCount);
  return bySide(runs, comparison, slim(comparison));
}

function slim(comparison: ComparisonRecord) {
  return (run: RunRecord): CountedRun => {
    const { id, verdict, reason, ticks, metrics, symptoms } = run;
    const value = measureValue(run, measureOf(comparison));
    return { id, verdict, reason, ticks, metrics, symptoms, value };
  };
}
