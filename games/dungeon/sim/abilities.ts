// What the party's abilities cost and do. When to use which is in ai/.
import type { Ability, Effect } from '../party/abilities.js';
import { templateOf } from '../party/templates.js';
import { distance, divide, type Point, percentOf, seconds } from './arithmetic.js';
import { gain, heal, hurtMob, rollHit } from './combat.js';
import { SWING_TICKS } from './mobs.js';
import {
  type Aura,
  auraOn,
  FULL,
  isAlive,
  type Member,
  type Mob,
  memberOf,
  mobOf,
  PARTY_SIZE,
  type Scene,
  type Unit,
  type World,
} from './world.js';

/** No two abilities follow each other faster. */
const GLOBAL_COOLDOWN = 7;
const RAGE_FOR_A_SWING = 80;
const SWEEP_RADIUS = 2;
/** Wounds and renewals act this many times, once in each period. */
const PULSES = 6;
export const PULSE_TICKS = seconds(2);
/** From a battle resurrection until its target stands. It is shorter than the wipe's grace. */
export const RISE_TICKS = seconds(8);

const abilityOf = (member: Member, index: number) => templateOf(member).abilities[index] as Ability;

/** Its index in the member's template, or -1. */
export const findAbility = (member: Member, effect: Effect) =>
  templateOf(member).abilities.findIndex((ability) => ability.effect === effect);

export function isReady(world: World, member: Member, index: number): boolean {
  const affordable = member.resource >= abilityOf(member, index).cost;
  return affordable && world.tick >= (member.cooldowns[index] as number);
}

export function begin(scene: Scene, member: Member, index: number, target: Unit): void {
  const { tick } = scene.world;
  member.readyAt = tick + GLOBAL_COOLDOWN;
  member.cast = { ability: index, target: target.id, endsAt: tick + abilityOf(member, index).cast };
  advanceCast(scene, member);
}

export function advanceCast(scene: Scene, member: Member): void {
  const { world } = scene;
  const { cast } = member;
  if (!cast || world.tick < cast.endsAt) return;
  member.cast = null;
  const ability = abilityOf(member, cast.ability);
  const target =
    cast.target < PARTY_SIZE ? memberOf(world, cast.target) : mobOf(world, cast.target);
  const raises = ability.effect === 'raise' || ability.effect === 'battleRaise';
  // The target died, was raised or went home while the cast was under way.
  if (isAlive(target) === raises) return;
  if (target.id >= PARTY_SIZE && !world.engaged.includes(target.id)) return;
  gain(member, -ability.cost);
  member.cooldowns[cast.ability] = world.tick + ability.cooldown;
  EFFECTS[ability.effect](scene, member, target as Member & Mob, ability);
}

export function swing(scene: Scene, member: Member, mob: Mob): void {
  const { swing: power, resource } = templateOf(member);
  member.swingAt = scene.world.tick + SWING_TICKS;
  hurtMob(scene, member, mob, rollHit(scene.world.random.partyHits, member, mob, power));
  if (resource === 'rage') gain(member, RAGE_FOR_A_SWING);
}

/** Whom a sweep at `centre` hits. It spares those that are held. */
export function mobsAround(world: World, centre: Point): Mob[] {
  return world.engaged
    .map((id) => mobOf(world, id))
    .filter((mob) => distance(mob, centre) <= SWEEP_RADIUS && !auraOn(mob, 'held'));
}

export function standUp({ emit }: Scene, member: Member, at: Point, battle: boolean): void {
  const hp = percentOf(member.maxHp, 35);
  const resource = percentOf(FULL, 35);
  Object.assign(member, { x: at.x, y: at.y, hp, resource, risesAt: 0, task: 'waiting' });
  emit('resurrection', { name: member.name, battle });
}

/** An effect's target is a party member or a mob, as the effect needs. */
type Apply = (scene: Scene, by: Member, target: Member & Mob, ability: Ability) => void;

function strike(scene: Scene, by: Member, mob: Mob, { power, threat }: Ability): void {
  hurtMob(scene, by, mob, rollHit(scene.world.random.partyHits, by, mob, power), threat);
}

const leaves =
  (kind: Aura['kind'], ticks: number, amountOf: (by: Member, power: number) => number): Apply =>
  ({ world }, by, target, { name, power }) => {
    const until = world.tick + ticks;
    target.auras.push({ name, kind, amount: amountOf(by, power), until, from: by.id });
    if (kind === 'held') target.cast = null;
  };

const scaled = (by: Member, power: number) => percentOf(by.strength, power);
const inPulses = (by: Member, power: number) => divide(scaled(by, power), PULSES);

const EFFECTS: Record<Effect, Apply> = {
  strike,
  execute: strike,
  sweep(scene, by, target, ability) {
    for (const mob of mobsAround(scene.world, target)) strike(scene, by, mob, ability);
  },
  drain(scene, by, target, ability) {
    const before = target.hp;
    strike(scene, by, target, ability);
    heal(scene, by, by, before - target.hp);
  },
  wound: leaves('wound', PULSES * PULSE_TICKS, inPulses),
  hold: leaves('held', seconds(20), () => 0),
  interrupt({ world }, _by, target) {
    target.cast = null;
    target.readyAt = Math.max(target.readyAt, world.tick + seconds(4));
  },
  taunt({ world }, by, target) {
    target.threat[by.id] = Math.max(...target.threat);
    target.target = by.id;
    target.tauntedUntil = world.tick + seconds(3);
  },
  fade({ world }, by) {
    for (const id of world.engaged) mobOf(world, id).threat[by.id] = 0;
  },
  guard: leaves('guard', seconds(10), (_by, power) => power),
  heal: (scene, by, target, { power }) => heal(scene, by, target, scaled(by, power)),
  groupHeal(scene, by, _target, { power }) {
    for (const member of scene.world.party) heal(scene, by, member, scaled(by, power));
  },
  renew: leaves('renewal', PULSES * PULSE_TICKS, inPulses),
  shield: leaves('shield', seconds(15), scaled),
  restore: (_scene, by, _target, { power }) => gain(by, percentOf(FULL, power)),
  bloodPrice(_scene, by, _target, { power }) {
    by.hp = Math.max(1, by.hp - percentOf(by.maxHp, power));
    gain(by, percentOf(FULL, power));
  },
  raise: (scene, by, target) => standUp(scene, target, by, false),
  battleRaise({ world }, _by, target) {
    target.risesAt = world.tick + RISE_TICKS;
  },
  // The dead cast nothing: this one is spent by the wipe itself.
  lastRites() {},
};
