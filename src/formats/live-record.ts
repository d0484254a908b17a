import type { Options } from '../game/contract.js';
import type { Limits } from '../game/limits.js';
import type { Interval } from '../stats/wilson.js';

export interface LiveRun {
  id: string;
  /** Of its plan or comparison. */
  planId: string | null;
  game: string;
  build: string;
  scenario: string;
  seed: number;
  options: Options;
  limits: Limits;
  ticksPerSecond: number | null;
  tick: number;
  /** Times real time. Null: as fast as it goes. */
  pace: number | null;
  state: string | null;
  progress: number | null;
  /** The last few changes of state. */
  timeline: { tick: number; state: string }[];
  milestones: string[];
  /** The first few, and only while a Deck is looking: `agents` costs time, and may have faults. */
  agents: {
    id: string | number;
    name?: string;
    team?: string;
    task?: string;
    bars?: Record<string, number>;
  }[];
  startedAt: string;
  pid: number;
}

export interface LivePlan {
  id: string;
  kind: 'plan' | 'comparison' | 'sweep';
  /** `interrupted`: its process died. */
  state: 'running' | 'stopping' | 'interrupted';
  game: string;
  scenario: string;
  /** For a comparison, these two count pairs. */
  total: number;
  finished: number;
  /** For a comparison: B's rate minus A's, and that difference's interval. */
  rate: number | null;
  interval: Interval | null;
  /** For a comparison, its wins. */
  successes: number;
  msLeft: number | null;
  /** The sweep of which this plan is a cell. */
  sweepId?: string;
  startedAt: string;
  pid: number;
}

/** A plan's estimate at one moment, in milliseconds since it began to play. */
export interface Estimate {
  ms: number;
  finished: number;
  rate: number;
  interval: Interval;
}

/** What `status` gives, and what `live.json` holds. */
export interface Live {
  schema: number;
  updatedAt: string;
  plans: LivePlan[];
  runs: LiveRun[];
  /** What was live when its process died, in the last hour. */
  interrupted: { plans: LivePlan[]; runs: LiveRun[] };
}
