import { setTimeout as sleep } from 'node:timers/promises';
import type { Estimate, Live } from '../../formats/live-record.js';
import { type JobOptions, runReadingJob } from '../../schedule/job.js';

/** This adds the runs' agents, and how each plan's estimate has moved, to what `status` gives. */
export interface LiveView extends Pick<Live, 'plans' | 'runs' | 'interrupted'> {
  estimates: Record<string, Estimate[]>;
}

export interface FollowOptions extends JobOptions {
  /** The next poll waits for this listener. */
  onView(view: LiveView): unknown;
}

const EVERY_MS = 300;
/** Runs at full speed want the cores that drawing them would take. */
const BUSY_EVERY_MS = 1000;

/** Polls what any process is playing, until `signal` aborts. */
export function followLive(options: FollowOptions): Promise<void> {
  return runReadingJob(options, async ({ store: { live }, signal }) => {
    while (!signal.aborted) {
      live.askForAgents();
      const { plans, runs, interrupted } = live.summarize();
      const estimates = Object.assign({}, ...live.entries().alive.map((it) => it.estimates));
      await options.onView({ plans, runs, interrupted, estimates });
      const busy = runs.some(({ pace }) => pace === null);
      await sleep(busy ? BUSY_EVERY_MS : EVERY_MS, null, { signal }).catch(() => {});
    }
  });
}
