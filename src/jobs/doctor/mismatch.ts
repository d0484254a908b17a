// Says whether two trials diverge, going by the hashes of their states and of what they reported.
import { gaveAlike } from '../../play/divergence.js';
import { sameFault } from '../../play/faults.js';
import { type Trial, type TrialResult, wasStopped } from './trial-runner.js';

/** Two trials agree at `from` - 1, as far as is known, and differ at `to`. */
export type DivergenceRange = [from: number, to: number];

/** These two trials should agree, and do not. The first is the one to expect. */
export interface Mismatch {
  kind: string;
  hook?: string;
  trials: [Trial, Trial];
  results: [TrialResult, TrialResult];
  range: DivergenceRange;
}

export function findMismatch(
  kind: string,
  trials: Mismatch['trials'],
  results: Mismatch['results'],
): Mismatch | undefined {
  const range = diverge(...results);
  return range && { kind, trials, results, range };
}

export function diverge(a: TrialResult, b: TrialResult): DivergenceRange | undefined {
  const [shorter, longer] = a.record.ticks <= b.record.ticks ? [a, b] : [b, a];
  const lastTick = shorter.record.ticks;
  const reportAlike = compareReports(a, b);
  let from = 0;
  for (const [key, hash] of Object.entries(a.stateHashes ?? {})) {
    const tick = Number(key);
    if (b.stateHashes?.[tick] === undefined) continue;
    if (b.stateHashes[tick] !== hash || !reportAlike(tick)) return [from, tick];
    from = tick + 1;
  }
  if (endAlike(shorter, longer) && reportAlike(lastTick)) return undefined;
  return [Math.min(from, lastTick), lastTick];
}

function endAlike(shorter: TrialResult, longer: TrialResult): boolean {
  const { ticks, stateHash, fault } = shorter.record;
  if (ticks === longer.record.ticks) {
    return (
      stateHash === longer.record.stateHash &&
      gaveAlike(shorter.record, longer.record) &&
      (shorter.reportHashes?.lastMetrics ?? 0) === (longer.reportHashes?.lastMetrics ?? 0) &&
      sameFault(fault, longer.record.fault)
    );
  }
  // A trial that the doctor stopped early says nothing of the ticks after it.
  if (!wasStopped(shorter)) return false;
  const expected = longer.stateHashes?.[ticks];
  return Boolean(shorter.stateHashes?.[ticks]) || expected === undefined || expected === stateHash;
}

/** A loaded trial lacks the reports before its load, so the sums count from the first common tick. */
function compareReports(a: TrialResult, b: TrialResult): (tick: number) => boolean {
  const [ours, theirs] = [a.reportHashes?.byTick ?? {}, b.reportHashes?.byTick ?? {}];
  const start = Number(Object.keys(ours).find((tick) => tick in theirs));
  const bothSampled = a.sampleMetrics && b.sampleMetrics;
  const sums = ['status', 'events', ...(bothSampled ? (['metrics'] as const) : [])] as const;
  const gain = (byTick: typeof ours, tick: number, sum: (typeof sums)[number]) =>
    ((byTick[tick]?.[sum] ?? 0) - (start > 0 ? (byTick[start]?.[sum] ?? 0) : 0)) >>> 0;
  return (tick) =>
    !ours[tick] ||
    !theirs[tick] ||
    (ours[tick].statusNow === theirs[tick].statusNow &&
      sums.every((sum) => gain(ours, tick, sum) === gain(theirs, tick, sum)));
}
