// Tells unseeded randomness from the causes that look like it.
import { findMismatch, type Mismatch } from './mismatch.js';
import { GRACE_MS, stopBy, type Trial, type TrialRunner } from './trial-runner.js';

/** A tie that a coin breaks gets past this many repeats of both trials once in 130,000 times. */
const REPEATS = 8;
/** New processes are costly. A coin gets past this many once in 2,000 times. */
const PROCESS_REPEATS = 5;
/** Only this many repeats are made past the budget, or once they have taken `UNHURRIED_MS`. */
const HURRIED_REPEATS = 2;
const UNHURRIED_MS = 10_000;
/** With time for fewer trials than this, what is left goes to finding the tick and the field. */
const FEWEST_TRIALS = 12;

/** The trials stop a tick past where they diverge, since that call may be the one that fails. */
function shortened({ trials, range }: Mismatch): [Trial, Trial] {
  return [stopBy(trials[0], range[1] + 1), stopBy(trials[1], range[1] + 1)];
}

/** Finds the first of the two trials that does not repeat itself. */
async function repeat(runner: TrialRunner, { trials, results }: Mismatch, times: number) {
  const hurryAtMs = performance.now() + UNHURRIED_MS;
  const isHurried = () => runner.isOverBudget || performance.now() > hurryAtMs;
  for (let done = 0; done < (isHurried() ? HURRIED_REPEATS : times); done++) {
    const again = await runner.playBoth(...trials);
    const onSide = (side: 0 | 1) =>
      findMismatch('unseeded', [trials[side], trials[side]], [results[side], again[side]]);
    const found = onSide(0) ?? onSide(1);
    if (found) return found;
  }
  return undefined;
}

/** A trial that does not repeat itself is `unseeded`, whichever check met it. */
export async function asUnseeded(runner: TrialRunner, mismatch: Mismatch) {
  const { kind, trials, results } = mismatch;
  const playMs = Math.max(...results.map(({ record }) => record.durationMs));
  if (playMs * FEWEST_TRIALS > runner.leftMs + GRACE_MS) return undefined;
  const short = shortened(mismatch);
  const again = findMismatch(kind, short, await runner.playBoth(...short));
  if (again) return repeat(runner, again, REPEATS);
  return findMismatch('unseeded', [trials[0], trials[0]], results);
}

/** State on a built-in outlives fresh modules, and so looks unseeded. Only new processes tell. */
export async function asBuiltInState(runner: TrialRunner, mismatch: Mismatch, previous: Trial) {
  if (runner.alwaysNewProcess) return undefined;
  const [short] = shortened(mismatch);
  const alone = { ...short, after: undefined, newProcess: true };
  const trials: [Trial, Trial] = [alone, { ...alone, after: [previous, short] }];
  const found = findMismatch('module_state', trials, await runner.playBoth(...trials));
  if (!found || (await repeat(runner, found, PROCESS_REPEATS))) return undefined;
  runner.alwaysNewProcess = true;
  return found;
}
