// A replay is checked against its record's checkpoints, last state, fault and reports.
import type { Fault, Outcome, Telemetry } from '../formats/run-record.js';
import { type Difference, diff } from '../state/diff.js';
import type { Json } from '../state/json.js';
import { sameFault } from './faults.js';
import type { Verification } from './observers/verify.js';
import type { ReportedLog } from './reported-hashes.js';
import { EVENTS_KEPT, TIMELINE_KEPT } from './telemetry.js';

/** A divergence is the first place at which two plays are known to differ. */
export interface Divergence {
  /**
   * `reported` means the status, events or metrics. `ending` means that only one play stopped or
   * faulted here.
   */
  kind: 'state' | 'reported' | 'inputs' | 'ending';
  tick: number;
  /** Unless it is exact, the plays differ after `lastGoodTick`, and at `tick` or before. */
  exact: boolean;
  lastGoodTick?: number | null;
  /** These are the first of `differenceCount`. A hash that differs names no field. */
  differences: Difference[];
  differenceCount?: number;
  onlyNewFields?: boolean;
}

interface Replayed {
  outcome: Outcome;
  verify?: Verification;
  /** The metrics were not sampled on the way, so they are not compared. */
  skipMetrics?: boolean;
}

const OUTCOMES: Record<string, string> = { success: 'won', lost: 'lost', draw: 'draw' };

/** Checks a replay that is over. A snapshot file has no `run`. */
export function findDivergence(
  { lastTick = Infinity, fault, run }: { lastTick?: number; fault?: Fault; run?: Outcome },
  replayed: Replayed,
): Divergence | undefined {
  const { outcome, verify } = replayed;
  const sameHash =
    !run?.stateHash || [outcome.stateHash, verify?.end?.publicHash].includes(run.stateHash);
  const isSame = sameHash && sameFault(fault, outcome.fault);
  const endTick = isSame ? undefined : Math.min(outcome.ticks, lastTick);
  return inState(verify, endTick) ?? (run && inWholeReports(run, replayed));
}

/** Checks a replay that has come as far as `tick`. It ended early if it met a fault of its own. */
export function findDivergenceSoFar(
  run: Outcome | undefined,
  replayed: { tick: number; observed: Telemetry; verify?: Verification; endedEarly?: boolean },
): Divergence | undefined {
  const { tick, observed, verify, endedEarly } = replayed;
  // The middle of a long list is dropped as it grows, so only its head can be compared.
  const headOf = ({ events, timeline }: Telemetry) => ({
    events: events.slice(0, EVENTS_KEPT.head).filter((event) => event.tick < tick),
    timeline: timeline.slice(0, TIMELINE_KEPT.head).filter((change) => change.tick <= tick),
  });
  return (
    inState(verify, endedEarly ? tick : undefined) ??
    (run && hasWholeReports(run) ? inReported(headOf(run), headOf(observed), tick) : undefined)
  );
}

/** Places a divergence between two checkpoints. */
export function between(lastGoodTick: number | null, tick: number) {
  return { tick, exact: tick === (lastGoodTick ?? -1) + 1, lastGoodTick };
}

/** A run that was cut off inside a call, or took its process down, may have lost reports. */
export function hasWholeReports({
  stateHash,
  fault,
  oneWay,
}: Outcome & { oneWay?: boolean }): boolean {
  if (oneWay && fault?.kind === 'exit') return stateHash !== null;
  if (fault?.hook === 'background') return false;
  return fault ? fault.kind === 'error' || fault.kind === 'invariant' : stateHash !== null;
}

/** Says whether two plays of a one-way program gave the same values in every report. Other games' plays do. */
export function gaveAlike({ reportedHashes: a }: Outcome, { reportedHashes: b }: Outcome): boolean {
  return a?.save === b?.save && a?.agents === b?.agents && a?.everyMetric === b?.everyMetric;
}

function inWholeReports(
  recorded: Outcome,
  { outcome, verify, skipMetrics }: Replayed,
): Divergence | undefined {
  const end = verify?.end;
  if (!hasWholeReports(recorded)) return undefined;
  const { verdict, reason, ticks, fault } = recorded;
  const said = recorded.lasted ? undefined : OUTCOMES[verdict];
  const listsOf = ({ events, timeline, pauses, milestones, dropped, metrics }: Telemetry) => ({
    ...{ events, timeline, pauses, milestones, dropped },
    ...(!skipMetrics && { metrics }),
  });
  // A fault takes the place of the outcome in a record.
  const status = (given: ReportedLog['outcome']) => !fault && end && { status: given ?? null };
  const inLists = inReported(
    { ...status(said ? { tick: ticks, outcome: said, reason } : undefined), ...listsOf(recorded) },
    {
      ...status(end?.outcome),
      ...listsOf({ ...outcome, metrics: metricsAsStored(outcome, recorded) }),
    },
    ticks,
  );
  if (inLists || !recorded.reportedHashes) return inLists;
  const hashesOf = ({ reportedHashes }: Telemetry) => ({
    reportedHashes: { ...reportedHashes, ...(skipMetrics && { metrics: 0 }) },
  });
  return inReported(hashesOf(recorded), hashesOf(outcome), ticks);
}

/** A record of schema 1 has the last finite sample of a metric that ended as NaN, which a replay does not keep. */
function metricsAsStored({ metrics }: Outcome, recorded: Outcome): Outcome['metrics'] {
  if (recorded.reportedHashes) return metrics;
  return Object.fromEntries(
    Object.entries(metrics).map(([name, { endedAs, ...series }]) => [
      name,
      endedAs ? { ...series, last: recorded.metrics[name]?.last ?? null } : series,
    ]),
  );
}

/** `endTick` is set if the two plays ended differently. */
function inState(verify: Verification | undefined, endTick?: number): Divergence | undefined {
  const tick = verify?.failedTick ?? endTick;
  if (tick === undefined) return undefined;
  return { kind: 'state', ...between(verify?.lastGoodTick ?? null, tick), differences: [] };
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
    // An event has the tick at which its call began.
    return entries.map(({ tick }) => tick + Number(list === 'events'));
  });
  const place = between(null, Math.min(lastTick, ...ticks));
  return { kind: 'reported', ...place, differences, differenceCount: count };
}
