// Finds again the runs that a stored comparison counted.
import type { RunRecord } from '../play/record.js';
import { hash } from '../state/hash.js';
import type { ComparisonRecord, Contender } from '../store/comparison-record.js';
import type { Results } from '../store/results.js';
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
  const { scenario, node, seed: first, pairs } = comparison;
  const own = ownRuns(results, comparison.id);
  for (let start = first; start < first + pairs; start += RUNS_PER_READ) {
    const size = Math.min(RUNS_PER_READ, first + pairs - start);
    const [a, b] = [comparison.a, comparison.b].map((side) => {
      const ours = own.get(playKey(side));
      const reused = results.reusable({ ...side, scenario }, start, size, node);
      return (seed: number) => ours?.get(seed) ?? reused.get(seed);
    });
    for (let seed = start; seed < start + size; seed++) yield { seed, a: a?.(seed), b: b?.(seed) };
  }
}

/** By side, then seed. They include the hung runs, which are never among the reusable. */
function ownRuns(results: Results, plan: string): Map<string, Map<number, CountedRun>> {
  const sides = new Map<string, Map<number, CountedRun>>();
  for (let offset = 0; ; offset += RUNS_PER_READ) {
    const runs = results.page('runs', { plan }, RUNS_PER_READ, offset);
    if (runs.length === 0) return sides;
    for (const run of runs) {
      const key = playKey(run);
      const side = sides.get(key) ?? new Map<number, CountedRun>();
      if (run.verdict !== 'aborted' && !side.has(run.seed)) side.set(run.seed, slim(run));
      sides.set(key, side);
    }
  }
}

function playKey({ build, options, limits }: Pick<Contender, 'build' | 'options' | 'limits'>) {
  return hash([build, options, { ...limits }]);
}

function slim({ id, verdict, reason, ticks, metrics }: RunRecord): CountedRun {
  return { id, verdict, reason, ticks, metrics };
}
