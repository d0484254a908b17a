// The instrument of `plan start --motion`: it looks at each window as that ends.
import { sortFindings } from '../../motion/finding.js';
import { keepNews, type Scan } from '../../motion/scan.js';
import type { Instrument } from '../../workers/observers.js';
import { HOOK } from '../call-state.js';
import { surveyState, watchMotion, windowTicks } from '../detect.js';
import { describeError } from '../faults.js';
import type { Run } from '../run.js';

export const scan: Instrument = ({ spec, notes, game, calls }) => {
  if (!spec.scan) return undefined;
  const { settings, changed } = spec.scan;
  const found: Scan = { changed, findings: [], dropped: 0 };
  notes.scan = found;
  const keep = keepNews(found);
  const motion = watchMotion(game, settings);
  const length = windowTicks(settings, game.ticksPerSecond);
  let [watched, scanned] = [-1, -1];

  const look = (run: Run, stateIsWhole: boolean) => {
    scanned = watched;
    const standing = stateIsWhole ? surveyState(run, settings).findings : [];
    // The detectors' time is not the game hanging.
    run.enter(HOOK.idle);
    keep(watched, sortFindings([...standing, ...motion.findings()]));
  };
  /** A hook that only the scan calls must not change the verdict by failing. */
  const guarded = (run: Run, work: () => void) => {
    try {
      if (found.error === undefined) work();
    } catch (error) {
      const message = describeError(error);
      const where = message.startsWith(`${calls.hook}(`) ? '' : ` in ${calls.hook}()`;
      found.error = `at tick ${run.tick}${where}: ${message}`;
    }
  };
  return {
    watch(run) {
      guarded(run, () => {
        motion.watch(run);
        watched = run.tick;
        if (watched > 0 && watched % length === 0) look(run, true);
      });
      return found.error === undefined ? run.tick + 1 : Infinity;
    },
    // The last window overlaps the one before it, so that it is a full one too.
    atEnd(run) {
      if (watched === scanned) return;
      const { fault } = run.outcome();
      guarded(run, () => look(run, !fault || fault.kind === 'invariant'));
    },
  };
};
