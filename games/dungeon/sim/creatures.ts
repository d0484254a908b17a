import { type Point, percentOf } from './arithmetic.js';
import { type Mob, newUnit, PARTY_SIZE, type Pack, type World } from './world.js';

interface Stats {
  /** In per cent of strength, as is `swing`. */
  health: number;
  swing: number;
  range: number;
  /** The party kills the lowest first. */
  killOrder: number;
}

export const CREATURES: Record<Mob['kind'], Stats> = {
  mender: { health: 700, swing: 35, range: 1, killOrder: 0 },
  caster: { health: 650, swing: 0, range: 6, killOrder: 1 },
  archer: { health: 700, swing: 60, range: 6, killOrder: 2 },
  swarm: { health: 330, swing: 28, range: 1, killOrder: 3 },
  brute: { health: 1100, swing: 75, range: 1, killOrder: 4 },
  boss: { health: 6000, swing: 130, range: 1, killOrder: 5 },
};

export function newMob(
  world: World,
  pack: Pack,
  { kind, name, level, strength }: Pick<Mob, 'kind' | 'name' | 'level' | 'strength'>,
  at: Point,
): Mob {
  const id = PARTY_SIZE + world.mobs.length;
  const maxHp = percentOf(strength, CREATURES[kind].health);
  const mob: Mob = Object.assign(newUnit({ id, name, level, strength }, at, maxHp), {
    kind,
    pack: world.packs.indexOf(pack),
    home: { x: at.x, y: at.y },
    summoned: false,
    enraged: false,
    threat: new Array(PARTY_SIZE).fill(0),
    tauntedUntil: 0,
  });
  world.mobs.push(mob);
  pack.mobs.push(id);
  return mob;
}
