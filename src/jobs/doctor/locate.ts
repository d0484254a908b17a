// Finds the tick and the field at which two trials first differ.
import { loggedInputs } from '../../play/input-source.js';
import { comparable } from '../../play/reported-hashes.js';
import { diff } from '../../state/diff.js';
import type { Diagnosis } from './diagnosis.js';
import { type DivergenceRange, diverge, type Mismatch } from './mismatch.js';
import type { TrialRunner } from './trial-runner.js';

export type MismatchLocation = Pick<Diagnosis, 'exact' | 'differences' | 'reported'> & {
  tick: number;
};

/** A range of this many ticks is halved before its states are kept. */
const MAX_KEPT_STATES = 64;

/** Plays both trials again, to the end of the range. Gives undefined if they now agree. */
export async function locate(
  runner: TrialRunner,
  [a, b]: Mismatch['trials'],
  range: DivergenceRange,
): Promise<MismatchLocation | undefined> {
  const start = Math.max(a.from?.tick ?? 0, b.from?.tick ?? 0);
  const playTo = (stopAt: number, states?: DivergenceRange) =>
    runner.playBoth({ ...a, stopAt, states }, { ...b, stopAt, states });
  let [from, to] = [Math.max(start, range[0]), Math.max(start, range[1])];
  // Where `save` is itself in doubt, it may be called only at the very end.
  const widest = a.stateHashes && b.stateHashes ? MAX_KEPT_STATES : 1;
  while (to - from >= widest) {
    const middle = Math.floor((from + to) / 2);
    if (diverge(...(await playTo(middle)))) to = middle;
    else from = middle + 1;
  }
  const results = await playTo(to, [from, to]);
  const again = diverge(...results);
  // Only an unseeded game diverges earlier this time.
  if (again && again[1] < from && again[1] >= start) return locate(runner, [a, b], again);
  const inState = firstInStates(results, start);
  return firstInInputs(results, inState?.tick ?? to) ?? inState;
}

function firstInStates([a, b]: Mismatch['results'], start: number): MismatchLocation | undefined {
  for (const [key, ours] of Object.entries(a.states ?? {})) {
    const tick = Number(key);
    const theirs = b.states?.[tick];
    if (!theirs) continue;
    const { differences } = diff(ours.state, theirs.state);
    if (differences.length > 0) return { tick, exact: true, differences };
    // A loaded trial has not played the tick whose events these are.
    const { events } = tick === start ? ours.reported : theirs.reported;
    const inReports = diff(...comparable(ours.reported, { ...theirs.reported, events }));
    if (inReports.count > 0)
      return { tick, exact: true, differences: inReports.differences, reported: true };
  }
  return undefined;
}

function firstInInputs([a, b]: Mismatch['results'], before: number): MismatchLocation | undefined {
  if (!a.inputLog || !b.inputLog) return undefined;
  const [ours, theirs] = [loggedInputs(a.inputLog), loggedInputs(b.inputLog)];
  for (let tick = 0; tick < before; tick++) {
    const { differences } = diff({ inputs: ours({ tick }) }, { inputs: theirs({ tick }) });
    if (differences.length > 0) return { tick, exact: true, differences };
  }
  return undefined;
}
