import { settingsCheck } from './settings-check.js';

/** 0 switches a limit off. Seconds are game seconds, except for `hangTimeoutS`. */
export interface Limits {
  /** This bounds the process that plays the run. Default: 2048. */
  memoryMb: number;
  /** This bounds one call into the game, in wall-clock time. Default: 10. */
  hangTimeoutS: number;
  /** Default: 15. */
  wipeGraceS: number;
  /** Default: 60. */
  pauseGraceS: number;
  /** Default: 120. */
  stallGraceS: number;
  /** Default: 600. */
  noProgressS: number;
  /** Default: 3600. */
  overallTimeoutS: number;
}

export const DEFAULT_LIMITS: Limits = {
  memoryMb: 2048,
  hangTimeoutS: 10,
  wipeGraceS: 15,
  pauseGraceS: 60,
  stallGraceS: 120,
  noProgressS: 600,
  overallTimeoutS: 3600,
};

export const LIMIT_NAMES = Object.keys(DEFAULT_LIMITS) as (keyof Limits)[];

/** The last layer that sets a limit wins. */
export function mergeLimits(...layers: (Partial<Limits> | undefined)[]): Limits {
  const limits = { ...DEFAULT_LIMITS };
  for (const layer of layers) {
    for (const name of LIMIT_NAMES) limits[name] = layer?.[name] ?? limits[name];
  }
  return limits;
}

export const limitsProblem = settingsCheck('limit', LIMIT_NAMES, (_, value) =>
  Number.isFinite(value) && Number(value) >= 0 ? undefined : 'a number, 0 (no limit) or more',
);

/** Rounds up, without letting 1.1 × 50 = 55.00000000000001 become 56. */
export function secondsToTicks(seconds: number, ticksPerSecond: number): number {
  return Math.ceil(seconds * ticksPerSecond * (1 - 4 * Number.EPSILON));
}

export function describeEmergency(emergency: 'hang' | 'memory', limits: Partial<Limits>): string {
  return emergency === 'hang'
    ? `did not return within ${limits.hangTimeoutS} s (hangTimeoutS)`
    : `passed the memory limit of ${limits.memoryMb} MB (memoryMb)`;
}
