// Finds what a load lost, by putting the original's fields back until the plays agree.
import type { LostField } from '../../runtimes/node/doctor/exam.js';
import { advise } from './advice.js';
import { type Diagnosis, diagnose } from './diagnose.js';
import type { Suspicion } from './fault-checks.js';
import { partingSpan, type Span } from './locate.js';
import { type Lab, type Trial, unlessOutOfTime } from './trial-runner.js';

interface Loss extends Pick<Diagnosis, 'lostIn' | 'pendingTimers' | 'suspects'> {
  /** Putting these back makes the plays agree. */
  fields?: LostField[];
}

const MOST_SUSPECTS = 5;

/** As `diagnose`, and what the load lost goes ahead of the damage that follows from it. */
export async function diagnoseLoad(
  lab: Lab,
  suspicion: Suspicion,
  previous: Trial,
): Promise<Diagnosis> {
  const loss: Loss = {};
  // This comes first, since in a slow game there may be time for only one of the two.
  await unlessOutOfTime(findLoss(lab, suspicion, loss));
  const found = await diagnose(lab, suspicion, previous);
  const { kind, tick = 0, exact = false, path, loadedAt } = found;
  if (kind !== 'save_incomplete' || (exact && tick === loadedAt && !found.reported)) return found;
  const { fields = [], ...cause } = loss;
  const differences = fields.flatMap(({ examples }) => examples);
  const [first] = differences;
  const facts = first
    ? {
        ...found,
        tick: loadedAt,
        exact: true,
        path: first.path,
        expected: first.expected,
        actual: first.actual,
        differences,
        reported: undefined,
        damage: { tick, exact, path },
      }
    : { ...found, ...cause };
  return advise(facts);
}

/** Fills in `loss` as it goes, since time may run out. */
async function findLoss(lab: Lab, { trials, results }: Suspicion, loss: Loss): Promise<void> {
  const [usual, { from, reload, after }] = trials;
  const [, parted] = partingSpan(...results) as Span;
  if (!from || reload || parted === from.tick || results[1].record.fault?.hook === 'load') return;
  const restoring = (restore: Trial['restore']): Trial => ({
    ...usual,
    after,
    // The call of `tick` that follows may be the one that fails.
    stopAt: Math.min(usual.stopAt ?? Infinity, parted + (results[1].record.fault ? 1 : 0)),
    reload: { every: 1, first: from.tick, last: from.tick },
    restore,
  });
  const [none, all] = await lab.playBoth(restoring([]), restoring('all'));
  if (none.pendingTimers) loss.pendingTimers = none.pendingTimers;
  if (!partingSpan(results[0], none)) {
    loss.lostIn = 'module';
    return;
  }
  let fields = none.lost ?? [];
  loss.suspects = fields.slice(0, MOST_SUSPECTS).map(({ pattern }) => pattern);
  if (none.pendingTimers) loss.lostIn = 'timers';
  if (!partingSpan(results[0], all)) loss.fields = fields;
  while (fields.length > 1 && !lab.stuck) {
    const middle = fields.length >> 1;
    const halves = [fields.slice(0, middle), fields.slice(middle)];
    const [left, right] = halves.map((half) => restoring(half.map(({ pattern }) => pattern)));
    const tried = await lab.playBoth(left as Trial, right as Trial);
    const enough = halves[tried.findIndex((result) => !partingSpan(results[0], result))];
    if (!enough) return;
    fields = loss.fields = enough;
  }
}
