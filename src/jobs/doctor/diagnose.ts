// Turns a mismatch into a cause, a location and advice.
import { READ_HOOKS } from '../../runtimes/node/doctor/read-hooks.js';
import type { Difference } from '../../state/diff.js';
import { advise } from './advice.js';
import type { Diagnosis } from './diagnosis.js';
import { failureOf } from './failure.js';
import { locate, type MismatchLocation } from './locate.js';
import type { Mismatch } from './mismatch.js';
import { asBuiltInState, asUnseeded } from './reclassify.js';
import { type Trial, type TrialRunner, unlessOutOfTime } from './trial-runner.js';

/** An unseeded game gets this many tries at diverging again, and sooner. */
const TRIES = 16;
const CALLED_BY_CHECKS: string[] = [...READ_HOOKS, 'save', 'load', 'dispose'];

export const fieldOf = ({ path, expected, actual }: Difference) => ({ path, expected, actual });

/** `previous` is the run before this seed's. */
export async function diagnose(
  runner: TrialRunner,
  first: Mismatch,
  previous?: Trial,
): Promise<Diagnosis> {
  // A hook that fails before the worlds diverge has a fault of its own, and changed nothing.
  const failed = first.results.find(
    ({ record: { fault } }) =>
      fault && CALLED_BY_CHECKS.includes(fault.hook) && fault.tick <= first.range[1],
  );
  if (failed) return failureOf(failed);
  let mismatch = first;
  let location: MismatchLocation | undefined;
  const investigate = async () => {
    if (first.kind !== 'unseeded' && !runner.overLimit)
      mismatch = (await asUnseeded(runner, first)) ?? first;
    if (mismatch.kind === 'unseeded' && previous && runner.reusesCode && !runner.overLimit)
      mismatch = (await asBuiltInState(runner, mismatch, previous)) ?? mismatch;
    let { range } = mismatch;
    for (let tries = mismatch.kind === 'unseeded' ? TRIES : 1; tries > 0; tries--) {
      const found = await locate(runner, mismatch.trials, range);
      if (!found || (location && found.tick >= location.tick)) continue;
      location = found;
      if (runner.isOverBudget) return;
      range = [Math.min(range[0], found.tick), Math.min(range[1], found.tick + 1)];
    }
  };
  await unlessOutOfTime(investigate());
  const { kind, hook, trials, results, range } = mismatch;
  location ??= { tick: range[1], exact: false, differences: [] };
  const before = kind === 'module_state' ? trials[1].after?.[0]?.setup : undefined;
  const difference = location.differences?.[0];
  const fault = results[1].record.fault ?? results[0].record.fault;
  const { scenario, seed } = trials[0].setup;
  return advise({
    kind,
    scenario,
    seed,
    ...location,
    ...(difference && fieldOf(difference)),
    ...(hook && { hook }),
    ...(before && { after: { scenario: before.scenario, seed: before.seed } }),
    ...(trials[1].from && { loadedAt: trials[1].from.tick }),
    ...(!difference && fault && { message: fault.message, site: fault.site ?? undefined }),
  });
}
