import { zoneOf } from '../../motion/agent-match.js';
import type { PileOf } from '../../motion/blocked-and-clustered.js';
import { recentTicksOf } from '../../motion/detectors.js';
import {
  FINDING_KINDS,
  type FindingKind,
  FULL_WINDOW_KINDS,
  sortFindings,
} from '../../motion/finding.js';
import { keepNewFindings, type Scan, type ScanSettings } from '../../motion/scan.js';
import { findStandingIn, MotionWindow } from '../detect.js';
import { describeError } from '../faults.js';
import type { ObservedRun, Observer } from '../observer.js';

/** Looks for findings in every window of a run, for `plan start --motion`. */
export function scan({ settings, changed }: ScanSettings): Observer<Scan> {
  const found: Scan = { changed, findings: [], dropped: 0, skipped: [...FINDING_KINDS] };
  const keep = keepNewFindings(found);
  let motion: MotionWindow;
  let [addedTick, scannedTick] = [-1, -1];
  let hasWork = false;
  const recentTicks = ({ game }: ObservedRun) => recentTicksOf(settings, game.ticksPerSecond ?? 1);

  /** Gives the kinds that the window which ends now can show. */
  const possibleKinds = (run: ObservedRun, stateIsWhole: boolean): FindingKind[] => {
    const isFull = addedTick + 1 >= motion.ticks;
    const hasStretch = isFull || addedTick >= recentTicks(run);
    const zones = stateIsWhole ? [...new Set(run.read.agents().map(zoneOf))] : [];
    const terrains = zones.flatMap((zone) => run.read.terrain(zone) ?? []);
    const hasNoAgents = stateIsWhole && zones.length === 0 && run.has('terrain');
    const gap = run.session.longestGap?.('agents', addedTick - motion.ticks) ?? 0;
    const possible: Partial<Record<FindingKind, boolean>> = {
      blocked: hasNoAgents || terrains.some(({ blocked }) => blocked?.length),
      outside: hasNoAgents || terrains.length > 0,
      cluster: stateIsWhole,
      // A task that changes on most ticks shows only in reports that come as often.
      ...(gap * settings.flappingShare > 1 && { flapping: false }),
      fruitless: isFull && hasWork,
    };
    return FINDING_KINDS.filter(
      (kind) => possible[kind] ?? (FULL_WINDOW_KINDS.includes(kind) ? isFull : hasStretch),
    );
  };

  const scanWindow = (run: ObservedRun, stateIsWhole: boolean) => {
    scannedTick = addedTick;
    // A scan sees so many states that agents meet by chance in some, so its piles must have lasted.
    const pileOf: PileOf = ({ id }) => motion.tracker.earlierPlaceOf(id, recentTicks(run));
    const standing = stateIsWhole ? findStandingIn(run, settings, pileOf) : [];
    const moving = motion.findings();
    const possible = possibleKinds(run, stateIsWhole);
    found.skipped = found.skipped?.filter((kind) => !possible.includes(kind));
    keep(addedTick, sortFindings([...standing, ...moving]));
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
        const agents = motion.addTick();
        hasWork ||= agents.some(({ work }) => work !== undefined);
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
