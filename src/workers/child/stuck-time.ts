// How long a call has been stuck: the processor time that it has used, and the time that it was
// blocked. Time in which it waited for a busy machine's processors is not the game's.
import { readdirSync, readFileSync } from 'node:fs';

const THREADS_DIR = '/proc/self/task';
/** A process that uses less of a processor than this is only running its supervisor. */
const BLOCKED_SHARE = 0.015;
/** Where threads cannot be listed, a share is judged over this long. */
const SHARE_WINDOW_MS = 1000;

function processorMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** Whether a thread besides this one is running, or waiting for a processor. */
function isAnotherThreadRunnable(): boolean {
  const runnable = readdirSync(THREADS_DIR).filter((thread) => {
    try {
      return /\) R [^)]*$/.test(readFileSync(`${THREADS_DIR}/${thread}/stat`, 'latin1'));
    } catch {
      // The thread has ended since it was listed.
      return false;
    }
  });
  return runnable.length > 1;
}

export class StuckTime {
  /** All the real time since the call was first seen. */
  wallMs = 0;
  /** The part of it that counts against the call. */
  countedMs = 0;
  private uncountedMs = 0;
  private processorMs = processorMs();

  add(elapsedMs: number): void {
    this.wallMs += elapsedMs;
    this.uncountedMs += elapsedMs;
    const listsThreads = process.platform === 'linux';
    const now = processorMs();
    const usedMs = Math.min(now - this.processorMs, this.uncountedMs);
    const isLow = usedMs < BLOCKED_SHARE * this.uncountedMs;
    if (!listsThreads && isLow && this.uncountedMs < SHARE_WINDOW_MS) return;
    const blocked = listsThreads ? !isAnotherThreadRunnable() : isLow;
    this.countedMs += blocked ? this.uncountedMs : usedMs;
    [this.uncountedMs, this.processorMs] = [0, now];
  }
}
