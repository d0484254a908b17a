// Searches a game on several workers, for faults, symptoms and a win.
import { Interrupted } from '../../errors.js';
import type { SearchTotals } from '../../formats/search.js';
import type { Job } from '../job.js';
import { SearchLane } from './search-lane.js';
import type { SearchOptions } from './search-options.js';
import { SearchTally } from './search-tally.js';

/** A timer of more than this would fire at once. */
const MAX_TIMER_MS = 2 ** 31 - 1;

export async function searchGame(job: Job, options: SearchOptions): Promise<SearchTotals> {
  const { setup, seeds, budgetMs, ticks = Infinity, onProgress, onFound } = options;
  const concurrent = Math.max(1, Math.min(options.concurrent, ticks));
  const asked = AbortSignal.any([job.signal, options.signal ?? []].flat());
  const own = new AbortController();
  const signal = AbortSignal.any([asked, own.signal]);
  const timer =
    budgetMs === undefined
      ? undefined
      : setTimeout(() => own.abort(), Math.min(budgetMs, MAX_TIMER_MS));
  const tally = new SearchTally();
  const onReport = () => onProgress?.(tally.progress());
  const onUnplacedDeath = (how: string) =>
    job.warn({
      code: 'unplaced_death',
      message: `A worker ended with no word of its inputs: ${how}. The search goes on, and will store a run if that happens again soon.`,
    });

  /** Says whether the lane ran out of seeds. */
  async function searchLane(index: number): Promise<boolean> {
    const worker = job.workers.take(signal);
    const lane = new SearchLane(worker, {
      ...{ index, setup, tally, onReport, onUnplacedDeath },
      seeds:
        seeds.length < concurrent
          ? seeds.slice(index % seeds.length).slice(0, 1)
          : seeds.filter((_, at) => at % concurrent === index),
      mostTicks: Math.ceil((ticks - index) / concurrent),
    });
    try {
      await worker.load(options.worker.build);
      while (!lane.isOver)
        for (const candidate of await lane.playRound()) await onFound?.(candidate);
    } catch (error) {
      if (!(error instanceof Interrupted)) {
        own.abort();
        throw error;
      }
    } finally {
      await worker.close();
    }
    return lane.isExhausted;
  }

  const lanes = await Promise.allSettled(
    Array.from({ length: concurrent }, (_, at) => searchLane(at)),
  );
  clearTimeout(timer);
  const areExhausted = lanes.map((lane) => {
    if (lane.status === 'rejected') throw lane.reason;
    return lane.value;
  });
  if (asked.aborted) return tally.totals('signal');
  if (areExhausted.every(Boolean)) return tally.totals('exhausted');
  return tally.totals(own.signal.aborted ? 'budget' : 'ticks');
}
