// Whether two plays part, and at which tick and field.

import { sameFault } from '../../play/faults.js';
import { loggedInputs } from '../../play/input-source.js';
import { comparable } from '../../play/reported.js';
import { type Difference, diff } from '../../state/diff.js';
import { hash } from '../../state/hash.js';
import { type Lab, type Result, type Trial, wasStopped } from './trial-runner.js';

/** They agree at `from` - 1, as far as is known, and not at `to`. */
export type Span = [from: number, to: number];

export interface Place {
  tick: number;
  /** False where it is only known that they differ by `tick`. */
  exact: boolean;
  /** `expected` is the first play's value. None where only their endings differ. */
  differences: Difference[];
  /** The states agree, and the paths lie in the status, events or metrics. */
  reported?: true;
}

/** Nothing if they agree in all that both noted: their states, and what they reported. */
export function partingSpan(a: Result, b: Result): Span | undefined {
  const [shorter, longer] = a.record.ticks <= b.record.ticks ? [a, b] : [b, a];
  const lastTick = shorter.record.ticks;
  const reportAlike = compareReports(a, b);
  let from = 0;
  for (const [key, value] of Object.entries(a.hashes)) {
    const tick = Number(key);
    if (b.hashes[tick] === undefined) continue;
    if (b.hashes[tick] !== value || !reportAlike(tick)) return [from, tick];
    from = tick + 1;
  }
  return endAlike(shorter, longer) && reportAlike(lastTick)
    ? undefined
    : [Math.min(from, lastTick), lastTick];
}

function endAlike(shorter: Result, longer: Result): boolean {
  const { ticks, stateHash, fault } = shorter.record;
  if (ticks === longer.record.ticks) {
    return (
      stateHash === longer.record.stateHash &&
      shorter.lastMetrics === longer.lastMetrics &&
      sameFault(fault, longer.record.fault)
    );
  }
  // A play that the doctor stopped early says nothing of the ticks after it.
  if (!wasStopped(shorter)) return false;
  const expected = longer.hashes[ticks];
  return ticks in shorter.hashes || expected === undefined || expected === stateHash;
}

/** A loaded play lacks the reports before its load, so each is compared from their first common tick. */
function compareReports(a: Result, b: Result): (tick: number) => boolean {
  const start = Number(Object.keys(a.reported).find((tick) => tick in b.reported));
  const bothSampled = a.sampledMetrics && b.sampledMetrics;
  const sums = ['status', 'events', ...(bothSampled ? (['metrics'] as const) : [])] as const;
  const gain = ({ reported }: Result, tick: number, sum: (typeof sums)[number]) =>
    ((reported[tick]?.[sum] ?? 0) - (start > 0 ? (reported[start]?.[sum] ?? 0) : 0)) >>> 0;
  return (tick) => {
    const [left, right] = [a.reported[tick], b.reported[tick]];
    if (!left || !right) return true;
    return left.now === right.now && sums.every((it) => gain(a, tick, it) === gain(b, tick, it));
  };
}

/** Past this many ticks, a span is halved before its states are kept. */
const MAX_KEPT_STATES = 64;

/** Plays both again, as far as where they parted. Nothing if they now agree. */
export async function locate(
  lab: Lab,
  a: Trial,
  b: Trial,
  parted: Span,
): Promise<Place | undefined> {
  const start = Math.max(a.from?.tick ?? 0, b.from?.tick ?? 0);
  const cut = (trial: Trial, stopAt: number, keepStates?: Span): Trial => ({
    ...trial,
    stopAt,
    keepStates,
  });
  let [from, to] = [Math.max(start, parted[0]), Math.max(start, parted[1])];
  // Where `save` is itself in doubt, it may be called only at the very end.
  const widest = a.hashEvery && b.hashEvery ? MAX_KEPT_STATES : 1;
  while (to - from >= widest) {
    const middle = Math.floor((from + to) / 2);
    if (partingSpan(...(await lab.playBoth(cut(a, middle), cut(b, middle))))) to = middle;
    else from = middle + 1;
  }
  const pair = await lab.playBoth(cut(a, to, [from, to]), cut(b, to, [from, to]));
  const span = partingSpan(...pair);
  // Only a game that is left to chance parts earlier this time.
  if (span && span[1] < from && span[1] >= start) return locate(lab, a, b, span);
  const inState = firstInStates(pair, [from, to], start);
  const inInputs = a.log || b.log ? undefined : firstInInputs(pair, inState?.tick ?? to);
  return inInputs ?? inState;
}

function firstInStates(
  [a, b]: [Result, Result],
  [from, to]: Span,
  start: number,
): Place | undefined {
  for (let tick = from; tick <= to; tick++) {
    const [left, right] = [a.states[tick], b.states[tick]];
    if (left === undefined || right === undefined) continue;
    const { differences } = diff(left, right);
    if (differences.length > 0) return { tick, exact: true, differences };
    const [ours, theirs] = [a.reports[tick], b.reports[tick]];
    if (!ours || !theirs) continue;
    // A loaded play has not had the tick whose events these are.
    const events = tick === start ? ours.events : theirs.events;
    const inReports = diff(...comparable(ours, { ...theirs, events })).differences;
    if (inReports.length > 0) return { tick, exact: true, differences: inReports, reported: true };
  }
  return undefined;
}

function firstInInputs([a, b]: [Result, Result], before: number): Place | undefined {
  const [left, right] = [loggedInputs(a.log), loggedInputs(b.log)];
  for (let tick = 0; tick < before; tick++) {
    const [ours, theirs] = [{ inputs: left({ tick }) }, { inputs: right({ tick }) }];
    if (hash(ours) !== hash(theirs))
      return { tick, exact: true, differences: diff(ours, theirs).differences };
  }
  return undefined;
}
