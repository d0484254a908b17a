// What a worker needs of a runtime, once the adapter has said what the game is.
import type { Build } from '../formats/build.js';
import type { Setup } from '../game/contract.js';
import type { Limits } from '../game/limits.js';
import type { FaultSource, GameInfo, GameSession } from '../play/session.js';
import type { Lookups } from './node/game-files.js';
import type { LogEntry } from './remote/protocol.js';

/** What a worker gives a runtime whose game runs in another process. */
export interface RuntimeHost {
  scratch: string;
  /** These are the user's, from before the adapter got folders of its own. */
  machine: { env: Record<string, string | undefined>; home: string };
  limits: Pick<Limits, 'hangTimeoutS' | 'memoryMb'>;
  log(entry: LogEntry): void;
}

export interface Runtime extends FaultSource {
  readonly build: Build;
  readonly info: GameInfo;
  /** The next session gets code that no run has touched, with no call of `refresh`. */
  readonly fresh: boolean;
  /** How many of the game's timers have fired in the latest session, where that bears on `load`. */
  readonly timersFired: number;
  /** Starts what sessions need and words do not. Its error is the command's, and no run's fault. */
  start?(): Promise<void>;
  /** Starts in a window that a person can watch. Call it in place of `start`. */
  startInWindow?(): Promise<void>;
  /** Tests the client that the game links, on this setup. */
  conform?(setup: Setup): ClientCheck[];
  refresh(): Promise<void>;
  /** Readies used code for another run, for a game that needs no fresh modules. */
  reuse(): void;
  openSession(): GameSession;
  /** Lets what the last session left under way come to its end. */
  settle(): Promise<void>;
  dropTimers(): void;
  /** Gives what the worker reports beside the record of the run that has just ended. */
  takeNotes(): RuntimeNotes;
}

export interface ClientCheck {
  check: string;
  status: 'passed' | 'failed' | 'skipped';
  /** This says what is wrong, or why the check could not be made. */
  message?: string;
}

export interface RuntimeNotes {
  /** Only a new process can give the next run fresh modules. */
  needsNewProcess?: boolean;
  /** Files that the game looked for, which this worker has not named before. */
  lookups?: Lookups;
}
