import type { ObservedRun, Observer } from '../../../play/observer.js';
import type { HookSession } from '../hook-session.js';
import { type LostField, WorldComparison } from './world-comparison.js';

export interface ReloadSettings {
  first: number;
  last: number;
  every: number;
  /** If this is set, the two worlds are compared, and the fields of these patterns are put back. */
  restore?: string[] | 'all';
}

/** Swaps the world for a loaded copy of itself, at every `every`th tick from `first` to `last`. */
export function reload({ first, last, every, restore }: ReloadSettings) {
  const found = { lost: [] as LostField[], pendingTimers: 0 };
  async function swapWorld(run: ObservedRun): Promise<void> {
    const session = run.session as HookSession;
    const original = session.world;
    found.pendingTimers = session.clock?.pending ?? 0;
    await session.reload(run.capture());
    // A program's world is out of reach.
    if (!restore || original === undefined) return;
    // Comparing two large worlds is slow, and is not the game hanging.
    run.beginOwnWork();
    const comparison = new WorldComparison(original, session.world);
    found.lost = comparison.fields;
    const patterns = restore === 'all' ? found.lost.map(({ pattern }) => pattern) : restore;
    session.world = comparison.restore(patterns);
  }
  return {
    onTick(run) {
      const { tick } = run;
      if (tick >= first && tick <= last && (tick - first) % every === 0)
        run.interrupt(() => swapWorld(run));
      return tick + 1;
    },
    result: () => found,
  } satisfies Observer;
}
