import { readdirSync, readFileSync } from 'node:fs';

function statusOf(pid) {
  try {
    const text = readFileSync(`/proc/${pid}/status`, 'utf8');
    const field = (name) => Number(text.match(new RegExp(`^${name}:\\s*(\\d+)`, 'm'))?.[1] ?? 0);
    return [{ pid: Number(pid), parent: field('PPid'), peakKb: field('VmHWM') }];
  } catch {
    // It ended after the listing.
    return [];
  }
}

/** The peak resident MB of each process that `work` starts, at any depth, summed. Linux only. */
export async function peakMemory(work, pollMs = 20) {
  const peaks = new Map();
  const timer = setInterval(() => {
    const all = readdirSync('/proc').filter(Number).flatMap(statusOf);
    for (const { pid, parent, peakKb } of all) {
      const isOurs = parent === process.pid || peaks.has(parent);
      if (isOurs && peakKb > 0) peaks.set(pid, peakKb);
    }
  }, pollMs);
  await work().finally(() => clearInterval(timer));
  return [...peaks.values()].reduce((sum, kb) => sum + kb, 0) / 1024;
}
