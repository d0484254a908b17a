// A play of a replay is verified against what was recorded, and a failure is given a cause.
import type { Fault } from '../formats/run-record.js';
import {
  between,
  type Divergence,
  findDivergence,
  findDivergenceSoFar,
} from '../play/divergence.js';
import { sameFault } from '../play/faults.js';
import type { Difference } from '../state/diff.js';
import type { PlayedRun } from '../workers/batch-progress.js';
import { compareStates, type IgnoredPath, type StateComparison } from './compare-states.js';
import type { ReplayOrigin, ReplaySource } from './source.js';

export interface ReplayCheck extends Partial<Divergence> {
  result: 'pass' | 'fail' | 'skipped';
  differences: Difference[];
  ignored?: IgnoredPath[];
  /** Keys that only today's state has were looked past. */
  passedNewFields?: boolean;
  /** Only one side's state has `#private` fields, so they were not compared. */
  withoutPrivate?: boolean;
  cause?: 'code_changed' | 'nondeterministic' | 'node_changed' | 'timers_fired';
  /** A failure has this note, whatever its cause, if it was recorded on another Node version. */
  nodeNote?: string;
  /** A failure has this note if timers fired, and it was recorded before they ran on game time. */
  timersNote?: string;
}

export function verifyPlay(
  source: ReplaySource,
  played: PlayedRun,
  ignore: string[],
  allowNewFields?: boolean,
): ReplayCheck {
  const { snapshot, origin } = source;
  const { record, observed, notes } = played;
  const check =
    snapshot && observed.capture !== undefined
      ? checkState(
          source,
          played,
          compareStates(snapshot, observed.capture, ignore, allowNewFields),
        )
      : checkHashes(source, played);
  if (check.result === 'pass') return check;
  return { ...check, ...explainFailure(origin, record.build, notes.timersFired) };
}

function checkHashes(
  source: ReplaySource,
  { record, observed: { verify } }: PlayedRun,
): ReplayCheck {
  const { run, lastTick, skipMetrics } = source;
  const isPartial = run && record.ticks === lastTick && lastTick < run.ticks;
  const found = isPartial
    ? findDivergenceSoFar(run, { tick: lastTick, observed: record, verify })
    : findDivergence(source, { outcome: record, verify, skipMetrics });
  if (found) return { result: 'fail', ...found };
  const withoutPrivate = !isPartial && run?.stateHash && run.stateHash !== record.stateHash;
  return { result: 'pass', differences: [], ...(withoutPrivate && { withoutPrivate: true }) };
}

function checkState(
  { origin, fault, lastTick = 0 }: ReplaySource,
  { record, observed }: PlayedRun,
  { differences, count, onlyNewFields, ...remarks }: StateComparison,
): ReplayCheck {
  const { failedTick = null, lastGoodTick = null } = observed.verify ?? {};
  // In another build, `ignore` or `fingerprint` may have changed a checkpoint's hash.
  const isSame = count === 0 && (failedTick === null || origin?.build !== record.build);
  if (isSame && sameFault(fault, record.fault)) return { result: 'pass', differences, ...remarks };
  const tick = Math.min(record.ticks, lastTick);
  // New fields change every hash, so the checkpoints then say nothing.
  const inState = remarks.passedNewFields
    ? between(null, tick)
    : between(lastGoodTick, failedTick ?? tick);
  const place = isSame ? { ...between(tick, tick), exact: true } : inState;
  return {
    result: 'fail',
    differences,
    ...remarks,
    ...place,
    differenceCount: count,
    onlyNewFields,
  };
}

/** A hang or a lack of memory is too slow to meet again for the sake of a detail. */
export function isStuck(fault: Fault | undefined): boolean {
  return fault?.kind === 'hang' || fault?.kind === 'memory';
}

const TIMERS_NOTE =
  'It was recorded by an earlier Runback, under which timers ran on real time and most never fired. ' +
  'They now fire on game time, as they do for a player, so the run plays differently.';

/** Says why a replay may differ. There is no cause where a file does not name its build. */
export function explainFailure(
  { schema, build, node }: ReplayOrigin = {},
  playedBuild: string,
  timerCount = 0,
): Pick<ReplayCheck, 'cause' | 'nodeNote' | 'timersNote'> {
  // Only a play under Runback names its build, and a shipped game's timers have always fired.
  const timersFired = schema === 1 && build !== undefined && timerCount > 0;
  const notes = { ...noteNode(node), ...(timersFired && { timersNote: TIMERS_NOTE }) };
  if (build !== undefined && build !== playedBuild) return { cause: 'code_changed', ...notes };
  if (timersFired) return { cause: 'timers_fired', ...notes };
  if (notes.nodeNote) return { cause: 'node_changed', ...notes };
  return build === undefined ? {} : { cause: 'nondeterministic' };
}

export function noteNode(recorded: string | undefined): { nodeNote?: string } {
  if (!recorded || recorded === process.version) return {};
  return {
    nodeNote: `It was recorded on Node ${recorded}, and this is ${process.version}: Math.pow and others can differ.`,
  };
}
