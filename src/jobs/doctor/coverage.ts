// Tracks which checks ran, and how far into each run.
import { secondsToTicks } from '../../game/limits.js';
import type { TrialSetup } from './trial-runner.js';

/** These follow a run tick by tick. Each is named for what it finds. */
const TICK_CHECKS = [
  'hook_failed',
  'unseeded',
  'module_state',
  'bot_changes_world',
  'observer_changes_world',
  'save_incomplete',
  'ambient_random',
  'ambient_clock',
  'ambient_locale',
  'ambient_time_zone',
  'engine_dependent',
] as const;
const CHECKS = [...TICK_CHECKS, 'seed_ignored', 'similar_seeds'] as const;
export type CheckName = (typeof CHECKS)[number];

export interface CheckCoverage {
  check: CheckName;
  /** A check is `blocked` by a fault, and has `no_hook` if the game lacks the hook that it tests. */
  status: 'ran' | 'out_of_time' | 'blocked' | 'no_hook' | 'not_applicable';
  /** This says why the game's runtime makes a check `not_applicable`. */
  reason?: string;
  /** It ran on this many seeds. */
  seeds: number;
}

export interface RunCoverage {
  scenario: string;
  seed: number;
  /** Every check followed the run this far. */
  ticks: number;
  /** The run was played this far, which is its length if it `ended`. */
  runTicks: number;
  ended: boolean;
  /** `overallTimeoutS` allows this many ticks, if it is set. */
  limitTicks: number | null;
  /** This is `ticks` over the run's length, or else over `limitTicks`, if either is known. */
  share: number | null;
  /** These checks stopped short of `runTicks`, at these ticks. */
  stoppedAt: Partial<Record<CheckName, number>>;
}

interface TrackedRun {
  setup: TrialSetup;
  ticks: number;
  ended: boolean;
  reached: Map<CheckName, number>;
}

export class CoverageTracker {
  /** A check was left undone for lack of time. */
  ranOutOfTime = false;
  private readonly hookless: CheckName[];
  private readonly inapplicable: Map<CheckName, string>;
  private readonly ticksPerSecond: number;
  /** The key is the seed. */
  private readonly runs = new Map<number, TrackedRun>();

  constructor(hookless: CheckName[], inapplicable: Map<CheckName, string>, ticksPerSecond: number) {
    this.inapplicable = inapplicable;
    this.hookless = hookless;
    this.ticksPerSecond = ticksPerSecond;
  }

  applies(check: CheckName): boolean {
    return !this.hookless.includes(check) && !this.inapplicable.has(check);
  }

  noteRun(setup: TrialSetup, ticks: number, ended: boolean): void {
    const { reached = new Map(), ticks: before = 0 } = this.runs.get(setup.seed) ?? {};
    if (ticks >= before) this.runs.set(setup.seed, { setup, ticks, ended, reached });
  }

  noteCheck(check: CheckName, { seed }: TrialSetup, tick: number): void {
    const reached = this.runs.get(seed)?.reached;
    reached?.set(check, Math.max(tick, reached.get(check) ?? 0));
  }

  /** A check that has found its cause ran, and is not tried on later ticks or seeds. */
  conclude(hasFound: (check: CheckName) => boolean) {
    const runs = [...this.runs.values()];
    const checks = CHECKS.map((check): CheckCoverage => {
      const reason = this.inapplicable.get(check);
      if (reason) return { check, status: 'not_applicable', reason, seeds: 0 };
      if (!this.applies(check)) return { check, status: 'no_hook', seeds: 0 };
      const passed = runs.filter(({ reached }) => reached.has(check)).length;
      const seeds = passed || Number(hasFound(check));
      const otherwise = this.ranOutOfTime ? 'out_of_time' : 'blocked';
      return { check, status: seeds > 0 ? 'ran' : otherwise, seeds };
    });
    const due = TICK_CHECKS.filter((check) => this.applies(check) && !hasFound(check));
    const measured = runs.map((run) => this.measure(run, due));
    const isWhole = ({ ended, ticks, runTicks }: RunCoverage) => ended && ticks === runTicks;
    const [furthest = null] = measured.toSorted(
      (a, b) => Number(isWhole(b)) - Number(isWhole(a)) || b.ticks - a.ticks,
    );
    return { checks, furthest, cutShort: measured.filter((run) => !isWhole(run)).length };
  }

  private measure(run: TrackedRun, due: CheckName[]): RunCoverage {
    const { setup, ticks: runTicks, ended, reached } = run;
    const short = due
      .map((check) => [check, reached.get(check) ?? 0] as const)
      .filter(([, tick]) => tick < runTicks);
    const ticks = Math.min(runTicks, ...short.map(([, tick]) => tick));
    const limitTicks = secondsToTicks(setup.limits.overallTimeoutS, this.ticksPerSecond) || null;
    const whole = ended ? runTicks : limitTicks;
    const share = whole === null ? null : whole === 0 ? 1 : ticks / whole;
    const { scenario, seed } = setup;
    const stoppedAt = Object.fromEntries(short);
    return { scenario, seed, ticks, runTicks, ended, limitTicks, share, stoppedAt };
  }
}
