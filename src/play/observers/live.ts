import type { LiveRun } from '../../formats/live-record.js';
import { Stride } from '../clock-stride.js';
import type { Channel, ObservedRun, Observer } from '../observer.js';
import { realNow } from '../time/real-clock.js';

/** How far a run is. The supervisor sends one for a stuck run, and knows only its tick. */
export type LiveUpdate = { runNumber: number; tick: number } & Partial<
  Pick<LiveRun, 'state' | 'progress' | 'timeline' | 'milestones' | 'agents'>
>;

const EVERY_MS = 200;
const SHOWN_AGENTS = 6;
/** A paced run looks this often for a stop. */
const PACE_POLL_MS = 50;

/** These two outlast a run, so that short runs send and read the clock no more than long ones. */
let sentAtMs = 0;
const stride = new Stride();

/** Sends how far the run is. `pace` holds it to that many times real time. */
export function live(
  { pace }: { pace?: number },
  channel: Channel<LiveUpdate>,
  { block }: { block(ms: number): void },
): Observer<undefined> {
  let startMs = 0;
  const send = (run: ObservedRun) => {
    sentAtMs = realNow();
    const { runNumber, agentsWanted } = run.session.faults.calls;
    const { state = null, progress = null } = run.status;
    const agents = agentsWanted ? { agents: firstAgents(run) } : {};
    run.beginOwnWork();
    channel.send({
      runNumber,
      tick: run.tick,
      state,
      progress,
      ...run.telemetry.recent(),
      ...agents,
    });
  };
  // Awaiting would let the game's own promises run on, at other ticks than in a run with no pace.
  const waitUntil = (run: ObservedRun, dueMs: number) => {
    while (realNow() < dueMs && !run.session.faults.calls.stopRequested) {
      run.beginOwnWork();
      if (realNow() - sentAtMs >= EVERY_MS) send(run);
      block(Math.min(PACE_POLL_MS, dueMs - realNow()));
    }
  };
  return {
    onStart() {
      startMs = realNow();
    },
    onTick(run) {
      const { tick, game } = run;
      if (realNow() - sentAtMs >= EVERY_MS) send(run);
      if (!pace) return tick + (tick === 0 ? stride.begin() : stride.next(EVERY_MS / 4));
      const dueMs = startMs + ((tick + 1) * 1000) / (game.ticksPerSecond ?? 1) / pace;
      if (!run.ending) waitUntil(run, dueMs);
      return tick + 1;
    },
  };
}

/** A hook that only a viewer calls must not change the verdict by failing. */
function firstAgents(run: ObservedRun): LiveUpdate['agents'] {
  try {
    return run.read
      .agents()
      .slice(0, SHOWN_AGENTS)
      .map(({ id, name, team, task, bars = {} }) => {
        const shares = Object.entries(bars).filter(([, share]) => Number.isFinite(share));
        return { id, name, team, task, bars: Object.fromEntries(shares) };
      });
  } catch {
    return [];
  }
}
