// A run is played with drawing off, so the picture of a failure's last frame takes a second play.
import { isFailure } from '../../formats/run-record.js';
import { failureKind, lastWholeTick, type Screenshot } from '../../formats/screenshot.js';
import type { ObservedRun, Observer, PlayAgain } from '../observer.js';

/** A worker pictures this many of a plan's failures, and then only the shortest so far of a kind. */
const FIRST_FAILURES = 5;
const MOST_FAILURES = 40;

/** Chooses the failures of one plan that are worth a second play. */
export class ScreenshotBudget {
  private taken = 0;
  private readonly shortest = new Map<string, number>();

  admits(kind: string, ticks: number): boolean {
    const shortest = this.shortest.get(kind) ?? Infinity;
    if (this.taken >= (ticks < shortest ? MOST_FAILURES : FIRST_FAILURES)) return false;
    this.shortest.set(kind, Math.min(ticks, shortest));
    this.taken++;
    return true;
  }
}

/** A queue's worker may serve several plans in turn. */
const budgets = new Map<string, ScreenshotBudget>();

/** The runs of one `group` share a budget. */
export function screenshot({ group }: { group: string }): Observer<Screenshot | undefined> {
  let run: ObservedRun;
  let taken: Screenshot | undefined;
  return {
    onStart(started) {
      run = started;
    },
    review(playAgain) {
      const { ending, session, tick } = run;
      if (!session.pictures || !ending || !isFailure(ending.verdict)) return undefined;
      const budget = budgets.get(group) ?? new ScreenshotBudget();
      budgets.set(group, budget);
      if (!budget.admits(failureKind(ending), tick)) return undefined;
      return pictureOf(run, playAgain).then((found) => {
        taken = found;
      });
    },
    result: () => taken,
  };
}

async function pictureOf(run: ObservedRun, playAgain: PlayAgain): Promise<Screenshot> {
  const fault = run.ending?.fault;
  const tick = lastWholeTick(run.tick, fault);
  // A page that only threw while it loaded is still there to be seen.
  if (tick === undefined && fault?.kind !== 'error')
    return { missing: 'the page stopped answering before its first frame' };
  let again: ObservedRun | undefined;
  let jpeg: string | undefined;
  const outcome = await playAgain(tick ?? 0, {
    onStart(started) {
      again = started;
      started.session.pictures?.prepare(tick ?? 0);
    },
    onEnd({ session }) {
      jpeg = session.pictures?.take();
    },
  });
  if (tick === undefined) jpeg ??= again?.session.pictures?.take();
  if (!outcome) return { missing: 'the run could not be played again to draw it' };
  if (outcome.ticks !== (tick ?? 0) || (!fault && outcome.stateHash !== run.stateHash))
    return { missing: 'the run went otherwise when it was played again to draw it' };
  return jpeg ? { jpeg } : { missing: 'Chromium gave no picture of the page' };
}
