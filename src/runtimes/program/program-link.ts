// What a worker and its driver thread say to each other about a program's process.
import type { MessagePort } from 'node:worker_threads';
import type { Build } from '../../formats/build.js';
import type { Limits } from '../../game/limits.js';

/** This folder of a worker's scratch holds all that belongs to its program. */
export const PROGRAM_FOLDER = 'program';
/** Every copy of a build's file has this time, so that a write shows however soon it comes. */
export const COPY_TIME = new Date('2025-01-01T00:00:00Z');
export const MAX_LINE_MB = 8;
/** This stands for the run's copy of the project's folder, which only the driver knows. */
export const RUN_ROOT = '\u{f0000}';

/** These index the counters that both threads share. */
export const CELL = {
  /** The driver has posted this many events. */
  posted: 0,
  /** The worker has taken this many. */
  taken: 1,
  /** The worker adds one whenever the program's silence ends. */
  heard: 2,
} as const;

export interface DriverData {
  build: Build;
  scratch: string;
  port: MessagePort;
  cells: Int32Array;
}

export interface Launch {
  command: string[];
  env: Record<string, string>;
  files: Record<string, string>;
  logFile?: string;
  dropRoot?: boolean;
  limits: Pick<Limits, 'hangTimeoutS' | 'memoryMb'>;
}

export type DriverRequest = { start: Launch } | { write: string } | { quit: true } | { end: true };

export type Source = 'stdout' | 'stderr' | 'logFile';

/** After one of these, a program has no more to say. */
export type ProgramEnd =
  | { end: 'exit'; code: number | null; signal: string | null; seemsBuffered: boolean }
  | { end: 'hang'; heard: number; seemsBuffered: boolean }
  | { end: 'memory' }
  | { end: 'long_line'; start: string };

export type DriverEvent =
  /** The text is whole lines, unless the program ended in the middle of its last. */
  | { source: Source; text: string; unfinished?: boolean }
  | ProgramEnd
  | { started: true; folder: string }
  | { failed: string; code?: string; exists?: boolean }
  | { ended: true };
