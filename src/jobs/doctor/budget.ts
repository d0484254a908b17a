// Divides the doctor's time, and works out how often a trial can afford to hash or to call hooks.
import type { TrialResult } from './trial-runner.js';

const SHORTEST_PLAY_MS = 100;
/** However quick the trial, hashing may take this long, and so may the read hooks. */
const FREE_MS = 20;

export function divideBudget(budgetMs: number) {
  const share = (parts: number, leastMs: number, withNoBudgetMs: number) =>
    budgetMs === Infinity ? withNoBudgetMs : Math.max(leastMs, budgetMs / parts);
  return {
    /** The first seed's trials are short, so that every check has run before a long run is followed. */
    firstPlayMs: share(300, SHORTEST_PLAY_MS, 1500),
    /** Each later seed gets some 15 trials of this length. */
    laterPlayMs: share(50, SHORTEST_PLAY_MS, 1500),
    similarSeedsMs: share(10, 1000, 5000),
    /** A game that declares `isolate: false` is searched for leaks for this long. */
    leaksMs: share(4, 0, 5000),
    /** In any other game, the same trials only say what opting out would save. */
    savingMs: share(10, 0, 500),
  };
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0;
}

/** Gives the ticks between calls that cost `eachMs`. It shares no factor with the periods that games favour. */
export function intervalFor(ticks: number, eachMs: number, allowedMs: number): number {
  let gap = Math.max(1, Math.ceil((ticks * eachMs) / allowedMs));
  while (gap % 2 === 0 || gap % 3 === 0 || gap % 5 === 0) gap++;
  return gap;
}

export function tickMsOf({ record, setupMs = 0 }: TrialResult): number {
  return Math.max(record.durationMs - setupMs, 0.01) / Math.max(1, record.ticks);
}

export type TrialCosts = ReturnType<typeof measureCosts>;

export function measureCosts(
  plain: TrialResult,
  inspected: TrialResult,
  longestPlayMs: number,
  heavy: boolean,
) {
  const { ticks, durationMs: playMs } = plain.record;
  const costs = inspected.inspect?.costs ?? [];
  const hashMs = median(costs.map((cost) => cost.hashMs));
  const hooksMs = median(costs.map((cost) => cost.hooksMs));
  const allowedMs = Math.max(playMs / 2, heavy ? longestPlayMs / 3 : FREE_MS);
  const hashEvery = intervalFor(ticks, hashMs, allowedMs);
  const hooksEvery = intervalFor(ticks, hooksMs, allowedMs);
  const tickMs = tickMsOf(plain);
  return { longestPlayMs, playMs, tickMs, hashMs, hooksMs, loadMs: 0, hashEvery, hooksEvery };
}
