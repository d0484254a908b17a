// How often a play can afford to stop and look.
import type { Result } from './trial-runner.js';

export interface Pace {
  /** What one play may take. */
  longestPlayMs: number;
  /** What a plain play of this seed took. */
  playMs: number;
  /** What one tick, one hash, one call of each observer and one load take. */
  tickMs: number;
  hashMs: number;
  observeMs: number;
  loadMs: number;
  observeEvery: number;
}

/** However quick the play, looking may take this long. */
const FREE_MS = 20;

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0;
}

/** The gap between looks that cost `eachMs`. It shares no factor with the periods that games favour. */
export function stride(ticks: number, eachMs: number, allowedMs: number): number {
  let gap = Math.max(1, Math.ceil((ticks * eachMs) / allowedMs));
  while (gap % 2 === 0 || gap % 3 === 0 || gap % 5 === 0) gap++;
  return gap;
}

export function setPace(plain: Result, inspected: Result, longestPlayMs: number, heavy: boolean) {
  const { ticks, durationMs: playMs } = plain.record;
  const costs = inspected.inspection?.costs ?? [];
  const hashMs = median(costs.map((cost) => cost.hash));
  const allowedMs = Math.max(playMs / 2, heavy ? longestPlayMs / 3 : FREE_MS);
  const observeMs = median(costs.map((cost) => cost.observe));
  const observeEvery = stride(ticks, observeMs, allowedMs);
  const tickMs = Math.max(playMs - plain.setupMs, 0.01) / Math.max(1, ticks);
  const pace: Pace = { longestPlayMs, playMs, tickMs, hashMs, observeMs, loadMs: 0, observeEvery };
  return { pace, hashEvery: stride(ticks, hashMs, allowedMs) };
}
