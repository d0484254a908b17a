// Checks whether seeds that lie near each other start alike, as they do with a simple generator.
import binomialCdf from '@stdlib/stats-base-dists-binomial-cdf';
import { createRandom } from '../../game/random.js';
import { MAX_SEED } from '../../game/words.js';
import type { Json } from '../../state/json.js';
import { advise } from './advice.js';
import type { Diagnosis } from './diagnosis.js';
import type { Trial, TrialRunner, TrialSetup } from './trial-runner.js';

/** By this tick a game has made its first draws, and its generator has left the seed behind. */
const START_TICKS = 3;
/** The seeds of a pair lie up to this far apart, as those of a small plan do. */
const WIDEST_GAP = 100;
/** A field that takes a rare value must have had the chance to show it. */
const USUAL_PAIRS = 24;
/** In a hurry, this many pairs can still clear a game. */
const FEWEST_PAIRS = 8;
const MOST_PAIRS = 64;
/** A field stays in doubt while pairs differ in it at most this share as often as any two seeds. */
const MOST_DIFFERING = 1 / 3;
/** One look at a sound game's fields gives a warning with this chance. */
const FALSE_ALARM = 1e-5;

interface StartValues {
  seed: number;
  values: Record<string, Json>;
}

/** It is `undecided` where a field was still in doubt when the time allowed had passed. */
export async function findSimilarSeeds(
  runner: TrialRunner,
  setup: TrialSetup,
  allowedMs: number,
): Promise<Diagnosis | 'undecided' | undefined> {
  const random = createRandom(setup.seed, 'runback:similar');
  const endMs = performance.now() + allowedMs;
  const trialOf = (seed: number): Trial => ({
    setup: { ...setup, seed },
    stopAt: START_TICKS,
    lastValues: true,
  });
  // The two of a pair stand side by side.
  const starts: StartValues[] = [];
  for (let pairs = 1; pairs <= MOST_PAIRS && !runner.overLimit; pairs++) {
    const low = random.int(1, MAX_SEED - WIDEST_GAP);
    const played = await runner.playBoth(trialOf(low), trialOf(low + random.int(1, WIDEST_GAP)));
    starts.push(
      ...played.map(({ record: { seed }, lastValues: values = {} }) => ({ seed, values })),
    );
    const isHurried = runner.isOverBudget || performance.now() > endMs;
    if (pairs >= (isHurried ? FEWEST_PAIRS : USUAL_PAIRS)) {
      const { doubted, path } = judgeStarts(starts);
      const facts = { kind: 'similar_seeds', scenario: setup.scenario, seed: setup.seed, path };
      if (path !== undefined) return advise(facts);
      if (!doubted) return undefined;
    }
    if (isHurried && pairs >= FEWEST_PAIRS) return 'undecided';
  }
  return undefined;
}

/** `path` is the first field in which the pairs agree far more often than any two seeds do. */
export function judgeStarts(starts: StartValues[]): { doubted: boolean; path?: string } {
  const pairs = starts.length / 2;
  const paths = new Set(starts.flatMap(({ values }) => Object.keys(values)));
  let doubted = false;
  for (const path of paths) {
    const classes = classify(starts, path);
    const differing = classes.filter((it, at) => at % 2 === 1 && it !== classes[at - 1]).length;
    const byChance = chanceOfAgreeing(classes);
    if (byChance === 1 || differing > pairs * (1 - byChance) * MOST_DIFFERING) continue;
    doubted = true;
    if (binomialCdf(differing, pairs, 1 - byChance) * paths.size < FALSE_ALARM)
      return { doubted, path };
  }
  return { doubted };
}

/** Fractions are told apart by their quarter. A copy of the seed, scaled or not, is one class. */
function classify(starts: StartValues[], path: string): unknown[] {
  const values = starts.map((start) => start.values[path]);
  if (!values.every((value) => typeof value === 'number')) return values;
  const bySeed = starts.toSorted((a, b) => a.seed - b.seed).map((it) => it.values[path] as number);
  const sorted = values.toSorted((a, b) => a - b);
  const isRising = sorted.every((value, at) => value === bySeed[at]);
  if (isRising && new Set(values).size >= 0.45 * values.length) return values.map(() => 0);
  if (values.every(Number.isInteger)) return values;
  const bounds = [1, 2, 3].map((quarter) => sorted[(quarter * sorted.length) >> 2] as number);
  return values.map((value) => bounds.filter((bound) => value >= bound).length);
}

function chanceOfAgreeing(classes: unknown[]): number {
  const counts = new Map<unknown, number>();
  for (const it of classes) counts.set(it, (counts.get(it) ?? 0) + 1);
  return [...counts.values()].reduce((sum, count) => sum + (count / classes.length) ** 2, 0);
}
