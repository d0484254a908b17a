// What a viewer asks of a worker that holds a run open, and what it gets back.

import type { Checkpoint, InputLog } from '../../formats/recording.js';
import type { Ending, GameEvent, LogLine, Outcome, Telemetry } from '../../formats/run-record.js';
import type { Setup } from '../../game/contract.js';
import type { Limits } from '../../game/limits.js';
import type { Frame, TerrainImage } from '../../play/frames.js';
import type { Json } from '../../state/json.js';

export interface ViewRequest {
  setup: Setup & { limits: Limits };
  /** With none, the bot plays. */
  log?: InputLog;
  /** With none, as for a live run, it plays to its verdict. */
  lastTick?: number;
  /** What each play from the seed is held against. A snapshot has no record, and a live run neither. */
  checkpoints?: Checkpoint[];
  record?: Outcome;
}

/** A replay left the recorded run after `lastGoodTick`, and at `tick` or before. */
export interface ViewerDivergence {
  tick: number;
  lastGoodTick: number | null;
  timersFired?: number;
}

export interface DivergenceNotice extends Pick<ViewerDivergence, 'tick' | 'lastGoodTick'> {
  /** Says so, and why where that is known. */
  message: string;
}

/** What one play from end to end shows. */
export interface Overview {
  ticks: number;
  stateHash: string | null;
  zones: string[];
  /** In the order in which they are met. Agents with none count as the team "". */
  teams: string[];
  /** Up to about 1,000 samples of each metric, at `ticks`. */
  metrics: { ticks: number[]; values: Record<string, (number | null)[]> };
  /** By zone: how often an agent that is not `still` was seen on each tile. */
  heat: Record<string, [x: number, y: number, count: number][]>;
  events: GameEvent[];
  /** Milestones and deaths, which a flood of other events does not crowd out. */
  marks: GameEvent[];
  timeline: Telemetry['timeline'];
  inputs: { tick: number; input: Json }[];
  log: LogLine[];
  /** How many are missing from the middle of each list. */
  dropped: { events: number; inputs: number; log: number };
  /** How a hook that only the viewer calls has failed. */
  problem?: string;
  /** The replay does not match what was recorded. */
  diverged?: DivergenceNotice;
}

export interface FrameRequest {
  from: number;
  /** Frames, `stride` ticks apart. */
  count: number;
  stride?: number;
  /** Frames before the last are only for trails, so they may hold no more than who is where. */
  trail?: boolean;
  /** Give the last frame's state too. */
  withState?: boolean;
}

export interface FrameBatch {
  /** Fewer than were asked for, where the run ends first. Its last tick is then the last frame. */
  frames: Frame[];
  terrains: Record<string, TerrainImage>;
  /** How a hook that only the viewer calls has failed. */
  problem?: string;
  /** The replay has been seen not to match what was recorded. */
  diverged?: DivergenceNotice;
}

export interface ReplayedFrames extends FrameBatch {
  /** Those that were met on the way to these frames. */
  events: GameEvent[];
  /** Encoded, less `ignore`. None where `save` failed. */
  state?: Json;
  /** If the run ended. */
  ending?: Ending;
  /** The game's `load` was seen to go astray, so seeks start from the seed. */
  loadIsWrong?: boolean;
}

/** For a fault that ends a viewer's worker. */
export function describeViewerFault({ verdict, reason }: Ending): string {
  return `The replay ${verdict === 'hung' ? '' : 'failed '}${reason}`;
}
