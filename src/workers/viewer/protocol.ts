// A viewer sends these requests to the worker that holds its run open, and gets these replies.

import type { Checkpoint, InputLog } from '../../formats/recording.js';
import type { Ending, GameEvent, LogLine, Outcome, Telemetry } from '../../formats/run-record.js';
import type { Setup } from '../../game/contract.js';
import type { Limits } from '../../game/limits.js';
import type { Divergence } from '../../play/divergence.js';
import type { Frame, TerrainImage } from '../../play/frames.js';
import type { Json } from '../../state/json.js';

export interface ViewRequest {
  setup: Setup & { limits: Limits };
  /** Without a log, the bot plays. */
  log?: InputLog;
  /** A live run has no last tick, and plays to its verdict. */
  lastTick?: number;
  /** Each play from the seed is checked against these. A snapshot file has no `run`. */
  checkpoints?: Checkpoint[];
  run?: Outcome;
  fault?: Outcome['fault'];
}

export interface ViewerDivergence extends Pick<Divergence, 'tick' | 'lastGoodTick'> {
  timersFired?: number;
}

/** A notice tells the user that the replay diverged after `lastGoodTick`, and at `tick` or before. */
export interface DivergenceNotice {
  tick: number;
  lastGoodTick: number | null;
  message: string;
}

/** The replies that show a run also say what is wrong with it. */
interface ViewerProblems {
  /** This says how a hook that only the viewer calls has failed. */
  problem?: string;
  diverged?: DivergenceNotice;
}

/** An overview is what one play from end to end shows. */
export interface Overview extends ViewerProblems {
  ticks: number;
  stateHash: string | null;
  zones: string[];
  /** No agent was seen at a fraction of a tile. */
  onTiles: boolean;
  /** Teams are in the order in which they are met. Agents with none count as the team "". */
  teams: string[];
  /** Each metric has up to about 1,000 samples, taken at `ticks`. */
  metrics: { ticks: number[]; values: Record<string, (number | null)[]> };
  /** Each zone counts how often an agent that is not `still` was seen on each tile. */
  heat: Record<string, [x: number, y: number, count: number][]>;
  events: GameEvent[];
  /** Marks are milestones and deaths, which other events cannot crowd out. */
  marks: GameEvent[];
  timeline: Telemetry['timeline'];
  inputs: { tick: number; input: Json }[];
  log: LogLine[];
  /** This many items are missing from the middle of each list. */
  dropped: { events: number; inputs: number; log: number };
}

/** This is what a world needs of an overview, in order to be drawn. */
export type Outline = Pick<Overview, 'zones' | 'teams' | 'onTiles'>;

/** The overview's play has reached `tick`. Nothing that it has shown is checked yet. */
export interface Filling extends Outline {
  tick: number;
  /** Frames up to this tick need no replay. It is -1 with no frame cache. */
  cachedTo: number;
}

/** A chunk holds consecutive ticks, and can be read alone. Both texts are deflated, in base 64. */
export interface FrameChunk {
  from: number;
  to: number;
  header: string;
  /** Each agent of each frame has a 16-bit pair, which is its step in hundredths of a tile. */
  steps: string;
}

export interface FillingReport extends Omit<Filling, 'cachedTo'> {
  elapsedMs: number;
  /** These are the chunks since the last report. */
  frameCache: FrameChunk[];
}

export interface FrameRequest {
  from: number;
  /** The reply has this many frames, `stride` ticks apart. */
  count: number;
  stride?: number;
  /** Frames before the last are only for trails, so they may hold only ids and positions. */
  trail?: boolean;
  /** Give the last frame's state too. */
  withState?: boolean;
}

export interface FrameBatch extends ViewerProblems {
  /** If the run ends first, there are fewer frames than asked for, and the last is its last tick. */
  frames: Frame[];
  terrains: Record<string, TerrainImage>;
}

export interface ReplayedFrames extends FrameBatch {
  /** These are the run's last 200 events before the last frame. */
  events: GameEvent[];
  /** The state is encoded, less `ignore`. It is missing if `save` failed. */
  state?: Json;
  ending?: Ending;
  /** The game's `load` was seen to be wrong, so seeks start from the seed. */
  loadIsWrong?: boolean;
}

/** Describes a fault that ends a viewer's worker. */
export function describeViewerFault({ verdict, reason }: Ending): string {
  return `The replay ${verdict === 'hung' ? '' : 'failed '}${reason}`;
}
