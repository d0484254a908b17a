import type { Agent, Setup } from '../game/contract.js';
import type { Limits } from '../game/limits.js';
import type { Interval } from '../stats/wilson.js';
import type { ExplorationRecord } from './exploration-record.js';
import type { Measure } from './measure.js';
import type { Origin } from './origin.js';

export interface LiveRun extends Setup {
  id: string;
  /** The id may also be a comparison's. */
  planId: string | null;
  game: string;
  build: string;
  limits: Limits;
  origin?: Origin;
  ticksPerSecond: number | null;
  tick: number;
  /** The pace is a multiple of real time. Null means as fast as it goes. */
  pace: number | null;
  state: string | null;
  progress: number | null;
  timeline: { tick: number; state: string }[];
  milestones: string[];
  /** The first few agents are sent only while a Deck is looking, since the hook costs time. */
  agents: Pick<Agent, 'id' | 'name' | 'team' | 'task' | 'bars'>[];
  startedAt: string;
  pid: number;
}

export type LiveSide = Pick<LiveRun, 'build' | 'options' | 'limits' | 'origin'>;

export interface LivePlan {
  id: string;
  kind: 'plan' | 'comparison' | 'sweep' | 'exploration';
  /** `interrupted` means that its process died. */
  state: 'running' | 'stopping' | 'interrupted';
  game: string;
  scenario: string;
  /** For a comparison, these two count pairs. */
  total: number;
  finished: number;
  /** A comparison is judged by this. */
  measure?: Measure;
  /** For a comparison, these two describe B's rate or mean minus A's. */
  rate: number | null;
  interval: Interval | null;
  /** For a comparison, this counts wins. */
  successes: number;
  /** For a comparison, this counts B's runs with a fault. */
  faults?: number;
  /** An exploration has this, and its `total` and `finished` are in this unit. */
  explored?: { unit: 's' | 'ticks' } & Pick<
    ExplorationRecord,
    'states' | 'furthest' | 'scoreMetric'
  >;
  msLeft: number | null;
  /** A comparison has its two sides in place of a build and an origin. */
  build?: string;
  origin?: Origin;
  a?: LiveSide;
  b?: LiveSide;
  sweepId?: string;
  startedAt: string;
  pid: number;
}

/** `ms` counts from when the plan began to play. */
export interface Estimate {
  ms: number;
  finished: number;
  rate: number;
  interval: Interval;
}

/** `status` returns this, and `live.json` holds it. */
export interface Live {
  schema: number;
  updatedAt: string;
  plans: LivePlan[];
  runs: LiveRun[];
  /** These were live when their process died, in the last hour. */
  interrupted: { plans: LivePlan[]; runs: LiveRun[] };
}
