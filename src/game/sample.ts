// Stored results name their seeds by a sample's number alone, so a sample must never change.
import { usageError } from '../errors.js';
import { avalanche } from '../state/hash.js';
import { seedState } from './random.js';
import { MAX_SEED } from './words.js';

/** A rolled sample has at most six digits, so that it is easy to type again. */
const MAX_ROLLED_SAMPLE = 999_999;

export interface SeedChoice {
  /** This is the first seed. With no `sample`, the others follow it in a row. */
  seed: number;
  sample?: number;
}

export interface SampleOptions {
  /** This picks the Nth fixed sample of scattered seeds. With no `seed` or `sample`, one is rolled. */
  sample?: number;
}

export interface SeedOrder {
  seedAt(position: number): number;
  /** The position is negative for a seed that comes before the first. */
  positionOf(seed: number): number;
}

export function seedOrder({ seed: first, sample }: SeedChoice): SeedOrder {
  if (sample === undefined) {
    return { seedAt: (position) => first + position, positionOf: (seed) => seed - first };
  }
  const whole = sampleOrder(sample);
  const start = whole.positionOf(first);
  return {
    seedAt: (position) => whole.seedAt(start + position),
    positionOf: (seed) => whole.positionOf(seed) - start,
  };
}

export function seedTest(choice: SeedChoice & { total: number }): (seed: number) => boolean {
  const { positionOf } = seedOrder(choice);
  return (seed) => {
    const position = positionOf(seed);
    return position >= 0 && position < choice.total;
  };
}

/** Takes `seed=` or `--sample` for `total` runs. With neither, it rolls a sample. */
export function chooseSeeds({ seed, sample }: Partial<SeedChoice>, total: number): SeedChoice {
  if (seed !== undefined && sample !== undefined) {
    throw usageError(
      `seed=${seed} and --sample ${sample} both choose the seeds. Keep --sample for scattered ` +
        'seeds, or seed= for seeds in a row.',
      'seed',
      'seed and sample both choose the seeds. Empty one of them.',
    );
  }
  if (seed !== undefined) {
    checkSeedsFit({ seed }, total);
    return { seed };
  }
  const chosen = sample ?? 1 + Math.floor(Math.random() * MAX_ROLLED_SAMPLE);
  if (!Number.isInteger(chosen) || chosen < 1 || chosen > MAX_SEED) {
    throw usageError(
      `--sample ${chosen} is refused: a sample is a whole number from 1 to ${MAX_SEED}. Try --sample 1.`,
    );
  }
  return { seed: sampleOrder(chosen).seedAt(0), sample: chosen };
}

export function rollSeed(): number {
  return 1 + Math.floor(Math.random() * MAX_SEED);
}

/** Refuses seeds in a row that would pass the last one. A sample has room for any total. */
export function checkSeedsFit({ seed, sample }: SeedChoice, total: number): void {
  const highest = MAX_SEED - total + 1;
  if (sample !== undefined || seed <= highest) return;
  throw usageError(
    `seed=${seed} with total=${total} would pass the last seed, ${MAX_SEED}. Try seed=${highest}.`,
    'seed',
    `${total} seeds from ${seed} would pass the last one, ${MAX_SEED}. Try ${highest}.`,
  );
}

/** A sample is a keyed permutation of all seeds, so it has no repeats and no end. */
function sampleOrder(sample: number): SeedOrder {
  const keys = [...seedState(sample, 'sample'), ...seedState(sample, 'sample, later rounds')];
  const reversed = keys.toReversed();
  // Zero is no seed, so the one number that maps to it takes the image of zero.
  const permute = (word: number, order: number[]) => feistel(word, order) || feistel(0, order);
  return {
    seedAt: (position) => permute(position + 1, keys),
    positionOf: (seed) => permute(seed, reversed) - 1,
  };
}

/** This is a Feistel network on 32 bits. The same keys in reverse undo it. */
function feistel(word: number, keys: number[]): number {
  let left = word >>> 16;
  let right = word & 0xffff;
  for (const key of keys) {
    const mixed = left ^ (avalanche(right ^ key) >>> 16);
    left = right;
    right = mixed;
  }
  return ((right << 16) | left) >>> 0;
}
