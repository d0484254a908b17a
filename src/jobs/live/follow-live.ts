import { setTimeout as sleep } from 'node:timers/promises';
import type { Estimate, Live } from '../../formats/live-record.js';
import type { OriginContext } from '../../formats/origin.js';
import { type JobOptions, runReadingJob } from '../../schedule/job.js';
import { buildStandings, buildsOf } from '../history/build-standings.js';

/** This adds the runs' agents, and how each plan's estimate has moved, to what `status` gives. */
export interface LiveView extends Pick<Live, 'plans' | 'runs' | 'interrupted'>, OriginContext {
  estimates: Record<string, Estimate[]>;
}

export interface FollowOptions extends JobOptions {
  /** The next poll waits for this listener. */
  onView(view: LiveView): unknown;
}

const EVERY_MS = 300;
/** Runs at full speed want the cores that drawing them would take. */
const BUSY_EVERY_MS = 1000;
/** After an edit, finding today's build may take a bundling. */
const BUILDS_EVERY_MS = 10_000;

/** Polls what any process is playing, until `signal` aborts. */
export function followLive(options: FollowOptions): Promise<void> {
  return runReadingJob(options, async (job) => {
    const { signal } = job;
    const { live } = job.store;
    let known = { hashes: '', atMs: 0, builds: {} };
    while (!signal.aborted) {
      live.askForAgents();
      const { plans, runs, interrupted } = live.summarize();
      const estimates = Object.assign({}, ...live.entries().alive.map((it) => it.estimates));
      const shown = [...plans, ...runs, ...interrupted.plans, ...interrupted.runs];
      const hashes = buildsOf(shown).sort().join();
      if (hashes !== known.hashes || performance.now() - known.atMs > BUILDS_EVERY_MS)
        known = { hashes, builds: await buildStandings(job, shown), atMs: performance.now() };
      await options.onView({
        plans,
        runs,
        interrupted,
        estimates,
        builds: known.builds,
        partOf: {},
      });
      const busy = runs.some(({ pace }) => pace === null);
      await sleep(busy ? BUSY_EVERY_MS : EVERY_MS, null, { signal }).catch(() => {});
    }
  });
}
