// The world as Runback's hooks see it. Nothing here changes it.
import type { Agent, Status, Terrain } from 'runback';
import { roleOf } from './party/specs.js';
import { templateOf } from './party/templates.js';
import { divide, TICKS_PER_SECOND } from './sim/arithmetic.js';
import { layoutOf } from './sim/layout.js';
import { poolAt } from './sim/movement.js';
import {
  FULL,
  HEALER,
  healthOf,
  isAlive,
  type Member,
  memberOf,
  mobOf,
  PARTY_SIZE,
  packOf,
  TANK,
  type Unit,
  type World,
} from './sim/world.js';

export function status(world: World): Status {
  const { lead, tally, wipe } = world;
  const won = tally.bosses === layoutOf(world.dungeon).bosses.length;
  return {
    outcome: won ? 'won' : lead.gaveUp ? 'disabled' : undefined,
    reason: wipe ?? lead.gaveUp ?? undefined,
    progress: tally.kills + lead.objective,
    state: wipe ? 'wiped' : lead.phase,
    wiped: wipe !== null,
    paused: lead.paused ?? undefined,
    stalled: lead.stalled ?? undefined,
  };
}

export function* agents(world: World): Iterable<Agent> {
  for (const member of world.party) {
    const { id, name, x, y, task, hp, maxHp, deeds } = member;
    const bars = { health: hp / maxHp, [templateOf(member).resource]: member.resource / FULL };
    yield { id, name, x, y, team: 'party', task, bars, work: deeds, still: !isAlive(member) };
  }
  for (const mob of world.mobs) {
    if (!isAlive(mob) || packOf(world, mob).state === 'hidden') continue;
    const { id, name, x, y, task, hp, maxHp } = mob;
    // Mobs stand, patrol and crowd round the tank by design.
    const team = mob.kind === 'boss' ? 'bosses' : 'mobs';
    yield { id, name, x, y, team, task, bars: { health: hp / maxHp }, still: true };
  }
}

const COLORS = {
  wall: '#2b2d36',
  floor: '#b9b2a2',
  water: '#4f86b5',
  door: '#9a6426',
  rockfall: '#6d665c',
  pool: '#d2552f',
};

export function terrain(world: World): Terrain {
  const { grid, doors } = layoutOf(world.dungeon);
  return {
    width: grid.width,
    height: grid.height,
    tileAt(x, y) {
      const barrier = grid.barrierAt(x, y) & world.closed;
      if (barrier) return barrier & doors ? 'door' : 'rockfall';
      const ground = grid.groundAt(x, y);
      return ground === 'floor' && poolAt(world, { x, y }) ? 'pool' : ground;
    },
    blocked: ['wall', 'water', 'door', 'rockfall'],
    colors: COLORS,
  };
}

const resourceOf = (member: Member) => divide(member.resource * 100, FULL);

export function metrics(world: World) {
  const { bosses, pulls, deaths, wipes, restTicks } = world.tally;
  return {
    bosses,
    pulls,
    deaths,
    wipes,
    tankHealth: healthOf(memberOf(world, TANK)),
    healerMana: resourceOf(memberOf(world, HEALER)),
    restSeconds: divide(restTicks, TICKS_PER_SECOND),
    seconds: divide(world.tick, TICKS_PER_SECOND),
  };
}

const inBounds = (value: number, max: number) =>
  (value | 0) === value && value >= 0 && value <= max;

/** Mobs outside the fight are whole and at their posts or on their patrols. */
function allInPlay(world: World, holds: (unit: Unit) => boolean): boolean {
  return world.party.every(holds) && world.engaged.every((id) => holds(mobOf(world, id)));
}

export const invariants = {
  'health is a whole number within its bar': (world: World) =>
    allInPlay(world, ({ hp, maxHp }) => inBounds(hp, maxHp)),
  'mana is a whole number within its bar': (world: World) =>
    world.party.every(({ resource }) => inBounds(resource, FULL)),
  'nobody stands in a wall': (world: World) => {
    const { grid } = layoutOf(world.dungeon);
    return allInPlay(world, ({ x, y }) => grid.isOpen(x, y, world.closed));
  },
  'the dead neither fight nor cast': (world: World) =>
    allInPlay(world, (unit) => isAlive(unit) || (unit.id < PARTY_SIZE && unit.cast === null)),
};

export function diagnostics(world: World) {
  const { route, bosses, grid } = layoutOf(world.dungeon);
  const { lead } = world;
  const nameOf = (id: number) =>
    (id < PARTY_SIZE ? world.party[id] : mobOf(world, id))?.name ?? null;
  const left = route.slice(lead.objective).filter(({ name }) => !world.happened.includes(name));
  const [goal] = left;
  return {
    party: world.party.map((member) => {
      const { name, spec, role, level, ilvl, template } = member;
      const specRole = roleOf(member) ?? role;
      const mismatch = specRole !== role && { roleMismatch: true, specRole };
      return { name, class: member.class, spec, role, level, ilvl, template, ...mismatch };
    }),
    members: world.party.map((member) => ({
      name: member.name,
      x: member.x,
      y: member.y,
      health: healthOf(member),
      [templateOf(member).resource]: resourceOf(member),
      target: nameOf(member.target),
      task: member.task,
    })),
    phase: lead.phase,
    pull: world.pull,
    route: {
      next: goal?.name ?? null,
      steps: goal ? grid.steps(memberOf(world, TANK), goal, 0) : 0,
      left: left.map(({ name }) => name),
    },
    bossesLeft: bosses.filter((name) =>
      world.mobs.some((mob) => mob.name === name && isAlive(mob)),
    ),
  };
}
