import { isImportedPlan } from '../formats/imported.js';
import type { PlanRecord } from '../formats/plan-record.js';
import type { SeedChoice } from '../game/sample.js';
import { count } from './format-value.js';

/** Only an imported run has no seed. */
export const seedName = (seed: number) => (seed === 0 ? 'no seed' : `seed ${seed}`);

/** A sample is spelled as the flag that plays it again. */
export function seedRange({ seed, sample }: SeedChoice, total: number): string {
  if (sample !== undefined) return `${total} of --sample ${sample}`;
  return total > 1 ? `${seed} to ${seed + total - 1}` : String(seed);
}

export function describeSeeds(
  plan: Pick<PlanRecord, 'seed' | 'sample' | 'total' | 'imported' | 'shard' | 'shards'>,
): string {
  const { seed, sample, total, shard, shards } = plan;
  const range = (size: number) =>
    sample === undefined
      ? `${size > 1 ? 'seeds' : 'seed'} ${seedRange(plan, size)}`
      : `${count(size, 'seed')} of --sample ${sample}`;
  if (shard) return `${range(total)}, shard ${shard.index}/${shard.count} of ${shard.total} runs`;
  if (shards) return `${range(total)} in ${count(shards.count, 'shard')}`;
  if (!isImportedPlan(plan)) return range(total);
  const { runs, seeds, lastSeed, seedless } = plan.imported;
  const all = count(runs, 'imported run');
  if (seeds === 0) return `${all} with no seed`;
  if (sample !== undefined) return `${all} of --sample ${sample}`;
  const inRow = seeds === lastSeed - seed + 1;
  const where = inRow ? range(seeds) : `${seeds} seeds between ${seed} and ${lastSeed}`;
  return seedless > 0
    ? `${all}: ${runs - seedless} on ${where}, and ${seedless} with no seed`
    : `${all} on ${where}`;
}
