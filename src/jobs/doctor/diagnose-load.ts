// Finds what a load lost, by putting the original's fields back until the trials agree.
import type { LostField } from '../../runtimes/node/doctor/world-comparison.js';
import { advise } from './advice.js';
import { diagnose, fieldOf } from './diagnose.js';
import type { Diagnosis } from './diagnosis.js';
import { diverge, type Mismatch } from './mismatch.js';
import { stopBy, type Trial, type TrialRunner, unlessOutOfTime } from './trial-runner.js';

interface Loss extends Pick<Diagnosis, 'lostIn' | 'pendingTimers' | 'suspects'> {
  /** Putting these back makes the trials agree. */
  fields?: LostField[];
}

const MOST_SUSPECTS = 5;

/** Adds to `diagnose`: it names what the load lost, ahead of the damage that follows from it. */
export async function diagnoseLoad(
  runner: TrialRunner,
  mismatch: Mismatch,
  previous: Trial,
): Promise<Diagnosis> {
  const loss: Loss = {};
  // This comes first, since in a slow game there may be time for only one of the two.
  await unlessOutOfTime(findLoss(runner, mismatch, loss));
  const found = await diagnose(runner, mismatch, previous);
  const { kind, tick = 0, exact = false, path, loadedAt } = found;
  if (kind !== 'save_incomplete' || (exact && tick === loadedAt && !found.reported)) return found;
  const { fields = [], ...cause } = loss;
  const differences = fields.flatMap(({ examples }) => examples);
  const [first] = differences;
  if (!first) return advise({ ...found, ...cause });
  const lost = { tick: loadedAt, exact: true, ...fieldOf(first), differences, reported: undefined };
  return advise({ ...found, ...lost, damage: { tick, exact, path } });
}

/** Fills in `loss` as it goes, since time may run out. */
async function findLoss(
  runner: TrialRunner,
  { trials, results, range }: Mismatch,
  loss: Loss,
): Promise<void> {
  const [usual, { from, reload, after }] = trials;
  const { fault } = results[1].record;
  if (!from || reload || range[1] === from.tick || fault?.hook === 'load') return;
  const restoring = (restore: string[] | 'all'): Trial => ({
    // The call of `tick` that follows may be the one that fails.
    ...stopBy(usual, range[1] + (fault ? 1 : 0)),
    after,
    reload: { every: 1, first: from.tick, last: from.tick, restore },
  });
  const [none, all] = await runner.playBoth(restoring([]), restoring('all'));
  let { lost: fields = [], pendingTimers } = none.reload ?? {};
  if (pendingTimers) loss.pendingTimers = pendingTimers;
  if (!diverge(results[0], none)) {
    loss.lostIn = 'module';
    return;
  }

  loss.suspects = fields.slice(0, MOST_SUSPECTS).map(({ pattern }) => pattern);
  if (pendingTimers) loss.lostIn = 'timers';
  if (!diverge(results[0], all)) loss.fields = fields;
  while (fields.length > 1 && !runner.overLimit) {
    const middle = fields.length >> 1;
    const halves = [fields.slice(0, middle), fields.slice(middle)];
    const [left, right] = halves.map((half) => restoring(half.map(({ pattern }) => pattern)));
    const tried = await runner.playBoth(left as Trial, right as Trial);
    const enough = halves[tried.findIndex((result) => !diverge(results[0], result))];
    if (!enough) return;
    fields = loss.fields = enough;
  }
}
