// Whether a replay kept to what a run's record holds: its checkpoints, its last state, its fault,
// and what the game reported on the way.

import type { Outcome, Telemetry } from '../formats/run-record.js';
import { type Difference, diff } from '../state/diff.js';
import type { Json } from '../state/json.js';
import { sameFault } from './faults.js';
import type { Verification } from './observers/verify.js';
import type { ReportedLog } from './reported.js';
import { EVENTS_KEPT, TIMELINE_KEPT } from './telemetry.js';

export interface Replayed {
  outcome: Outcome;
  verify?: Verification;
  /** The metrics were not sampled on the way, so they are not compared. */
  skipMetrics?: boolean;
}

export interface Divergence {
  /** `reported`: the state's hashes agree, and the status, events or metrics do not. */
  kind: 'state' | 'reported';
  /** They differ at this tick or before it, and after `lastGoodTick`. */
  tick: number;
  lastGoodTick: number | null;
  exact: boolean;
  /** A record holds no field of a state, so only `reported` has any. */
  differences: Difference[];
  differenceCount?: number;
}

const OUTCOMES: Record<string, string> = { success: 'won', lost: 'lost', draw: 'draw' };

/** For a replay that was played as far as the run. */
export function findDivergence(recorded: Outcome, replayed: Replayed): Divergence | undefined {
  const { outcome, verify } = replayed;
  const isSame =
    sameHash(recorded.stateHash, outcome, verify) && sameFault(recorded.fault, outcome.fault);
  const lastTick = Math.min(outcome.ticks, recorded.ticks);
  return (
    inState(verify, isSame ? undefined : lastTick) ?? findReportedDivergence(recorded, replayed)
  );
}

/** A replay that has been played as far as `tick`. */
interface PartReplayed {
  tick: number;
  observed: Telemetry;
  verify?: Verification;
  /** It met a fault there, and the run went on. */
  endedEarly?: boolean;
}

export function findDivergenceSoFar(
  recorded: Telemetry | undefined,
  { tick, observed, verify, endedEarly }: PartReplayed,
): Divergence | undefined {
  // The middle of a long list is dropped as it grows, so only its head can be compared.
  const headOf = ({ events, timeline }: Telemetry) => ({
    events: events.slice(0, EVENTS_KEPT.head).filter((event) => event.tick < tick),
    timeline: timeline.slice(0, TIMELINE_KEPT.head).filter((change) => change.tick <= tick),
  });
  return (
    inState(verify, endedEarly ? tick : undefined) ??
    (recorded && inReported(headOf(recorded), headOf(observed), tick))
  );
}

/** A record with no hash has nothing to differ from. */
export function sameHash(
  recorded: string | null | undefined,
  { stateHash }: Outcome,
  verify: Verification | undefined,
): boolean {
  return !recorded || recorded === stateHash || recorded === verify?.end?.publicHash;
}

/** A run that was cut off inside a call, or took its process down, reported no certain amount. */
export function hasWholeReports({ stateHash, fault }: Outcome): boolean {
  if (fault?.hook === 'background') return false;
  return fault ? fault.kind === 'error' || fault.kind === 'invariant' : stateHash !== null;
}

export function findReportedDivergence(
  recorded: Outcome,
  { outcome, verify, skipMetrics }: Replayed,
): Divergence | undefined {
  const end = verify?.end;
  if (!hasWholeReports(recorded)) return undefined;
  const { verdict, reason, ticks, fault } = recorded;
  const said = OUTCOMES[verdict];
  const listsOf = ({ events, timeline, pauses, milestones, dropped, metrics }: Telemetry) => ({
    ...{ events, timeline, pauses, milestones, dropped },
    ...(!skipMetrics && { metrics }),
  });
  // A fault takes the place of the outcome in a record.
  const status = (given: ReportedLog['outcome']) => !fault && end && { status: given ?? null };
  const inLists = inReported(
    { ...status(said ? { tick: ticks, outcome: said, reason } : undefined), ...listsOf(recorded) },
    { ...status(end?.outcome), ...listsOf(outcome) },
    ticks,
  );
  if (inLists || !recorded.reportedHashes) return inLists;
  const hashesOf = ({ reportedHashes }: Telemetry) => ({
    reportedHashes: { ...reportedHashes, ...(skipMetrics && { metrics: 0 }) },
  });
  return inReported(hashesOf(recorded), hashesOf(outcome), ticks);
}

/** `endTick` is set where the two ended differently. */
function inState(verify: Verification | undefined, endTick?: number) {
  const { failedTick = null, lastGoodTick = null } = verify ?? {};
  const tick = failedTick ?? endTick;
  if (tick === undefined) return undefined;
  const exact = tick === (lastGoodTick ?? -1) + 1;
  return { kind: 'state', tick, exact, lastGoodTick, differences: [] } satisfies Divergence;
}

type Lists = Partial<Pick<Telemetry, 'events' | 'timeline' | 'pauses' | 'milestones'>> &
  Record<string, unknown>;

function inReported(expected: Lists, actual: Lists, lastTick: number): Divergence | undefined {
  const { differences, count } = diff(expected as Json, actual as Json);
  if (count === 0) return undefined;
  const ticks = differences.flatMap(({ path }) => {
    const [, list, index] = /^(events|timeline)\.(\d+)/.exec(path) ?? [];
    const entries = [expected, actual].flatMap(
      (side) => side[list as 'events']?.[Number(index)] ?? [],
    );
    // An event bears the tick that its call began at.
    return entries.map(({ tick }) => tick + Number(list === 'events'));
  });
  const tick = Math.min(lastTick, ...ticks);
  return {
    kind: 'reported',
    tick,
    exact: tick === 0,
    lastGoodTick: null,
    differences,
    differenceCount: count,
  };
}
