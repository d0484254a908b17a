// When each kind of ability is called for, and on whom.
import type { Ability, Effect } from '../party/abilities.js';
import { mobsAround } from '../sim/abilities.js';
import { percentOf } from '../sim/arithmetic.js';
import {
  auraOn,
  FULL,
  HEALER,
  healthOf,
  isAlive,
  type Member,
  type Mob,
  memberOf,
  mobOf,
  TANK,
  type Unit,
  type World,
} from '../sim/world.js';

/** What a member sees when it picks an ability. */
export interface Situation {
  world: World;
  member: Member;
  /** Nothing while it holds its fire. */
  foe: Mob | undefined;
  /** Who most needs its healing, if anyone does. */
  patient: Member | undefined;
}

const DIRE = 35;
/** A point of the tank's health counts for this many more than another's. */
const TANK_FIRST = 12;

/** The healer heals below the threshold. Others that can, do so only in dire need. */
export function triage(world: World, member: Member): Member | undefined {
  if (member.role === 'tank') return undefined;
  const onDuty = member.role === 'healer' || !isAlive(memberOf(world, HEALER));
  const threshold = onDuty ? world.tactics.healThreshold : DIRE - 10;
  const need = (it: Member) => healthOf(it) - (it.id === TANK ? TANK_FIRST : 0);
  let patient: Member | undefined;
  for (const it of world.party) {
    if (isAlive(it) && healthOf(it) < threshold && (!patient || need(it) < need(patient))) {
      patient = it;
    }
  }
  return patient;
}

type Aim = (situation: Situation, ability: Ability) => Unit | false | undefined;

function findMob(world: World, fits: (mob: Mob) => unknown): Mob | undefined {
  const id = world.engaged.find((it) => fits(mobOf(world, it)));
  return id === undefined ? undefined : mobOf(world, id);
}

const lacks = (unit: Unit, { name }: Ability, from: Member) =>
  !unit.auras.some((aura) => aura.name === name && aura.from === from.id);

const isHunted = (world: World, member: Member) =>
  findMob(world, (mob) => mob.target === member.id && !auraOn(mob, 'held'));

/** A healer spends on damage only what it will not miss. */
const prey = ({ member, foe, patient }: Situation) =>
  (member.role !== 'healer' || (!patient && member.resource > percentOf(FULL, 92))) && foe;

const overTime: Aim = ({ member, patient }, ability) =>
  patient && healthOf(patient) >= DIRE && lacks(patient, ability, member) && patient;

export const AIMS: Record<Effect, Aim> = {
  strike: prey,
  execute: (it) => it.foe && healthOf(it.foe) < 25 && prey(it),
  drain: (it) => healthOf(it.member) < 50 && prey(it),
  wound: (it, ability) =>
    it.foe && healthOf(it.foe) > 30 && lacks(it.foe, ability, it.member) && prey(it),
  sweep(it) {
    const enough = it.member.role === 'tank' ? 2 : 3;
    if (!it.foe || it.world.engaged.length < enough) return undefined;
    return mobsAround(it.world, it.foe).length >= enough && prey(it);
  },
  hold: ({ world, foe }) =>
    foe &&
    world.engaged.length >= 3 &&
    findMob(
      world,
      (mob) => mob !== foe && mob.kind !== 'boss' && mob.kind !== 'swarm' && mob.auras.length === 0,
    ),
  interrupt: ({ foe }) => foe?.cast != null && foe,
  taunt: ({ world, member }) =>
    member.role === 'tank' &&
    findMob(world, (mob) => mob.target !== member.id && !auraOn(mob, 'held')),
  fade: ({ world, member }) =>
    member.role !== 'tank' && isAlive(memberOf(world, TANK)) && isHunted(world, member) && member,
  guard: ({ world, member }) => healthOf(member) < DIRE && isHunted(world, member) && member,
  restore: ({ member }) => member.resource < percentOf(FULL, 20) && member,
  bloodPrice: ({ member }) =>
    member.resource < percentOf(FULL, 20) && healthOf(member) > 60 && member,
  heal: ({ patient }) => patient,
  groupHeal({ world, member, patient }) {
    if (!patient || healthOf(patient) < DIRE) return undefined;
    const hurt = (it: Member) => isAlive(it) && healthOf(it) < world.tactics.healThreshold + 10;
    return world.party.filter(hurt).length >= 4 && member;
  },
  renew: overTime,
  shield: ({ member, patient }, ability) => patient && lacks(patient, ability, member) && patient,
  raise: () => undefined,
  // It comes once in a run, so it is kept for those whom the party cannot do without.
  battleRaise: ({ world }) =>
    world.party.find((it) => it.role !== 'dps' && !isAlive(it) && it.risesAt === 0),
  lastRites: () => undefined,
};
