// A window cannot show that an agent used to work, so its `work` is sampled all through a run.
import type { Agent } from '../game/contract.js';

const SAMPLES_PER_WINDOW = 4;

/** Ticks are those of the samples, so a scan and `analyze` agree on them. */
export interface PastWork {
  /** The agent's `work` was last seen to have risen at this tick. */
  roseAt: number;
  /** It has gone this many ticks without work since, apart from those on which it was `still`. */
  waited: number;
  /** No earlier rise took longer than this many ticks. */
  longestWait: number;
}

interface Entry extends PastWork {
  work: number;
  rose: boolean;
}

export class WorkHistory {
  private readonly stride: number;
  private entries = new Map<Agent['id'], Entry>();

  constructor(windowTicks: number) {
    this.stride = Math.ceil(windowTicks / SAMPLES_PER_WINDOW);
  }

  nextSampleAfter(tick: number): number {
    return tick + this.stride - (tick % this.stride);
  }

  /** Ignores a tick that is not a sample's. An agent that misses a sample starts afresh. */
  add(tick: number, agents: Agent[]): void {
    if (tick % this.stride !== 0) return;
    const before = this.entries;
    this.entries = new Map();
    for (const { id, work, still } of agents) {
      if (work === undefined) continue;
      // An agent that is first seen in mid-run has earned the count that it has.
      const first = { work, rose: tick > 0 && work > 0, roseAt: tick, waited: 0 };
      const entry = before.get(id) ?? { ...first, longestWait: this.stride };
      if (before.has(id) && !still) entry.waited += this.stride;
      if (work > entry.work) {
        entry.longestWait = Math.max(entry.longestWait, entry.waited);
        entry.waited = 0;
        entry.roseAt = tick;
        entry.rose = true;
      }
      entry.work = work;
      this.entries.set(id, entry);
    }
  }

  /** Gives nothing for an agent whose `work` never rose. */
  of(id: Agent['id']): PastWork | undefined {
    const entry = this.entries.get(id);
    return entry?.rose ? entry : undefined;
  }
}
