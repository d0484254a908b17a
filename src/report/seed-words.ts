// Seeds in words. It has no Node built-ins, so pages can use it too.
import type { PlanRecord } from '../store/plan-record.js';
import { count } from './spell.js';

/** Only an imported run has none. */
export const seedName = (seed: number) => (seed === 0 ? 'no seed' : `seed ${seed}`);

export function describeSeeds({
  seed,
  total,
  imported,
  shard,
  shards,
}: Pick<PlanRecord, 'seed' | 'total' | 'imported' | 'shard' | 'shards'>): string {
  const range = (last: number) => (last === seed ? `seed ${seed}` : `seeds ${seed} to ${last}`);
  if (shard)
    return `${range(seed + total - 1)}, shard ${shard.index}/${shard.count} of ${shard.total} runs`;
  if (shards) return `${range(seed + total - 1)} in ${count(shards.count, 'shard')}`;
  if (!imported) return range(seed + total - 1);
  const { runs, seeds, lastSeed, seedless } = imported;
  const all = count(runs, 'imported run');
  if (seeds === 0) return `${all} with no seed`;
  const inRow = seeds === lastSeed - seed + 1;
  const where = inRow ? range(lastSeed) : `${seeds} seeds between ${seed} and ${lastSeed}`;
  return seedless > 0
    ? `${all}: ${runs - seedless} on ${where}, and ${seedless} with no seed`
    : `${all} on ${where}`;
}
