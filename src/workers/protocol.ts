// What a parent and its workers say to each other. Calls go down over Node's IPC channel. Answers
// come up as lines of tab-separated JSON, written synchronously, so that a dying worker is heard.

import type { ErrorKind } from '../errors.js';
import type { Build, Lookups } from '../formats/build.js';
import type { LiveRun } from '../formats/live-record.js';
import type { Contents } from '../formats/parse-snapshot.js';
import type { Keep } from '../formats/plan-record.js';
import type { Checkpoint, InputLog } from '../formats/recording.js';
import type { PlanSeeds, Shard } from '../formats/run-record.js';
import type { Catalogue, MenuResult } from '../game/catalogue.js';
import type { MotionSettings } from '../game/config.js';
import type { Game, Options } from '../game/contract.js';
import type { Limits } from '../game/limits.js';
import type { Outline } from '../game/outline.js';
import type { Request, RequestContext, Resolved } from '../game/request.js';
import type { Finding } from '../motion/finding.js';
import type { Scan, ScanSettings } from '../motion/scan.js';
import type { CheckpointReport } from '../play/checkpoints.js';
import type { Sketch } from '../play/detect.js';
import type { ReplayEnd } from '../play/divergence.js';
import type { Place } from '../play/faults.js';
import type { Exam, ExamNotes } from '../runtimes/node/doctor/exam.js';
import type { Json } from '../state/json.js';
import type { FrameChunk } from './viewer/frame-cache.js';
import type { Overview, Parted, Reel, ReelRequest, ViewRequest } from './viewer/protocol.js';

export const ANSWER_FD = 4;
/** Both ways. Its closing tells the supervisor that the parent is gone. */
export const SUPERVISOR_FD = 5;

export interface GameInfo {
  name: string;
  ticksPerSecond: number | null;
  /** False if it promises to need no fresh modules. */
  isolate: boolean;
  /** The keys of the contract that it sets. */
  hooks: (keyof Game)[];
}

export interface RunKey {
  id: string;
  seed: number;
}

/** How to play a batch of runs. */
export interface PlayRequest {
  scenario: string;
  options: Options;
  limits: Limits;
  planId: string | null;
  plan?: PlanSeeds;
  shard?: Shard;
  keep: Keep;
  /** False plays on the modules that earlier runs have used. Default: true. */
  isolate?: boolean;
  /** Send each line of the game's log as it is written. */
  fullLog?: boolean;
  /** Look for findings in every window. */
  scan?: ScanSettings;
  /** Send a hash of each run's inputs, and of its states at ticks 0, 1, 2, 4 and so on. */
  hashInputs?: boolean;
  /** Inputs to play in place of the bot's, and the hashes to expect on the way. */
  replay?: { log: InputLog; checkpoints: Checkpoint[] };
  until?: number;
  /** Put into the notes what it takes to hold the run's end against a record. */
  noteEnd?: boolean;
  /** Begin with `load` of this encoded state, in place of `create`. */
  from?: { tick: number; state: Json };
  /** Put the whole state at this tick into the notes. */
  captureAt?: number;
  /** Look at the agents at `tick`: where they stand, and how they have moved since `motionFrom`. */
  survey?: { settings: MotionSettings; tick: number; standing: boolean; motionFrom?: number };
  /** Sample the metrics only at the end. */
  skipMetrics?: boolean;
  exam?: Exam;
  /** Show the run to other processes. `pace` holds it to that many times real time. */
  live?: { pace?: number };
  /** Note the first tick at which the game has an outcome, which `until` plays past. */
  noteOutcome?: boolean;
  /** Send the tick now and then. */
  progress?: boolean;
  /** Send the state, what the game reported and the inputs at every tick. */
  trace?: boolean;
  debug?: { breakAt?: number };
  /** Announce every call and log line at once. Slow, but it places a death that leaves no word. */
  careful?: boolean;
}

export interface Calls {
  load(build: Build, configLimits: Partial<Limits>): GameInfo;
  describe(scenario: string | null, configLimits: Partial<Limits>): Catalogue;
  menu(name: string, request: Request): MenuResult;
  resolve(request: Request, context: RequestContext): Resolved;
  renew(scenario: string, options: Options): Options;
  /** Gives a file's JSON text to the game's hook. */
  readSnapshot(text: string): Contents;
  outline(stored: { scenario?: string; options?: Options }, configLimits: Partial<Limits>): Outline;
  /** Holds one run open, for the four calls below. */
  openReplay(spec: ViewRequest): null;
  /** A run that is too large for a tape gives none. */
  overview(taped: boolean): Overview & { tape?: FrameChunk[] };
  reel(request: ReelRequest): Reel;
  stateAt(tick: number): Json;
  /** Where the plays so far have left the recorded run, if they have. */
  parted(): Parted | null;
  play(spec: PlayRequest, runs: RunKey[]): null;
}

export interface Call {
  name: keyof Calls;
  args: unknown[];
}

/** What a worker knows of a run, beyond its record. */
export interface RunNotes {
  /** No other run had used the game's modules. */
  fresh: boolean;
  /** Runs that this process had played before. */
  earlierRuns: number;
  /** How many of the game's timers fired, if any did. */
  timersFired?: number;
  /** Files that the game looked for, which this worker has not named before. */
  lookups?: Lookups;
  /** Only a new process can give the next run fresh modules. */
  needsNewProcess?: boolean;
  /** The worker ends with this run. */
  fatal?: boolean;
  /** The whole log, which the parent gathers line by line. */
  log?: string;
  inputsHash?: string;
  outcomeTick?: number;
  /** It leaves the worker in the record. */
  scan?: Scan;
  checkpoints?: CheckpointReport;
  end?: ReplayEnd;
  /** The encoded state at `captureAt`, with the paths in `ignore`. */
  captured?: Json;
  survey?: SurveyNotes;
  exam?: ExamNotes;
}

export interface Sightings {
  findings: Finding[];
  /** Round the first. */
  sketch?: Sketch;
}

export interface SurveyNotes {
  /** Earlier than was asked, if a fault came first. */
  tick?: number;
  liveAgents?: number;
  standing?: Sightings;
  motion?: Sightings;
  /** How `agents` or `terrain` failed. */
  problem?: string;
}

export type Answer =
  | [kind: 'done', result: string]
  | [kind: 'error', failure: string]
  | [kind: 'run', notes: string, record: string, recording?: string]
  | [kind: 'state', tick: string, value: string, reported: string]
  | [kind: 'inputs', tick: string, value: string]
  | [kind: 'progress', tick: string]
  | [kind: 'live', beacon: string]
  | [kind: 'call', place: string]
  | [kind: 'log', line: string]
  | [kind: 'debugger', url: string];

/** How far a live run is. The supervisor knows only the seed and the tick. */
export type LiveUpdate = Pick<LiveRun, 'seed' | 'tick'> &
  Partial<Pick<LiveRun, 'state' | 'progress' | 'timeline' | 'milestones' | 'agents'>>;

/** To the supervisor, one to a line. */
export type Order = { stop: 'all' | number } | { agents: boolean };

/** With no `kind`, it is a bug of ours. */
export interface Failure {
  /** The worker ends with it, so every later call fails the same way. */
  last?: boolean;
  kind?: ErrorKind;
  message: string;
}

export type Emergency = 'hang' | 'memory' | 'stop';

/** The supervisor's last word, when the game's thread does not answer it. */
export interface Alarm extends Place {
  emergency: Emergency;
  seed: number;
}

export function describeEmergency(emergency: 'hang' | 'memory', limits: Partial<Limits>): string {
  return emergency === 'hang'
    ? `did not return within ${limits.hangTimeoutS} s (hangTimeoutS)`
    : `passed the memory limit of ${limits.memoryMb} MB (memoryMb)`;
}
