import { sortFindings } from '../../motion/finding.js';
import { keepNewFindings, type Scan, type ScanSettings } from '../../motion/scan.js';
import { findStandingIn, MotionWindow } from '../detect.js';
import { describeError } from '../faults.js';
import type { ObservedRun, Observer } from '../observer.js';

/** Looks for findings in every window of a run, for `plan start --motion`. */
export function scan({ settings, changed }: ScanSettings): Observer<Scan> {
  const found: Scan = { changed, findings: [], dropped: 0 };
  const keep = keepNewFindings(found);
  let motion: MotionWindow;
  let [addedTick, scannedTick] = [-1, -1];

  const scanWindow = (run: ObservedRun, stateIsWhole: boolean) => {
    scannedTick = addedTick;
    const standing = stateIsWhole ? findStandingIn(run, settings) : [];
    keep(addedTick, sortFindings([...standing, ...motion.findings()]));
  };
  /** A hook that only the scan calls must not change the verdict by failing. */
  const attempt = ({ session, tick }: ObservedRun, work: () => void) => {
    try {
      if (found.error === undefined) work();
    } catch (error) {
      const { hook } = session.faults.calls;
      const message = session.faults.relativize(describeError(error));
      const where = message.startsWith(`${hook}(`) ? '' : ` in ${hook}()`;
      found.error = `at tick ${tick}${where}: ${message}`;
    }
  };
  return {
    onTick(run) {
      motion ??= new MotionWindow(run, settings);
      attempt(run, () => {
        motion.addTick();
        addedTick = run.tick;
        if (addedTick > 0 && addedTick % motion.ticks === 0) scanWindow(run, true);
      });
      return found.error === undefined ? run.tick + 1 : Infinity;
    },
    // The last window overlaps the one before it, so that it is a full one too.
    onEnd(run) {
      const fault = run.ending?.fault;
      if (addedTick !== scannedTick)
        attempt(run, () => scanWindow(run, !fault || fault.kind === 'invariant'));
    },
    result: () => found,
  };
}
