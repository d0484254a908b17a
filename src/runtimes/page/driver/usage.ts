// What the page's processes use.
import { readFileSync } from 'node:fs';
import type { Cdp } from './cdp.js';
import type { Tab } from './tab.js';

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
    (await tab.heapBytes()) ?? Math.max(0, ...renderers.map(({ id }) => privateBytes(id)));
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
