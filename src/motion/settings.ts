import type { MotionSettings } from '../game/config.js';
import { didYouMean } from '../game/nearest.js';
import { describeValue, isObject } from '../state/json.js';

interface Setting {
  default: number;
  min: number;
  max: number;
  whole?: boolean;
  help: string;
}

const share = (value: number, help: string) => ({ default: value, min: 0.01, max: 1, help });
const whole = (value: number, min: number, help: string) => ({
  default: value,
  min,
  max: 1e6,
  whole: true,
  help,
});

/** Each is a key of the config's `motion`, and a flag. */
export const MOTION_SETTINGS: Record<keyof MotionSettings, Setting> = {
  windowS: { default: 30, min: 1, max: 3600, help: 'game seconds of motion to look at' },
  recentS: {
    default: 5,
    min: 0.1,
    max: 3600,
    help: 'the shortest stretch for circling and flapping',
  },
  clusterSize: whole(5, 2, 'agents of one team on one tile that make a cluster'),
  stationaryShare: share(0.9, "the window's share on one tile that is stationary"),
  oscillatingTiles: whole(3, 2, 'the most tiles that an oscillation has'),
  circlingMoves: whole(8, 2, 'moves for each distinct tile that make circling'),
  circlingTaskShare: share(0.8, "one task's share of a circling stretch"),
  flappingShare: share(0.5, 'the share of ticks with a change of task that is flapping'),
  jamSize: whole(8, 2, 'the fewest agents in a jam'),
};

export const MOTION_NAMES = Object.keys(MOTION_SETTINGS) as (keyof MotionSettings)[];

/** `windowS` is `--window`, and `clusterSize` is `--cluster-size`. */
export const motionFlag = (name: string) =>
  `--${name.replace(/S$/, '').replace(/[A-Z]/g, (message) => `-${message.toLowerCase()}`)}`;

/** The last layer that gives a setting wins. */
export function mergeMotion(...layers: (Partial<MotionSettings> | undefined)[]): MotionSettings {
  const chosen = (name: keyof MotionSettings) =>
    layers.findLast((layer) => layer?.[name] !== undefined)?.[name] ??
    MOTION_SETTINGS[name].default;
  return Object.fromEntries(
    MOTION_NAMES.map((name) => [name, chosen(name)]),
  ) as unknown as MotionSettings;
}

/** What a setting takes, if this value is not that. */
export function settingProblem(name: keyof MotionSettings, value: unknown): string | undefined {
  const { min, max, whole } = MOTION_SETTINGS[name];
  const fits = typeof value === 'number' && value >= min && value <= max;
  if (fits && (!whole || Number.isInteger(value))) return undefined;
  return `a ${whole ? 'whole ' : ''}number from ${min} to ${max}`;
}

/** What is wrong with a `motion` object that a user wrote, if anything. */
export function motionProblem(motion: unknown, path: string): string | undefined {
  if (motion === undefined) return undefined;
  if (!isObject(motion)) return `${path} must be an object, not ${describeValue(motion)}.`;
  for (const [name, value] of Object.entries(motion)) {
    if (!Object.hasOwn(MOTION_SETTINGS, name)) {
      return `${path}.${name} is not a setting. ${didYouMean(name, MOTION_NAMES)}`;
    }
    const wanted = value !== undefined && settingProblem(name as keyof MotionSettings, value);
    if (wanted) return `${path}.${name} must be ${wanted}, not ${describeValue(value)}.`;
  }
  return undefined;
}
