import type { Random } from 'runback';

export type Role = 'tank' | 'healer' | 'dps';

/** By position in the party. */
export const ROLES: Role[] = ['tank', 'healer', 'dps', 'dps', 'dps'];

export const SPECS = {
  warrior: { protection: 'tank', arms: 'dps', fury: 'dps' },
  paladin: { protection: 'tank', holy: 'healer', retribution: 'dps' },
  hunter: { 'beast mastery': 'dps', marksmanship: 'dps', survival: 'dps' },
  rogue: { assassination: 'dps', combat: 'dps', subtlety: 'dps' },
  priest: { holy: 'healer', discipline: 'healer', shadow: 'dps' },
  shaman: { restoration: 'healer', elemental: 'dps', enhancement: 'dps' },
  mage: { arcane: 'dps', fire: 'dps', frost: 'dps' },
  warlock: { affliction: 'dps', demonology: 'dps', destruction: 'dps' },
  druid: { bear: 'tank', restoration: 'healer', balance: 'dps', cat: 'dps' },
} satisfies Record<string, Record<string, Role>>;

export type ClassName = keyof typeof SPECS;

export const CLASS_NAMES = Object.keys(SPECS) as ClassName[];

export interface Spec {
  class: ClassName;
  spec: string;
}

/** Nothing for a spec that the game does not know. */
export function roleOf(character: Spec): Role | undefined {
  return Object.entries(SPECS[character.class]).find(([spec]) => spec === character.spec)?.[1];
}

/** A tank, a healer and three damage dealers, of five different classes. */
export function rollSpecs(random: Random): Spec[] {
  let left = CLASS_NAMES.flatMap((name) =>
    Object.keys(SPECS[name]).map((spec) => ({ class: name, spec })),
  );
  return ROLES.map((role) => {
    const rolled = random.pick(left.filter((spec) => roleOf(spec) === role));
    left = left.filter((spec) => spec.class !== rolled.class);
    return rolled;
  });
}
