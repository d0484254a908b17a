// One party member's tick in a fight: mind the ground, use an ability, then find a place to stand.
import type { Ability } from '../party/abilities.js';
import { templateOf } from '../party/templates.js';
import { begin, findAbility, isReady, swing } from '../sim/abilities.js';
import { distance, type Point } from '../sim/arithmetic.js';
import { CREATURES } from '../sim/creatures.js';
import { inReach, poolAt, RUN, stepTo, stepToward } from '../sim/movement.js';
import {
  auraOn,
  isAlive,
  type Member,
  type Mob,
  memberOf,
  mobOf,
  NOBODY,
  PARTY_SIZE,
  type Scene,
  TANK,
  type World,
} from '../sim/world.js';
import { AIMS, type Situation, triage } from './aim.js';

const SPELL_RANGE = 7;
/** The fewest and most ticks that it takes to notice a pool underfoot. */
const REFLEXES = [2, 11] as const;
/** With nothing to use, a member looks again after this many ticks. */
const THINK_TICKS = 2;

export function memberFights(scene: Scene, member: Member): void {
  const { world } = scene;
  // A patrol that walks in on a resurrection breaks it off.
  if (member.cast && member.cast.ability === findAbility(member, 'raise')) member.cast = null;
  if (dodge(scene, member) || member.cast) return;
  const pulling = world.lead.phase === 'pulling';
  // The tank must have the mobs' attention before anyone else asks for it.
  const foe = pulling && member.id !== TANK ? undefined : chooseFoe(world, member);
  member.target = foe?.id ?? NOBODY;
  if (world.tick >= member.readyAt) {
    member.readyAt = world.tick + THINK_TICKS;
    useAbility(scene, { world, member, foe, patient: triage(world, member) }, pulling);
  }
  if (member.cast || !foe || !isAlive(foe)) return;
  const near = inReach(scene, member, foe, templateOf(member).range);
  if (near && world.tick >= member.swingAt) swing(scene, member, foe);
  if (!pulling && world.tick >= member.stepAt) takePlace(scene, member, foe, near);
}

function dodge({ world, layout }: Scene, member: Member): boolean {
  const pool = world.pools.length > 0 ? poolAt(world, member) : undefined;
  if (!pool) {
    member.noticesAt = 0;
    return false;
  }
  member.noticesAt ||= world.tick + world.random.reflexes.int(...REFLEXES);
  if (world.tick < member.noticesAt) return false;
  member.cast = null;
  member.task = 'dodging';
  if (world.tick < member.stepAt) return true;
  const safety = (tile: Point) => (poolAt(world, tile) ? distance(tile, pool) : 9);
  const [safest] = layout.grid
    .neighbours(member, world.closed)
    .sort((a, b) => safety(b) - safety(a));
  if (safest) stepTo(world, member, safest, RUN);
  return true;
}

/** Damage goes by the kill order. The tank goes for what is loose, and else holds the boss. */
function chooseFoe(world: World, member: Member): Mob | undefined {
  let foe: Mob | undefined;
  let lowest = Infinity;
  for (const id of world.engaged) {
    const mob = mobOf(world, id);
    let rank = CREATURES[mob.kind].killOrder;
    if (mob.auras.length > 0 && auraOn(mob, 'held')) rank += 100;
    if (member.id === TANK && mob.target !== TANK) rank -= 20;
    if (member.id === TANK && mob.kind === 'boss') rank -= 10;
    if (rank < lowest) {
      foe = mob;
      lowest = rank;
    }
  }
  return foe;
}

function useAbility(scene: Scene, situation: Situation, rooted: boolean): void {
  const { world, member } = situation;
  const { abilities, range: weaponRange } = templateOf(member);
  for (let index = 0; index < abilities.length; index++) {
    const ability = abilities[index] as Ability;
    const target = isReady(world, member, index) && AIMS[ability.effect](situation, ability);
    if (!target) continue;
    const friend = target.id < PARTY_SIZE;
    const thrown = friend || ability.effect === 'taunt' || ability.effect === 'hold';
    if (inReach(scene, member, target, thrown ? SPELL_RANGE : weaponRange)) {
      member.task =
        member.id === TANK ? 'tanking' : friend && target !== member ? 'healing' : 'attacking';
      begin(scene, member, index, target);
      return;
    }
    if (friend && !rooted) {
      stepToward(scene, member, target, RUN, true);
      return;
    }
  }
}

function takePlace(scene: Scene, member: Member, foe: Mob, near: boolean): void {
  const { world, layout } = scene;
  const tank = memberOf(world, TANK);
  if (member.role === 'healer' && isAlive(tank)) {
    if (!inReach(scene, member, tank, SPELL_RANGE - 1)) stepToward(scene, member, tank, RUN, true);
  } else if (!near) {
    stepToward(scene, member, foe, RUN, true);
  } else if (foe.kind === 'boss' && foe.target === TANK && member !== tank) {
    // Behind a boss, no cleave reaches.
    const behind = { x: foe.x + Math.sign(foe.x - tank.x), y: foe.y + Math.sign(foe.y - tank.y) };
    const exposed = distance(member, foe) <= 2 && distance(member, behind) > 0;
    if (exposed && layout.grid.isOpen(behind.x, behind.y, world.closed)) {
      stepToward(scene, member, behind, RUN, true);
    }
  }
}
