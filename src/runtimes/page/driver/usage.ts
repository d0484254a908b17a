// What the page's processes use. Time in which they waited for a busy machine is not the game's.
import { readFileSync } from 'node:fs';
import type { Cdp } from './cdp.js';
import type { Tab } from './tab.js';

/** A page that uses less of a processor than this, for this long, is waiting and not computing. */
const BLOCKED_SHARE = 0.02;
const SHARE_WINDOW_MS = 1000;

export interface Usage {
  processorMs: number;
  memoryMb: number;
}

export async function usageOf(cdp: Cdp, tab: Tab): Promise<Usage> {
  const { processInfo } = await cdp.send('SystemInfo.getProcessInfo');
  const all: { type: string; id: number; cpuTime: number }[] = processInfo;
  const renderers = all.filter(({ type }) => type === 'renderer');
  const working = [...renderers, ...all.filter(({ type }) => type === 'GPU')];
  const bytes =
    process.platform === 'linux'
      ? Math.max(0, ...renderers.map(({ id }) => privateBytes(id)))
      : await tab.heapBytes();
  return {
    processorMs: working.reduce((sum, { cpuTime }) => sum + cpuTime * 1000, 0),
    memoryMb: bytes / 2 ** 20,
  };
}

function privateBytes(pid: number): number {
  try {
    return (
      Number(/RssAnon:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'latin1'))?.[1] ?? 0) *
      1024
    );
  } catch {
    // The process has ended since it was listed.
    return 0;
  }
}

/** Counts how long a page has been silent: the processor time that it used, and the time that it waited. */
export class Silence {
  countedMs = 0;
  private uncountedMs = 0;
  private processorMs: number | undefined;

  add(elapsedMs: number, processorMs: number): void {
    this.processorMs ??= processorMs;
    this.uncountedMs += elapsedMs;
    const usedMs = Math.max(0, Math.min(processorMs - this.processorMs, this.uncountedMs));
    const isBlocked = usedMs < BLOCKED_SHARE * this.uncountedMs;
    if (isBlocked && this.uncountedMs < SHARE_WINDOW_MS) return;
    this.countedMs += isBlocked ? this.uncountedMs : usedMs;
    [this.uncountedMs, this.processorMs] = [0, processorMs];
  }
}
