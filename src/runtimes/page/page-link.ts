// What the worker, the driver's thread and the code inside a page say to each other.

import type { Build } from '../../formats/build.js';
import type { Limits } from '../../game/limits.js';
import type { Lookups } from '../node/game-files.js';
import type { Answer, OpenOrder, Order } from '../remote/protocol.js';

/** The global through which the driver calls into a page, and the function by which the page answers. */
export const PAGE_GLOBAL = '__runback';
export const SEND_BINDING = '__runbackSend';

/** Chromium's files lie in this folder of the worker's scratch folder. */
export const CHROMIUM_FOLDER = 'chromium';

export interface PageStart {
  /** Each load of the page has its own number, since the last may still be talking. */
  load: number;
  open: OpenOrder;
  /** Pictures are right from this tick on. 0 draws everything, and null nothing that is visible. */
  drawFrom: number | null;
}

export type PageMessage = { load: number } & (
  | { answer: Answer }
  /** The game's calls go on returning. */
  | { beat: true }
  | { blocked: string }
  | { realTime: RealTimeCall }
  /** The game has read pixels that were not drawn. */
  | { needsDrawing: true }
);

/** The game used a feature that keeps time of its own. */
export interface RealTimeCall {
  feature: string;
  stack: string;
}

export interface DriverSettings {
  build: Build;
  chromium: string;
  /** Chromium keeps its profile in this folder, which ends with the worker. */
  folder: string;
  viewport: { width: number; height: number };
  headed?: boolean;
}

export type DriverRequest = { id: number } & (
  | { launch: true }
  | { picture: true }
  | { order: Order; limits: Pick<Limits, 'hangTimeoutS' | 'memoryMb'>; drawFrom: number | null }
  /** The run was stopped, and its page may be stuck. */
  | { discard: true }
);

export interface DriverReply {
  id: number;
  answer?: Answer;
  jpeg?: string;
  /** The driver itself has failed. */
  failure?: string;
  /** These lists are of the whole run so far. */
  blocked?: string[];
  failedScripts?: string[];
  /** These two have what is new since the last reply. */
  realTime?: RealTimeCall[];
  lookups?: Lookups;
}
