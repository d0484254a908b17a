// Damage, healing, threat and death.
import type { Random } from 'runback';
import { templateOf } from '../party/templates.js';
import { clamp, divide, percentOf } from './arithmetic.js';
import type { Placed } from './layout.js';
import { happen, isWarded } from './script.js';
import {
  auraOn,
  FULL,
  isAlive,
  type Member,
  type Mob,
  mobOf,
  NOBODY,
  packOf,
  type Scene,
  type Unit,
} from './world.js';

const CRIT_CHANCE = 10;
const RAGE_FOR_A_BLOW = 35;

/** `power` is in per cent of the attacker's strength. 0 is a miss, which is likelier against a higher level. */
export function rollHit(random: Random, attacker: Unit, defender: Unit, power: number): number {
  const roll = random.int(0, 99);
  const amount = percentOf(percentOf(attacker.strength, power), random.int(85, 115));
  if (roll < clamp(5 + 2 * (defender.level - attacker.level), 1, 60)) return 0;
  return roll >= 100 - CRIT_CHANCE ? percentOf(amount, 175) : amount;
}

/** `threat` is in per cent of the damage. */
export function hurtMob(scene: Scene, by: Member, mob: Mob, amount: number, threat = 100): void {
  if (!isAlive(mob) || amount === 0 || isWarded(scene, mob)) return;
  if (isAlive(by)) addThreat(mob, by, percentOf(amount, threat));
  by.deeds++;
  mob.hp = Math.max(0, mob.hp - amount);
  if (!isAlive(mob)) killMob(scene, mob);
  else if (auraOn(mob, 'held')) mob.auras = mob.auras.filter(({ kind }) => kind !== 'held');
}

function addThreat(mob: Mob, by: Member, amount: number): void {
  mob.threat[by.id] = (mob.threat[by.id] as number) + percentOf(amount, templateOf(by).threat);
}

function killMob(scene: Scene, mob: Mob): void {
  const { world, layout } = scene;
  fall(mob);
  world.engaged = world.engaged.filter((id) => id !== mob.id);
  if (!mob.summoned) world.tally.kills++;
  const pack = packOf(world, mob);
  if (mob.kind === 'boss') {
    world.tally.bosses++;
    scene.emit('milestone', { name: mob.name });
  }
  if (pack.mobs.some((id) => isAlive(mobOf(world, id)) && !mobOf(world, id).summoned)) return;
  pack.state = 'dead';
  happen(scene, 'kill', pack.name);
  const mark = layout.marks[pack.mark] as Placed;
  if ('drops' in mark && mark.drops) happen(scene, 'key', mark.drops);
}

/** Armour stops only a blow that is no `spell`, and a spell's name goes into the record. */
export function hurtMember(scene: Scene, by: Mob, member: Member, raw: number, spell?: string) {
  if (!isAlive(member)) return;
  const template = templateOf(member);
  let amount = percentOf(by.enraged ? 3 * raw : raw, spell ? 100 : 100 - template.armour);
  for (const aura of member.auras) {
    if (aura.kind === 'guard') amount = percentOf(amount, 100 - aura.amount);
    if (aura.kind === 'shield') {
      const soaked = Math.min(amount, aura.amount);
      aura.amount -= soaked;
      amount -= soaked;
    }
  }
  if (template.resource === 'rage') gain(member, RAGE_FOR_A_BLOW);
  member.hp = Math.max(0, member.hp - amount);
  if (!isAlive(member)) killMember(scene, member, by, spell);
}

function killMember({ world, emit }: Scene, member: Member, by: Mob, spell?: string): void {
  fall(member);
  member.killer = by.name;
  for (const id of world.engaged) mobOf(world, id).threat[member.id] = 0;
  world.tally.deaths++;
  const onBoss = world.pull?.boss ?? false;
  emit('death', { name: member.name, role: member.role, killer: by.name, spell, onBoss });
}

function fall(unit: Unit): void {
  unit.cast = null;
  unit.auras = [];
  unit.target = NOBODY;
  unit.task = 'dead';
}

/** Every mob in the fight resents a healer. */
export function heal({ world }: Scene, by: Member, member: Member, amount: number): void {
  const healed = isAlive(member) ? Math.min(amount, member.maxHp - member.hp) : 0;
  if (healed === 0) return;
  member.hp += healed;
  by.deeds++;
  if (!isAlive(by)) return;
  for (const id of world.engaged) {
    addThreat(mobOf(world, id), by, divide(healed, 2 * world.engaged.length));
  }
}

export function gain(member: Member, amount: number): void {
  member.resource = clamp(member.resource + amount, 0, FULL);
}
