import { memberFights } from '../ai/fight.js';
import { leadParty } from '../ai/lead.js';
import { templateOf } from '../party/templates.js';
import { advanceCast, findAbility, PULSE_TICKS, RISE_TICKS, standUp } from './abilities.js';
import { endFight, stirIdlePacks } from './aggro.js';
import { type Point, percentOf, TICKS_PER_SECOND } from './arithmetic.js';
import { gain, heal, hurtMember, hurtMob } from './combat.js';
import { mobActs } from './mobs.js';
import { poolAt } from './movement.js';
import { type AreaTrigger, fireTrigger } from './script.js';
import { isAlive, type Member, type Mob, memberOf, mobOf, type Scene } from './world.js';

/** A second's gain, in a fight and outside one. */
const REGENERATION = { mana: [4, 8], energy: [100, 100], rage: [0, -20] } as const;
/** A second's damage, in per cent of the boss's strength. */
const POOL_POWER = 90;

export function advance(scene: Scene, inputs: AreaTrigger[]): void {
  const { world, layout } = scene;
  for (const input of inputs) fireTrigger(scene, input);
  if (world.tick % 2 === 0) stirIdlePacks(scene);
  for (const member of world.party) keepUp(scene, member);
  if (!world.wipe) leadParty(scene);
  if (world.pull) {
    for (const member of world.party) {
      if (isAlive(member) && world.engaged.length > 0) memberFights(scene, member);
    }
    // A death replaces the list, so this one stays whole while it is walked.
    for (const id of world.engaged) {
      const mob = mobOf(world, id);
      if (mob.auras.length > 0) pulseAuras(scene, mob);
      if (isAlive(mob)) mobActs(scene, mob);
    }
    if (world.pools.length > 0) world.pools = world.pools.filter(({ until }) => until > world.tick);
    const cleared = world.tally.bosses === layout.bosses.length;
    if (!cleared && !world.party.some(isAlive)) wipe(scene);
    else if (cleared || world.engaged.length === 0) endFight(scene);
  }
  world.tick++;
}

function keepUp(scene: Scene, member: Member): void {
  const { world } = scene;
  if (!isAlive(member)) {
    if (member.risesAt === 0 || world.tick < member.risesAt) return;
    standUp(scene, member, world.pull ? member : (world.lead.trail[0] as Point), true);
    world.wipe = null;
  }
  if (member.auras.length > 0) pulseAuras(scene, member);
  advanceCast(scene, member);
  if (world.tick % TICKS_PER_SECOND !== 0) return;
  gain(member, REGENERATION[templateOf(member).resource][world.pull ? 0 : 1]);
  const pool = poolAt(world, member);
  if (!pool) return;
  const boss = mobOf(world, pool.from);
  hurtMember(scene, boss, member, percentOf(boss.strength, POOL_POWER), pool.name);
}

function pulseAuras(scene: Scene, unit: Member | Mob): void {
  const { world } = scene;
  for (const { kind, amount, until, from } of unit.auras) {
    if ((until - world.tick) % PULSE_TICKS !== 0) continue;
    if (kind === 'wound') hurtMob(scene, memberOf(world, from), unit as Mob, amount);
    if (kind === 'renewal') heal(scene, memberOf(world, from), unit as Member, amount);
  }
  const lasts = ({ until }: { until: number }) => until > world.tick;
  if (!unit.auras.every(lasts)) unit.auras = unit.auras.filter(lasts);
}

function wipe(scene: Scene): void {
  const { world, emit } = scene;
  const { boss, pack } = world.pull as NonNullable<typeof world.pull>;
  world.wipe = boss ? `party wiped on ${pack}` : `party wiped to trash: ${pack}`;
  world.tally.wipes++;
  endFight(scene);
  emit('wipe', { pack, boss });
  readLastRites(scene);
}

/** A rite prepared before the fight stands up one who can raise the rest. */
function readLastRites({ world }: Scene): void {
  const raiser = world.party.find((member) => findAbility(member, 'raise') >= 0);
  for (const member of world.party) {
    const index = findAbility(member, 'lastRites');
    const rite = templateOf(member).abilities[index];
    if (!raiser || !rite || world.tick < (member.cooldowns[index] as number)) continue;
    member.cooldowns[index] = world.tick + rite.cooldown;
    raiser.risesAt = world.tick + RISE_TICKS;
    return;
  }
}
