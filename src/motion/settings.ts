import type { MotionSettings } from '../game/config.js';
import { settingsCheck } from '../game/settings-check.js';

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

/** Each setting is a key of the config's `motion`, and a flag. */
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
  `--${name.replace(/S$/, '').replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;

/** The last layer that gives a setting wins. */
export function mergeMotion(...layers: (Partial<MotionSettings> | undefined)[]): MotionSettings {
  const settings = {} as MotionSettings;
  for (const name of MOTION_NAMES) {
    const layer = layers.findLast((it) => it?.[name] !== undefined);
    settings[name] = layer?.[name] ?? MOTION_SETTINGS[name].default;
  }
  return settings;
}

/** Returns what the setting takes, if this value does not fit. */
export function settingProblem(name: keyof MotionSettings, value: unknown): string | undefined {
  const { min, max, whole } = MOTION_SETTINGS[name];
  const fits = typeof value === 'number' && value >= min && value <= max;
  if (fits && (!whole || Number.isInteger(value))) return undefined;
  return `a ${whole ? 'whole ' : ''}number from ${min} to ${max}`;
}

export const motionProblem = settingsCheck('setting', MOTION_NAMES, settingProblem);
