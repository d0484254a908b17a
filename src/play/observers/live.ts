// The instrument of a live run: it tells the parent how far the run is, and holds it to its pace.
import { setTimeout as sleep } from 'node:timers/promises';
import { send } from '../../workers/child/channel.js';
import type { Instrument } from '../../workers/observers.js';
import type { LiveUpdate } from '../../workers/protocol.js';
import { readAgents } from '../agents.js';
import { HOOK } from '../call-state.js';
import type { Run } from '../run.js';
import { realNow } from '../time/virtual-globals.js';

const EVERY_MS = 200;
const SHOWN_AGENTS = 6;
/** A paced run looks this often for a stop. */
const NAP_MS = 50;

/** Kept from run to run, so that short runs neither report nor read the clock more than long ones. */
let toldAt = 0;
let stride = 1;

export const beacon: Instrument = ({ spec: { live }, game, calls }) => {
  if (!live) return undefined;
  const startMs = realNow();
  const msPerTick = live.pace ? 1000 / (game.ticksPerSecond ?? 1) / live.pace : 0;
  let lookedAt = startMs;
  const tell = (run: Run) => {
    toldAt = realNow();
    const { state = null, progress = null } = run.status;
    const news: LiveUpdate = { seed: calls.seed, tick: run.tick, state, progress, ...run.recent() };
    if (calls.agentsWanted) news.agents = leadingAgents(run);
    run.enter(HOOK.idle);
    send('live', JSON.stringify(news));
  };
  const keepPace = async (run: Run) => {
    const dueMs = startMs + (run.tick + 1) * msPerTick;
    while (realNow() < dueMs && !calls.stopRequested) {
      run.enter(HOOK.idle);
      if (realNow() - toldAt >= EVERY_MS) tell(run);
      await sleep(Math.min(NAP_MS, dueMs - realNow()));
    }
  };
  return {
    gate: msPerTick > 0 ? keepPace : undefined,
    watch(run) {
      const now = realNow();
      if (now - toldAt >= EVERY_MS) tell(run);
      // About four looks at the clock for each report, whatever a tick costs.
      if (run.tick > 0)
        stride = Math.max(
          1,
          Math.min(2 * stride, Math.floor((stride * EVERY_MS) / 4 / (now - lookedAt))),
        );
      lookedAt = now;
      return run.tick + (msPerTick > 0 ? 1 : stride);
    },
  };
};

/** A hook that only a viewer calls must not change the verdict by failing. */
function leadingAgents(run: Run): LiveUpdate['agents'] {
  try {
    return readAgents(run)
      .slice(0, SHOWN_AGENTS)
      .map(({ id, name, team, task, bars = {} }) => {
        const shares = Object.entries(bars).filter(([, share]) => Number.isFinite(share));
        return { id, name, team, task, bars: Object.fromEntries(shares) };
      });
  } catch {
    return [];
  }
}
