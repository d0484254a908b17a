// The result of holding a replay against what was recorded, and why it may have failed.

import type { RunRecord } from '../formats/run-record.js';
import { type Divergence, findDivergence } from '../play/divergence.js';
import type { Difference } from '../state/diff.js';
import type { PlayedRun } from '../workers/batch-progress.js';
import type { TickDifference } from './lockstep.js';

export interface ReplayCheck {
  result: 'pass' | 'fail' | 'skipped';
  /** What differs first, where that is known. `reported`: the status, events or metrics. */
  kind?: TickDifference['kind'];
  /** The first tick known to differ. */
  tick?: number;
  /** False where only checkpoints could place it: then it is after `lastGoodTick`, and at `tick` or before. */
  exact?: boolean;
  lastGoodTick?: number | null;
  differences: Difference[];
  /** Of which `differences` holds the first. */
  differenceCount?: number;
  onlyNewFields?: boolean;
  /** Only one side's state has `#private` fields, so they were not compared. */
  withoutPrivate?: boolean;
  cause?: 'code_changed' | 'nondeterministic' | 'node_changed' | 'timers_fired';
  /** Says so where it failed on another Node version than the recorded one, whatever the cause. */
  nodeNote?: string;
  /** Says so where it failed, timers fired, and it was recorded before timers ran on game time. */
  timersNote?: string;
}

/** What a record or a file says of how it was made. */
export type Origin = Partial<Pick<RunRecord, 'schema' | 'build' | 'node'>>;

/** What a replay says of how it was played. */
export interface Playing {
  build: string;
  timersFired?: number;
}

const TIMERS_NOTE =
  'It was recorded by an earlier Runback, under which timers ran on real time and most never fired. ' +
  'They now fire on game time, as they do for a player, so the run plays differently.';

/** Why a replay may differ. There is no cause where a file does not name its build. */
export function explainFailure(
  { schema, build, node }: Origin,
  playing: Playing,
): Pick<ReplayCheck, 'cause' | 'nodeNote' | 'timersNote'> {
  // Only a play under Runback names its build, and a shipped game's timers have always fired.
  const timersFired = schema === 1 && build !== undefined && Boolean(playing.timersFired);
  const notes = { ...noteNode(node), ...(timersFired && { timersNote: TIMERS_NOTE }) };
  if (build !== undefined && build !== playing.build) return { cause: 'code_changed', ...notes };
  if (timersFired) return { cause: 'timers_fired', ...notes };
  if (notes.nodeNote) return { cause: 'node_changed', ...notes };
  return build === undefined ? {} : { cause: 'nondeterministic' };
}

/** Empty unless it was recorded on another Node version. */
export function noteNode(recorded: string | undefined): { nodeNote?: string } {
  if (!recorded || recorded === process.version) return {};
  return {
    nodeNote: `It was recorded on Node ${recorded}, and this is ${process.version}: Math.pow and others can differ.`,
  };
}

export function playingOf({ record, notes }: PlayedRun): Playing {
  return { build: record.build, timersFired: notes.timersFired };
}

/** For a replay that was played as far as the run. */
export function checkAgainstRecord(run: RunRecord, played: PlayedRun): ReplayCheck {
  const { record, observed } = played;
  const check = toCheck(findDivergence(run, { ...observed, outcome: record }), run, played);
  const withoutPrivate = run.stateHash !== null && run.stateHash !== record.stateHash;
  return check.result === 'pass' && withoutPrivate ? { ...check, withoutPrivate } : check;
}

export function toCheck(
  found: Divergence | undefined,
  run: RunRecord,
  played: PlayedRun,
): ReplayCheck {
  if (!found) return { result: 'pass', differences: [] };
  return { result: 'fail', ...found, ...explainFailure(run, playingOf(played)) };
}
