// What a mob does in a fight.
import type { BossMark, Mechanic } from '../dungeons/format.js';
import { joinFight } from './aggro.js';
import { distance, percentOf, seconds } from './arithmetic.js';
import { hurtMember, rollHit } from './combat.js';
import { CREATURES, newMob } from './creatures.js';
import { inReach, RUN, stepToward } from './movement.js';
import { isWarded } from './script.js';
import {
  auraOn,
  healthOf,
  isAlive,
  type Member,
  type Mob,
  memberOf,
  mobOf,
  packOf,
  type Scene,
  type World,
} from './world.js';

export const SWING_TICKS = seconds(2);
const CAST_TICKS = seconds(3);
const [BOLT, MEND] = [0, 1];
/** In per cent of the mob's strength. */
const POWER = { bolt: 95, mend: 300, cleave: 190, nova: 70 };
/** Another must have this share of the target's threat to take the mob from it. */
const TAKE_OVER = 120;
const STRAY_SHOT_CHANCE = 25;

export function mobActs(scene: Scene, mob: Mob): void {
  const { world } = scene;
  if (auraOn(mob, 'held') || isWarded(scene, mob)) {
    mob.task = mob.kind === 'boss' ? 'warded' : 'held';
    return;
  }
  const target = chooseTarget(world, mob);
  if (!target) return;
  mob.target = target.id;
  if (mob.kind === 'boss') useMechanics(scene, mob, target);
  if (mob.cast) {
    if (world.tick >= mob.cast.endsAt) finishCast(scene, mob, mob.cast);
    return;
  }
  if (mob.kind === 'mender' && beginMending(world, mob)) return;
  const { range, swing } = CREATURES[mob.kind];
  if (!inReach(scene, mob, target, range)) {
    mob.task = 'chasing';
    stepToward(scene, mob, target, RUN);
  } else if (mob.kind === 'caster') {
    if (world.tick >= mob.readyAt) beginCast(world, mob, BOLT, target.id);
  } else if (world.tick >= mob.swingAt) {
    mob.task = 'attacking';
    mob.swingAt = world.tick + SWING_TICKS;
    const victim = mob.kind === 'archer' ? aimShot(scene, mob, target) : target;
    hurtMember(scene, mob, victim, rollHit(world.random.mobHits, mob, victim, swing));
  }
}

function chooseTarget(world: World, mob: Mob): Member | undefined {
  const current = world.party[mob.target];
  let best = current && isAlive(current) ? current : undefined;
  if (best && world.tick < mob.tauntedUntil) return best;
  let needed = best ? percentOf(mob.threat[best.id] as number, TAKE_OVER) : -1;
  for (const member of world.party) {
    const threat = mob.threat[member.id] as number;
    if (threat > needed && isAlive(member)) {
      best = member;
      needed = threat;
    }
  }
  return best;
}

function aimShot(scene: Scene, mob: Mob, target: Member): Member {
  const { random, party } = scene.world;
  if (random.mobHits.int(0, 99) >= STRAY_SHOT_CHANCE) return target;
  const other = random.mobHits.pick(party);
  return isAlive(other) && inReach(scene, mob, other, CREATURES.archer.range) ? other : target;
}

function beginMending(world: World, mob: Mob): boolean {
  if (world.tick < mob.readyAt) return false;
  const hurt = world.engaged.find((id) => healthOf(mobOf(world, id)) < 50);
  if (hurt === undefined) return false;
  beginCast(world, mob, MEND, hurt);
  mob.readyAt = world.tick + seconds(12);
  return true;
}

function beginCast(world: World, mob: Mob, ability: number, target: number): void {
  mob.task = 'casting';
  mob.cast = { ability, target, endsAt: world.tick + CAST_TICKS };
}

function finishCast(scene: Scene, mob: Mob, { ability, target }: NonNullable<Mob['cast']>): void {
  const { world } = scene;
  mob.cast = null;
  if (ability === MEND) {
    const ally = mobOf(world, target);
    const mended = ally.hp + percentOf(mob.strength, POWER.mend);
    if (isAlive(ally)) ally.hp = Math.min(ally.maxHp, mended);
    return;
  }
  const victim = memberOf(world, target);
  if (!scene.layout.grid.sees(mob, victim, world.closed)) return;
  hurtMember(scene, mob, victim, rollHit(world.random.mobHits, mob, victim, POWER.bolt), 'a bolt');
}

function useMechanics(scene: Scene, boss: Mob, target: Member): void {
  const pack = packOf(scene.world, boss);
  const elapsed = scene.world.tick - pack.engagedAt;
  for (const mechanic of (scene.layout.marks[pack.mark] as BossMark).mechanics) {
    const due =
      mechanic.kind === 'enrage'
        ? elapsed >= seconds(mechanic.afterS) && !boss.enraged
        : elapsed > 0 && elapsed % seconds(mechanic.everyS) === 0;
    if (due) useMechanic(scene, boss, target, mechanic);
  }
}

function useMechanic(scene: Scene, boss: Mob, target: Member, mechanic: Mechanic): void {
  const { world, layout } = scene;
  const living = world.party.filter(isAlive);
  if (living.length === 0) return;
  const random = world.random.mechanics;
  switch (mechanic.kind) {
    case 'cleave':
      for (const member of living.filter((it) => isInFront(boss, target, it))) {
        hurtMember(scene, boss, member, rollHit(random, boss, member, POWER.cleave));
      }
      break;
    case 'nova':
      for (const member of living) {
        hurtMember(scene, boss, member, rollHit(random, boss, member, POWER.nova), mechanic.name);
      }
      break;
    case 'ground': {
      const { x, y } = random.pick(living);
      world.pools.push({
        name: mechanic.name,
        x,
        y,
        from: boss.id,
        until: world.tick + seconds(12),
      });
      break;
    }
    case 'adds':
      for (const kind of mechanic.mobs) {
        const like = { ...boss, kind, name: layout.dungeon.creatures[kind] };
        const add = newMob(world, packOf(world, boss), like, boss.home);
        add.summoned = true;
        joinFight(scene, add, random.pick(living).id);
      }
      break;
    case 'enrage':
      boss.enraged = true;
      scene.emit('enrage', { name: boss.name });
  }
}

function isInFront(boss: Mob, target: Member, member: Member): boolean {
  const facing =
    (target.x - boss.x) * (member.x - boss.x) + (target.y - boss.y) * (member.y - boss.y);
  return distance(boss, member) <= 2 && (member === target || facing > 0);
}
