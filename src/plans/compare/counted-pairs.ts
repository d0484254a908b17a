// Finds again the runs that a stored comparison counted.
import type { RunRecord } from '../../play/record.js';
import type { ComparisonRecord } from '../../store/comparison-record.js';
import type { Results } from '../../store/results.js';
import { countableBySlot } from './compare-plans.js';

export type CountedRun = Pick<RunRecord, 'id' | 'verdict' | 'reason' | 'ticks' | 'metrics'>;

/** A side is missing where the plans were unpaired, or its run has left the store. */
export interface CountedPair {
  seed: number;
  a?: CountedRun;
  b?: CountedRun;
}

type BySlot = Map<string, { seed: number; run: CountedRun }>;

const RUNS_PER_READ = 5000;

/** In seed order. Unpaired plans give all of A, then all of B. */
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
      runs.set(slot, { seed: run.seed, run: slim(run) });
    }
    return runs;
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
  const { id: owner, scenario, node, seed: first, pairs } = comparison;
  for (let start = first; start < first + pairs; start += RUNS_PER_READ) {
    const size = Math.min(RUNS_PER_READ, first + pairs - start);
    const [a, b] = [comparison.a, comparison.b].map((side) =>
      results.reusable({ ...side, scenario, owner }, start, size, node),
    );
    for (let seed = start; seed < start + size; seed++)
      yield { seed, a: a?.get(seed), b: b?.get(seed) };
  }
}

function slim({ id, verdict, reason, ticks, metrics }: RunRecord): CountedRun {
  return { id, verdict, reason, ticks, metrics };
}
