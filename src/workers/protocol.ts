// What a parent and its workers say to each other. Calls go down over Node's IPC channel. Answers
// come up as lines of tab-separated JSON, written synchronously, so that a dying worker is heard.

import type { ErrorKind, FormRefusal } from '../errors.js';
import type { Build } from '../formats/build.js';
import type { Origin } from '../formats/origin.js';
import type { Keep } from '../formats/plan-record.js';
import type { PlanSeeds, Shard } from '../formats/run-record.js';
import type { SnapshotContents } from '../formats/snapshot.js';
import type { Catalogue, MenuResult } from '../game/catalogue.js';
import type { Options, Setup } from '../game/contract.js';
import type { Limits } from '../game/limits.js';
import type { SetupOutline } from '../game/outline.js';
import type { Request, RequestContext, Resolved } from '../game/request.js';
import type { RunRequest } from '../play/run.js';
import type { SearchRound } from '../play/search/protocol.js';
import type { GameInfo } from '../play/session.js';
import type { ClientCheck, RuntimeNotes } from '../runtimes/runtime.js';
import type { Json } from '../state/json.js';
import type { ObserverSettings } from './observers.js';
import type {
  FrameChunk,
  FrameRequest,
  Overview,
  ReplayedFrames,
  ViewerDivergence,
  ViewRequest,
} from './viewer/protocol.js';

/** Two runs may have one seed, so only the id tells them apart. */
export interface RunKey {
  id: string;
  seed: number;
}

/** How to play a batch of runs. A feature that needs to see more of a run adds an observer. */
export interface PlayRequest extends RunRequest {
  readonly observers?: ObserverSettings;
  /** Which of the bot's runs get a recording. Default: none. */
  readonly keep?: Keep;
  /** False plays on the modules that earlier runs have used. Default: true. */
  readonly isolate?: boolean;
  /** What each record says of the plan or comparison that it belongs to. */
  readonly plan?: { id: string; seeds?: PlanSeeds; shard?: Shard };
  /** Live runs show this. Only a run with no `plan` stores it. */
  readonly origin?: Origin;
}

export interface Batch {
  request: PlayRequest;
  keys: RunKey[];
  /** A client numbers its runs from 1, since a number fits in the memory that the supervisor reads. */
  firstRunNumber: number;
  /** Every call into the game is announced. It is slow, but places a death that leaves no word. */
  announceCalls: boolean;
}

export interface WorkerMethods {
  load(build: Build, configLimits: Partial<Limits>): GameInfo;
  describe(scenario: string | null, configLimits: Partial<Limits>): Catalogue;
  menu(name: string, request: Request): MenuResult;
  resolve(request: Request, context: RequestContext): Resolved;
  renew(scenario: string, options: Options): Options;
  changed(setup: PlayRequest['setup'], configLimits: Partial<Limits>): Options;
  /** Gives a file's JSON text to the game's hook. */
  readSnapshot(text: string): SnapshotContents;
  outline(
    stored: { scenario?: string; options?: Options },
    configLimits: Partial<Limits>,
  ): SetupOutline;
  /** Holds one run open, for the five calls below. */
  openReplay(request: ViewRequest): null;
  /** It reports as it plays, and gives the rest of the frame cache. A large run's cache stops short. */
  overview(cacheFrames: boolean): Overview & { frameCache: FrameChunk[] };
  frames(request: FrameRequest): ReplayedFrames;
  stateAt(tick: number): Json;
  /** Gives a page's JPEG, in base64. A worker that draws is asked for nothing else. */
  pictureAt(tick: number): string;
  /** Says where the plays so far diverged from the recorded run, if they did. */
  divergence(): ViewerDivergence | null;
  /** Later plays of a page are in a window. */
  openWindow(): null;
  /** Tests a linked program's client on this setup. */
  conform(setup: Setup & { limits: Limits }): ClientCheck[];
  play(batch: Batch): null;
  /** Its reports come as messages. A worker that searches is asked for nothing else. */
  search(round: SearchRound): null;
}

export interface MethodCall {
  name: keyof WorkerMethods;
  args: unknown[];
}

/** What a worker says of the process in which it played a run. */
export interface WorkerNotes extends RuntimeNotes {
  /** No other run had used the game's modules. */
  fresh: boolean;
  /** How many runs this process had played before. */
  earlierRuns: number;
  /** The process ends with this run. */
  fatal?: boolean;
  /** How many of the game's timers fired, if any did. */
  timersFired?: number;
}

export type Answer =
  | [kind: 'done', result: string]
  | [kind: 'error', failure: string]
  | [kind: 'run', notes: string, observed: string, record: string, recording: string]
  | [kind: 'message', observer: string, message: string, json: string]
  | [kind: 'call', call: string];

/** A failure with no `kind` is a bug of ours. */
export interface CallFailure {
  /** The worker ends with it, so every later call fails the same way. */
  last?: boolean;
  kind?: ErrorKind;
  form?: FormRefusal;
  permanent?: boolean;
  message: string;
}
