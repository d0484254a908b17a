import type { Random } from 'runback';
import { clamp, divide, percentOf } from '../sim/arithmetic.js';

export const LEVEL_CAP = 70;
export const QUALITIES = ['normal', 'uncommon', 'rare', 'epic', 'legendary'] as const;
export type Quality = (typeof QUALITIES)[number];

/** What an item is worth, in per cent of a rare one of its level. */
const WORTH: Record<Quality, number> = {
  normal: 70,
  uncommon: 85,
  rare: 100,
  epic: 112,
  legendary: 125,
};

const SLOTS = [
  'head',
  'shoulders',
  'back',
  'chest',
  'hands',
  'waist',
  'legs',
  'feet',
  'ring',
  'weapon',
];

const RAID_TIERS = [
  [120, 'Tower of Hours'],
  [125, "the Giants' Hall"],
  [133, 'the Sunken Throne'],
  [141, 'the Ashen Summit'],
  [156, 'the Well of Dawn'],
  [164, 'the last forge'],
] as const;

export interface Item {
  slot: string;
  ilvl: number;
  quality: Quality;
}

export interface Ceiling {
  ilvl: number | 'none';
  quality: Quality;
}

/** The item level of what drops for a party of this level. It climbs faster from 58 to the cap. */
export function usualIlvl(level: number): number {
  return level < 58 ? Math.max(15, level + 5) : 65 + divide((level - 58) * 50 + 6, 12);
}

/** No item that this level may wear is better. */
function bestIlvl(level: number): number {
  return level === LEVEL_CAP ? 164 : percentOf(usualIlvl(level), 150);
}

/** Each slot is at the ceiling or a little under it, as if the luck of the drops had filled it. */
export function rollGear(random: Random, level: number, ceiling: Ceiling): Item[] {
  const top = Math.min(bestIlvl(level), ceiling.ilvl === 'none' ? Infinity : ceiling.ilvl);
  const rank = QUALITIES.indexOf(ceiling.quality);
  return SLOTS.map((slot) => ({
    slot,
    ilvl: top - percentOf(top, random.int(0, 12)),
    quality: QUALITIES[clamp(rank - (random.int(0, 3) === 0 ? 1 : 0), 0, rank)] as Quality,
  }));
}

/** A roster character wears what its file says, in every slot. */
export function fixedGear(ilvl: number, quality: Quality): Item[] {
  return SLOTS.map((slot) => ({ slot, ilvl, quality }));
}

const total = (values: number[]) => values.reduce((sum, value) => sum + value, 0);

export const averageIlvl = (gear: Item[]) =>
  divide(total(gear.map(({ ilvl }) => ilvl)), gear.length);

/** Level and gear weigh the same. `gear` is a set of items, or the level of an all-rare one. */
export function strengthOf(level: number, gear: Item[] | number): number {
  const items = typeof gear === 'number' ? fixedGear(gear, 'rare') : gear;
  const worth = total(items.map(({ ilvl, quality }) => ilvl * WORTH[quality]));
  return 100 + 20 * level + divide(20 * worth, 100 * items.length);
}

/** The item levels worth trying at a level. */
export function gearLadder(level: number): { value: number; label: string }[] {
  const usual = usualIlvl(level);
  const rung = { value: usual, label: `usual at level ${level}` };
  if (level === LEVEL_CAP) {
    return [
      rung,
      ...RAID_TIERS.map(([value, raid]) => ({ value, label: `raid gear from ${raid}` })),
    ];
  }
  const rounded = (percent: number) => divide(usual * percent + 50, 100);
  return [
    { value: Math.min(usual - 3, rounded(94)), label: 'undergeared' },
    rung,
    { value: Math.max(usual + 3, rounded(110)), label: 'well geared' },
  ];
}
