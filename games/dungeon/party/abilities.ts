export type Effect =
  /** On one mob. An `execute` needs it nearly dead, and a `drain` heals by its damage. */
  | 'strike'
  | 'execute'
  | 'drain'
  | 'wound'
  /** On a mob and those round it. */
  | 'sweep'
  /** Takes a mob out of the fight until it is hurt. */
  | 'hold'
  | 'interrupt'
  | 'taunt'
  /** On oneself: drops all threat; cuts damage; gives mana; trades health for mana. */
  | 'fade'
  | 'guard'
  | 'restore'
  | 'bloodPrice'
  | 'heal'
  | 'groupHeal'
  | 'renew'
  | 'shield'
  /** Resurrections: outside a fight; inside one; and after a wipe. */
  | 'raise'
  | 'battleRaise'
  | 'lastRites';

export interface Ability {
  effect: Effect;
  name: string;
  /** In per cent: of strength for damage and healing, of damage for `guard`, and of the bar for mana. */
  power: number;
  /** Out of 1000. */
  cost: number;
  /** In ticks, as is `cooldown`. */
  cast: number;
  cooldown: number;
  /** In per cent of the damage. */
  threat: number;
}

export function ability(
  effect: Effect,
  name: string,
  { power = 0, cost = 0, cast = 0, cooldown = 0, threat = 100 }: Partial<Ability>,
): Ability {
  return { effect, name, power, cost, cast, cooldown, threat };
}
