// Between fights: raising the dead, and resting.
import { templateOf } from '../party/templates.js';
import { begin, findAbility, isReady } from '../sim/abilities.js';
import { divide, percentOf, TICKS_PER_SECOND } from '../sim/arithmetic.js';
import { gain } from '../sim/combat.js';
import { inReach, stepToward, WALK } from '../sim/movement.js';
import {
  FULL,
  HEALER,
  healthOf,
  isAlive,
  type Member,
  memberOf,
  type Scene,
  type World,
} from '../sim/world.js';

/** Per cent of health and mana that a second of rest gives. */
const REST_GAIN = 4;
const RAISE_RANGE = 6;

const usesMana = (member: Member) => templateOf(member).resource === 'mana';

/** A rest begins below the threshold, and then lasts until everyone is whole. */
export function needsRest({ party, lead, tactics }: World): boolean {
  const threshold = lead.phase === 'resting' ? 100 : tactics.restThreshold;
  for (const member of party) {
    if (healthOf(member) < threshold) return true;
    if (divide(member.resource * 100, FULL) < threshold && usesMana(member)) return true;
  }
  return false;
}

export function rest({ world }: Scene): void {
  world.tally.restTicks++;
  for (const member of world.party) sitDown(world, member);
}

function sitDown(world: World, member: Member): void {
  member.task = 'resting';
  if (world.tick % TICKS_PER_SECOND !== 0) return;
  member.deeds++;
  member.hp = Math.min(member.maxHp, member.hp + percentOf(member.maxHp, REST_GAIN));
  if (usesMana(member)) gain(member, percentOf(FULL, REST_GAIN));
}

export function raiseTheDead(scene: Scene): void {
  const { world } = scene;
  const { party } = world;
  const dead = party.filter((member) => !isAlive(member) && member.risesAt === 0);
  // Whoever can raise others is raised first.
  const next = dead.find((member) => findAbility(member, 'raise') >= 0) ?? dead[0];
  const living = party.filter(isAlive);
  const raiser =
    living.find((member) => findAbility(member, 'raise') >= 0) ??
    living.find((member) => {
      const index = findAbility(member, 'battleRaise');
      return index >= 0 && isReady(world, member, index);
    });
  for (const member of living) if (member !== raiser || !next) sitDown(world, member);
  if (next && raiser) raise(scene, raiser, next);
  else if (next && party.every((member) => member.risesAt === 0)) {
    world.lead.gaveUp = `the dead cannot be raised: ${whyNoRaiser(world, next)}`;
  }
}

/** Raising is the healer's job, so its death is the one that matters. */
function whyNoRaiser(world: World, dead: Member): string {
  const healer = memberOf(world, HEALER);
  return isAlive(healer)
    ? `no one living can resurrect, and ${dead.name} was killed by ${dead.killer}`
    : `the healer was killed by ${healer.killer}, and no one living can resurrect`;
}

function raise(scene: Scene, raiser: Member, dead: Member): void {
  if (raiser.cast) return;
  const usual = findAbility(raiser, 'raise');
  const index = usual >= 0 ? usual : findAbility(raiser, 'battleRaise');
  raiser.task = 'raising';
  if (!inReach(scene, raiser, dead, RAISE_RANGE)) stepToward(scene, raiser, dead, WALK);
  else if (isReady(scene.world, raiser, index)) begin(scene, raiser, index, dead);
  else sitDown(scene.world, raiser);
}
