// This file chooses the run that a watcher shows, and passes on orders from other processes.

import type { LiveRun } from '../../formats/live-record.js';
import type { RunRecord } from '../../formats/run-record.js';
import { matchName } from '../../game/nearest.js';
import { unalias } from '../../schedule/catalogue-file.js';
import { type Job, type JobOptions, runReadingJob } from '../../schedule/job.js';
import { readResults } from '../../store/results.js';
import { Watchers, type WatchOrder } from '../../store/watchers.js';

export type Watched = LiveRun | RunRecord;

/** A live run wins over a stored one, and a scenario's name over an id. A live plan stands for its run. */
export function findWatched({ store }: Job, given = 'last'): Watched {
  const target = unalias(store.dir, given);
  const { runs } = store.live.summarize();
  const typed = target.trim().toLowerCase();
  const ofScenario = runs.find(({ scenario }) => matchName(target, [scenario]));
  if (ofScenario) return ofScenario;
  if (typed === 'last' && runs.length > 0) return runs.at(-1) as LiveRun;
  return readResults(store, (results) => {
    const scenario = matchName(target, results.scenarios());
    const [latest] = scenario === undefined ? [] : results.page('runs', { scenario }, 1);
    const starts = (id: string | null) => typed !== '' && id?.startsWith(typed);
    return (
      latest ??
      runs.find(({ id, planId }) => starts(id) || starts(planId)) ??
      results.findRun(target)
    );
  });
}

/** Gives the live run after this one, wrapping round, or undefined if there is no other. */
export function nextWatched({ store }: Job, current?: Watched): LiveRun | undefined {
  const { runs } = store.live.summarize();
  const next = runs[(runs.findIndex(({ id }) => id === current?.id) + 1) % runs.length];
  return next?.id === current?.id ? undefined : next;
}

export interface SteerResult {
  order: WatchOrder;
  /** This many watchers got the order. */
  watchers: number;
}

/** `next` goes to the watcher that was opened last, and `off` to all. */
export function steerWatcher(options: JobOptions & { order: WatchOrder }): Promise<SteerResult> {
  return runReadingJob(options, async ({ store }) => {
    const { order } = options;
    const watchers = new Watchers(store.dir);
    const open = watchers.open().slice(order === 'next' ? -1 : 0);
    for (const name of open) watchers.order(name, order);
    return { order, watchers: open.length };
  });
}
