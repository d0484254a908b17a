// Mobs outside a fight: how they patrol, notice the party, join in and go home.
import { clamp, distance, divide, seconds } from './arithmetic.js';
import type { Placed } from './layout.js';
import { inReach, STROLL, stepToward } from './movement.js';
import {
  isAlive,
  leaderOf,
  type Mob,
  mobOf,
  NOBODY,
  type Pack,
  type Scene,
  type Unit,
} from './world.js';

const AGGRO_RADIUS = 4;
/** No party member is in any radius of a pack whose leader is further off than this. */
const OUT_OF_MIND = 10;

/** Mobs notice a weaker party from further off. */
function aggroRadius(mob: Mob, member: Unit): number {
  return AGGRO_RADIUS + clamp(divide(mob.level - member.level, 2), -2, 3);
}

export function stirIdlePacks(scene: Scene): void {
  const { world, layout } = scene;
  for (const pack of world.packs) {
    if (pack.state !== 'idle') continue;
    const leader = leaderOf(world, pack);
    const mark = layout.marks[pack.mark] as Placed;
    if (mark.kind === 'pack' && mark.patrolsTo) {
      patrol(scene, pack, pack.outbound ? (layout.marks[mark.patrolsTo] as Placed) : mark);
    }
    for (const member of world.party) {
      if (distance(leader, member) > OUT_OF_MIND || !isAlive(member)) continue;
      const notices = (id: number) => {
        const mob = mobOf(world, id);
        return isAlive(mob) && inReach(scene, mob, member, aggroRadius(mob, member));
      };
      if (pack.mobs.some(notices)) engage(scene, pack, member.id);
    }
  }
}

function patrol(scene: Scene, pack: Pack, goal: Placed): void {
  const { world } = scene;
  const mobs = pack.mobs.map((id) => mobOf(world, id)).filter(isAlive);
  for (const mob of mobs) {
    mob.task = 'patrolling';
    stepToward(scene, mob, goal, STROLL);
  }
  if (!mobs.some((mob) => distance(mob, goal) === 0)) return;
  pack.outbound = !pack.outbound;
  const turnsAt = world.tick + world.random.patrols.int(seconds(3), seconds(20));
  for (const mob of mobs) mob.stepAt = turnsAt;
}

/** Brings a pack into the fight, and with it any that is linked to it. */
export function engage(scene: Scene, pack: Pack, by: number): void {
  const { world, layout } = scene;
  if (pack.state !== 'idle') return;
  pack.state = 'fighting';
  pack.engagedAt = world.tick;
  world.pull ??= { pack: pack.name, boss: false, packs: 0, expected: 0, met: 0 };
  if (pack.boss) Object.assign(world.pull, { pack: pack.name, boss: true });
  for (const id of pack.mobs) {
    if (isAlive(mobOf(world, id))) joinFight(scene, mobOf(world, id), by);
  }
  const linkOf = ({ mark }: Pack) => (layout.marks[mark] as { linkedTo?: string }).linkedTo;
  for (const other of world.packs) {
    if (linkOf(other) === pack.mark || linkOf(pack) === other.mark) engage(scene, other, by);
  }
}

export function joinFight({ world }: Scene, mob: Mob, by: number): void {
  world.engaged.push(mob.id);
  mob.threat[by] = divide(mob.strength, 4);
  mob.target = by;
  mob.stepAt = world.tick;
  if (world.pull) world.pull.met++;
}

/** Closes the pull. Mobs that still live go home at full health, and summoned ones vanish. */
export function endFight({ world, emit }: Scene): void {
  for (const id of world.engaged) {
    const mob = mobOf(world, id);
    const rested = { target: NOBODY, cast: null, auras: [], enraged: false, task: 'waiting' };
    Object.assign(mob, mob.home, rested, { hp: mob.summoned ? 0 : mob.maxHp });
    mob.threat.fill(0);
  }
  for (const pack of world.packs) if (pack.state === 'fighting') pack.state = 'idle';
  if (world.pull) {
    const { pack, boss, expected, met } = world.pull;
    emit('pull', { pack, boss, expected, met, wiped: world.wipe !== null });
    world.tally.pulls++;
  }
  world.engaged = [];
  world.pools = [];
  world.pull = null;
}
