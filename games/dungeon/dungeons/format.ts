// What a dungeon's file holds. docs/dungeon.md shows how to write one.

export type Creature = 'brute' | 'swarm' | 'archer' | 'caster' | 'mender';

/** Times are in seconds from the start of the fight. */
export type Mechanic =
  /** Hits everyone close by on the side of the boss's target. */
  | { kind: 'cleave'; name: string; everyS: number }
  /** A pool under one of the party, which hurts whoever stays in it. */
  | { kind: 'ground'; name: string; everyS: number }
  /** Hits the whole party. */
  | { kind: 'nova'; name: string; everyS: number }
  | { kind: 'adds'; everyS: number; mobs: Creature[] }
  /** The boss's damage triples. */
  | { kind: 'enrage'; afterS: number };

interface Foes {
  name: string;
  /** A key that the party takes when the last of them dies. */
  drops?: string;
  /** They are not there until this has happened. */
  hiddenUntil?: string;
}

export interface PackMark extends Foes {
  kind: 'pack';
  mobs: Creature[];
  /** The mark of a pack that joins this one's fights, as this one joins its. */
  linkedTo?: string;
  /** The mark that it walks to and back from. */
  patrolsTo?: string;
}

export interface BossMark extends Foes {
  kind: 'boss';
  mechanics: Mechanic[];
  guards?: Creature[];
  /** It neither acts nor takes damage until this has happened. */
  wardedUntil?: string;
}

export interface TriggerMark {
  /** A `trigger` plays a set-piece. A `teleport` takes the party out of the dungeon. */
  kind: 'trigger' | 'teleport';
  name: string;
  /** The volume reaches this many tiles from the mark. */
  radius: number;
}

export interface BarrierMark {
  /** A `rockfall` has come down in half of all runs, and is not on the party's map. */
  kind: 'door' | 'rockfall';
  name: string;
  /** For a door. With a key, the tank unlocks it. Anything else opens it from afar. */
  opensWith?: string;
}

/**
 * What a character on the map stands for. `hiddenUntil`, `wardedUntil` and `opensWith` name
 * something that happens: a lever pulled, a trigger fired, a key taken, a boss or pack killed.
 */
export type Mark =
  PackMark | BossMark | TriggerMark | BarrierMark | { kind: 'lever' | 'waypoint'; name: string };

export interface Mode {
  /** Of the mobs, and by default of the party. */
  level: number;
  /** The mobs' strength, in per cent of a party member's in the usual gear for that level. */
  difficulty: number;
  /** The default gear ceiling, where it is not the usual one for the party's level. */
  ilvl?: number;
}

export interface Dungeon extends Mode {
  title: string;
  /** The wings of one map share its id. */
  mapId: number;
  wing?: string;
  heroic?: Mode;
  creatures: Record<Creature, string>;
  /** `#` or a space is wall, `.` floor, `~` water and `@` the entrance. The rest is in `legend`. */
  map: string;
  legend: Record<string, Mark>;
  /** The marks that the party goes to, in order: every boss, and the levers and triggers it needs. */
  route: string;
}
