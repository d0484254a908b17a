// The world is plain data, apart from its random streams. All times are ticks.
import type { Random } from 'runback';
import type { Creature } from '../dungeons/format.js';
import type { Item } from '../party/gear.js';
import type { ClassName, Role } from '../party/specs.js';
import { divide, type Point } from './arithmetic.js';
import type { Layout } from './layout.js';

/** One for each system, so that a change to one leaves the others' draws as they were. */
export const STREAMS = ['patrols', 'partyHits', 'mobHits', 'mechanics', 'reflexes'] as const;
export type Streams = Record<(typeof STREAMS)[number], Random>;

export const PARTY_SIZE = 5;
export const TANK = 0;
export const HEALER = 1;
export const NOBODY = -1;
/** Of mana, rage and energy alike. */
export const FULL = 1000;

export interface Aura {
  name: string;
  /** `shield` soaks up `amount` damage, and `guard` takes `amount` per cent off it. */
  kind: 'wound' | 'renewal' | 'shield' | 'guard' | 'held';
  amount: number;
  until: number;
  from: number;
}

export interface Unit extends Point {
  /** The party has 0 to 4, and the mobs follow. */
  id: number;
  name: string;
  level: number;
  /** All damage, healing and health are percentages of it. */
  strength: number;
  hp: number;
  maxHp: number;
  target: number;
  stepAt: number;
  swingAt: number;
  readyAt: number;
  cast: { ability: number; target: number; endsAt: number } | null;
  auras: Aura[];
  task: string;
}

export interface Member extends Unit {
  class: ClassName;
  spec: string;
  role: Role;
  template: string;
  ilvl: number;
  gear: Item[];
  /** Mana, rage or energy, as its template says. */
  resource: number;
  /** When each of its template's abilities is ready. */
  cooldowns: number[];
  /** When a battle resurrection stands it up. 0: none is under way. */
  risesAt: number;
  /** When it will notice the ground that it stands in. 0: it stands in none. */
  noticesAt: number;
  killer: string | null;
  /** Useful things done so far. */
  deeds: number;
}

export interface Mob extends Unit {
  kind: Creature | 'boss';
  pack: number;
  home: Point;
  summoned: boolean;
  enraged: boolean;
  /** By party member. */
  threat: number[];
  tauntedUntil: number;
}

/** Mobs that fight as one. A boss and its guards are a pack too. */
export interface Pack {
  mark: string;
  name: string;
  boss: boolean;
  state: 'hidden' | 'idle' | 'fighting' | 'dead';
  mobs: number[];
  engagedAt: number;
  /** A patrol is on its way out, and not back. */
  outbound: boolean;
}

export interface Pool extends Point {
  name: string;
  from: number;
  until: number;
}

export interface Pull {
  /** The boss, if there is one in the fight, or else the first pack. */
  pack: string;
  boss: boolean;
  /** Packs that the tank meant to take. */
  packs: number;
  expected: number;
  met: number;
}

export type Phase =
  'moving' | 'pulling' | 'fighting' | 'fighting boss' | 'resting' | 'recovering' | 'paused';

/** What the party means to do, as its tank leads it. */
export interface Lead {
  phase: Phase;
  since: number;
  /** An index into the route. */
  objective: number;
  /** The last few tiles that the tank walked, oldest first. Pulls are drawn back to the first. */
  trail: Point[];
  /** The bits of the rockfalls that it has planned a way round. */
  avoids: number;
  /** The fewest steps to the objective so far, and when that was. */
  closest: number;
  closestAt: number;
  /** How many rungs of the recovery ladder have been tried since. */
  rung: number;
  paused: string | null;
  stalled: string | null;
  gaveUp: string | null;
}

export interface Tactics {
  pullSize: number;
  restThreshold: number;
  healThreshold: number;
}

export interface World {
  dungeon: string;
  heroic: boolean;
  tick: number;
  random: Streams;
  tactics: Tactics;
  party: Member[];
  mobs: Mob[];
  packs: Pack[];
  /** The ids of the living mobs that are in the fight. */
  engaged: number[];
  pools: Pool[];
  /** The bits of the doors and rockfalls that are in the way. */
  closed: number;
  /** Levers pulled, triggers fired, keys taken, packs and bosses killed: by name, in order. */
  happened: string[];
  pull: Pull | null;
  /** Why, while everyone is dead. */
  wipe: string | null;
  lead: Lead;
  tally: Record<'bosses' | 'kills' | 'pulls' | 'deaths' | 'wipes' | 'restTicks', number>;
}

/** What every rule needs during a tick. */
export interface Scene {
  world: World;
  layout: Layout;
  emit(type: string, data?: unknown): void;
}

export const memberOf = (world: World, id: number) => world.party[id] as Member;
export const mobOf = (world: World, id: number) => world.mobs[id - PARTY_SIZE] as Mob;
/** Where a pack is. One that outlived a wipe may have left its dead far behind. */
export function leaderOf(world: World, pack: Pack): Mob {
  for (const id of pack.mobs) if (isAlive(mobOf(world, id))) return mobOf(world, id);
  return mobOf(world, pack.mobs[0] as number);
}

export const packOf = (world: World, mob: Mob) => world.packs[mob.pack] as Pack;
export const isAlive = (unit: Unit) => unit.hp > 0;
export const healthOf = (unit: Unit) => divide(unit.hp * 100, unit.maxHp);
export const auraOn = (unit: Unit, kind: Aura['kind']) =>
  unit.auras.find((aura) => aura.kind === kind);

export function newUnit(
  { id, name, level, strength }: Pick<Unit, 'id' | 'name' | 'level' | 'strength'>,
  { x, y }: Point,
  maxHp: number,
): Unit {
  return {
    id,
    name,
    level,
    strength,
    x,
    y,
    hp: maxHp,
    maxHp,
    target: NOBODY,
    stepAt: 0,
    swingAt: 0,
    readyAt: 0,
    cast: null,
    auras: [],
    task: 'waiting',
  };
}
