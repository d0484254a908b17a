// What a game's ticks cost. It depends on the machine, so nothing hashes it or holds it equal.
import type { RuntimeName } from './build.js';

/** The calls of `tick` from `from` to `to` took at most `ms` together. */
export interface Stretch {
  from: number;
  to: number;
  ms: number;
}

/** The call of `tick` that starts at `tick` took at least `ms` each time that it was played. */
export interface SlowTick {
  tick: number;
  ms: number;
}

/** The figures leave out a run's first tick, in which a game's code is still being compiled. */
export interface RunCost {
  /** The mean tick. It comes from a sample of the ticks, unless the request had `everyTick`. */
  tickMs: number;
  /** The median over the parts of the run, which a few slow ticks do not move. */
  usualMs: number;
  /** The usual tick of the first and of the last quarter. A short run has neither. */
  earlyMs?: number;
  lateMs?: number;
  /** Each quarter cost more than the one before, and the last several times the first. */
  climbs?: true;
  slowest?: SlowTick;
  /** This stretch was longer than a frame, and was not played again. */
  unconfirmed?: Stretch;
}

interface OfRun {
  seed: number;
  run: string;
}

/** Each time but `slowest` and `unconfirmed` is the median over the runs, to two digits. */
export interface CostSummary extends Pick<RunCost, 'usualMs' | 'earlyMs' | 'lateMs'> {
  /** This many runs were timed. */
  runs: number;
  /** This many had an early and a late part, and cost climbed through `climbing` of them. */
  longRuns: number;
  climbing: number;
  /** A turn-based game has null. */
  frameMs: number | null;
  /** As in the runs' records. */
  runtime?: RuntimeName;
  slowest?: SlowTick & OfRun;
  unconfirmed?: Stretch & OfRun;
}

export const frameMsOf = (ticksPerSecond: number | null) =>
  ticksPerSecond ? 1000 / ticksPerSecond : null;
