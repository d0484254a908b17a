import type { VirtualGlobals } from '../../../play/time/virtual-globals.js';
import type { Frames } from './frames.js';
import type { PageLoop } from './page-loop.js';

/** What the page and all its frames share in one run. */
export interface PageContext {
  globals: VirtualGlobals;
  loop: PageLoop;
  frames: Frames;
  /** Calls this after so much game time, and gives the timer's id. */
  after(delayMs: number, callback: () => void): number;
  /** Notes an attempt to reach the network that the driver does not see as a request. */
  noteBlocked(url: string): void;
  /** An element's file did not load. */
  noteFailed(element: Element, url: string): void;
  /** The page tried to leave, which ends the run for this reason. */
  leave(reason: string): void;
}
