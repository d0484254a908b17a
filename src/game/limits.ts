import { describeValue, isObject } from '../state/json.js';
import { didYouMean } from './nearest.js';

/** 0 switches a limit off. Seconds are game seconds, except for `hangTimeoutS`. */
export interface Limits {
  /** Memory of the process that plays the run. Default: 2048. */
  memoryMb: number;
  /** Wall-clock time for one call into the game. Default: 10. */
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

/** What is wrong with a `limits` object that a user wrote, if anything. */
export function limitsProblem(limits: unknown, path: string): string | undefined {
  if (limits === undefined) return undefined;
  if (!isObject(limits)) return `${path} must be an object, not ${describeValue(limits)}.`;
  for (const [name, value] of Object.entries(limits)) {
    if (!Object.hasOwn(DEFAULT_LIMITS, name)) {
      return `${path}.${name} is not a limit. ${didYouMean(name, LIMIT_NAMES)}`;
    }
    if (value !== undefined && !(Number.isFinite(value) && (value as number) >= 0)) {
      return `${path}.${name} must be a number, 0 (no limit) or more, not ${describeValue(value)}.`;
    }
  }
  return undefined;
}

/** Rounds up, without letting 1.1 × 50 = 55.00000000000001 become 56. */
export function secondsToTicks(seconds: number, ticksPerSecond: number): number {
  return Math.ceil(seconds * ticksPerSecond * (1 - 4 * Number.EPSILON));
}
