import type { TreeUsage } from '../process-tree.js';

/** More output than this between two looks is a flood, which Runback's reading holds up. */
const FLOOD_BYTES = 2 ** 15;
/** This share of the time that a flood takes to read counts, so that an endless one is a hang too. */
const FLOOD_SHARE = 0.25;
/** A longer gap between two looks is a suspended process or a sleeping machine. */
const MAX_GAP_MS = 250;

interface Look {
  usage: TreeUsage;
  /** The program has written this much in all. */
  bytes: number;
  /** Runback has stopped reading, so the program may be waiting for it. */
  isHeld: boolean;
  heard: number;
}

/** Counts a program's silence: the processor time that it uses, and the time that it waits for anything but a processor. */
export class Silence {
  countedMs = 0;
  private last = { atMs: performance.now(), ownMs: ownMs(), processorMs: 0, bytes: 0, heard: -1 };

  add({ usage: { processorMs, isBusy }, bytes, isHeld, heard }: Look): void {
    const { last } = this;
    const now = { atMs: performance.now(), ownMs: ownMs(), processorMs, bytes, heard };
    this.last = now;
    if (heard !== last.heard) {
      this.countedMs = 0;
      return;
    }
    const elapsedMs = now.atMs - last.atMs;
    const isFlood = bytes - last.bytes > FLOOD_BYTES;
    const readingMs = isFlood ? (now.ownMs - last.ownMs) * FLOOD_SHARE : 0;
    const usedMs = Math.min(Math.max(processorMs - last.processorMs, readingMs), elapsedMs);
    this.countedMs += isBusy || isHeld || isFlood ? usedMs : Math.min(elapsedMs, MAX_GAP_MS);
  }
}

function ownMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}
