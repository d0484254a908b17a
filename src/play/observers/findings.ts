import type { MotionSettings } from '../../game/config.js';
import type { Finding } from '../../motion/finding.js';
import { HOOK } from '../call-state.js';
import {
  allButStill,
  findStandingIn,
  type MapExcerpt,
  MotionWindow,
  mapAround,
} from '../detect.js';
import { describeWithStack } from '../faults.js';
import { ContractError } from '../hook-results.js';
import type { ObservedRun, Observer } from '../observer.js';

interface FindingsSettings {
  settings: MotionSettings;
  /** The window ends here. */
  tick: number;
  /** Whether to look at where the agents stand at `tick`. */
  standing: boolean;
  /** The agents' motion is watched from this tick, if it is given. */
  motionFrom?: number;
  /** Whether to test that `agents` leaves the world alone, which would make a replay diverge. */
  checkReadOnly?: boolean;
}

export interface MappedFindings {
  findings: Finding[];
  /** The tiles round the first finding. */
  map?: MapExcerpt;
}

export interface WindowFindings {
  /** It is earlier than was asked, if a fault came first. */
  tick?: number;
  liveAgents?: number;
  /** A one-way program has reported none so far. */
  hasNoAgents?: boolean;
  standing?: MappedFindings;
  motion?: MappedFindings;
  /** How `agents` or `terrain` failed. */
  problem?: string;
}

/** Looks for findings in one window of a run, for `analyze`. */
export function findings(asked: FindingsSettings): Observer<WindowFindings> {
  const { settings, tick: lastTick, motionFrom, standing, checkReadOnly } = asked;
  const firstTick = motionFrom ?? lastTick;
  const found: WindowFindings = {};
  let motion: MotionWindow | undefined;
  let over = false;

  /** A broken hook spoils the findings, and not the run. */
  const attempt = (run: ObservedRun, look: () => void): boolean => {
    try {
      look();
      return true;
    } catch (error) {
      const { faults } = run.session;
      const { hook } = faults.calls;
      run.beginOwnWork();
      found.problem ??= `${hook}() failed at tick ${run.tick}: ${describeWithStack(faults, error)}`;
      return false;
    }
  };
  const conclude = (run: ObservedRun) => {
    over = true;
    const withMap = (list: Finding[]): MappedFindings => {
      const mapped: MappedFindings = { findings: list };
      attempt(run, () => {
        mapped.map = list[0] && mapAround(run, list[0]);
      });
      return mapped;
    };
    found.tick = run.tick;
    if (run.session.longestGap?.('agents', 0) === Infinity) {
      found.hasNoAgents = true;
      return;
    }
    attempt(run, () => {
      if (motionFrom !== undefined) found.motion = withMap(motion?.findings() ?? []);
    });
    attempt(run, () => {
      found.liveAgents = run.read.agents().length;
      if (standing) found.standing = withMap(findStandingIn(run, settings, allButStill(motion)));
    });
  };
  return {
    onTick(run) {
      const { tick } = run;
      if (!run.has('agents')) return Infinity;
      let next = Math.max(tick + 1, firstTick);
      if (motionFrom !== undefined) {
        const before = checkReadOnly && [0, firstTick, lastTick].includes(tick) && run.hashState();
        motion ??= new MotionWindow(run, settings);
        const window = motion;
        if (tick >= firstTick) over = !attempt(run, () => window.addTick());
        else {
          // Only `fruitless` needs the earlier ticks, so a failure there leaves the window whole.
          attempt(run, () => {
            next = Math.min(window.addEarlierTick(), firstTick);
          });
        }
        if (before && run.hashState() !== before) {
          run.session.faults.calls.enter(HOOK.agents, tick);
          throw new ContractError('agents() changed the world, which it must only read');
        }
      }
      if (!over && tick >= lastTick) conclude(run);
      return over ? Infinity : next;
    },
    onEnd(run) {
      if (run.has('agents') && !over && run.tick >= firstTick) conclude(run);
    },
    result: () => found,
  };
}
