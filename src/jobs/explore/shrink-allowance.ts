import type { ExplorationRecord } from '../../formats/exploration-record.js';
import type { GameInfo } from '../../play/session.js';

/** One find gets a quarter of the budget, within these bounds. */
const SECONDS = { min: 5, max: 60 };
/** Under `--ticks`, one find gets as many as the search and at least `min`. A replay's start counts as `start`. */
const TICKS = { local: { min: 500_000, start: 100 }, remote: { min: 30_000, start: 500 } };

/** Bounds an exploration's shrinking. With no time limit it counts ticks, so that the result repeats. */
export class ShrinkAllowance {
  private readonly budget: ExplorationRecord['budget'];
  private readonly ticks: (typeof TICKS)['local'];
  private readonly signal: AbortSignal;
  private readonly startMs = performance.now();

  constructor(budget: ExplorationRecord['budget'], game: GameInfo, signal: AbortSignal) {
    this.budget = budget;
    this.ticks = game.runtime ? TICKS.remote : TICKS.local;
    this.signal = signal;
  }

  /** Begins one find's share. The result says whether a replay of this many ticks may still be played. */
  begin(): (ticks: number) => boolean {
    const { seconds, ticks } = this.budget;
    if (seconds === null && ticks !== null) {
      let left = Math.max(ticks, this.ticks.min);
      return (length) => {
        left -= length + this.ticks.start;
        return left > 0 && !this.signal.aborted;
      };
    }
    const budgetMs = (seconds ?? Infinity) * 1000;
    const shareMs = Math.min(Math.max(budgetMs / 4, SECONDS.min * 1000), SECONDS.max * 1000);
    // However much is found, shrinking ends two shares after the search.
    const endMs = Math.min(performance.now() + shareMs, this.startMs + budgetMs + 2 * shareMs);
    return () => performance.now() < endMs && !this.signal.aborted;
  }
}
