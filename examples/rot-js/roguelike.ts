// A roguelike: take the stairs down through every floor, and stay alive.
// Like most rot-js games, it draws all its luck from the global ROT.RNG.
import * as ROT from 'rot-js';

export const WIDTH = 40;
export const HEIGHT = 20;
export const FLOORS = 4;
export const POTION_HP = 12;
const SIGHT = 6;

/** Each floor adds the next kind to those above it. */
const MONSTERS = [
  { kind: 'rat', maxHp: 3, damage: 2 },
  { kind: 'goblin', maxHp: 6, damage: 4 },
  { kind: 'troll', maxHp: 12, damage: 7 },
];

export interface Point {
  x: number;
  y: number;
}

export interface Creature extends Point {
  id: string;
  kind: string;
  hp: number;
  maxHp: number;
  damage: number;
}

export interface Level {
  depth: number;
  /** `#` is wall and `.` is floor. */
  rows: string[];
  stairs: Point;
  potions: Point[];
  monsters: (Creature & { awake: boolean })[];
}

export interface World {
  hero: Creature & { potions: number; kills: number };
  level: Level;
  monstersPerFloor: number;
  escaped: boolean;
  killedBy?: string;
}

/** Stepping into a monster attacks it. */
export type Command = { type: 'step'; dx: number; dy: number } | { type: 'drink' | 'descend' };

type Report = (event: string, data: object) => void;

export const distance = (a: Point, b: Point) => Math.abs(a.x - b.x) + Math.abs(a.y - b.y);
export const isFloor = (level: Level, x: number, y: number) => level.rows[y]?.[x] === '.';

/** The tiles to walk, not counting `from`. */
export function findPath(level: Level, from: Point, to: Point): Point[] {
  const path: Point[] = [];
  const search = new ROT.Path.AStar(to.x, to.y, (x, y) => isFloor(level, x, y), { topology: 4 });
  search.compute(from.x, from.y, (x, y) => path.push({ x, y }));
  return path.slice(1);
}

/** Those of `things` that the hero can see. */
export function inSight<T extends Point>({ hero, level }: World, things: T[]): T[] {
  const near = things.filter((thing) => distance(thing, hero) <= SIGHT);
  if (near.length === 0) return [];
  const lit = new Set<number>();
  const fov = new ROT.FOV.RecursiveShadowcasting((x, y) => isFloor(level, x, y));
  fov.compute(hero.x, hero.y, SIGHT, (x, y) => lit.add(y * WIDTH + x));
  return near.filter(({ x, y }) => lit.has(y * WIDTH + x));
}

function digLevel(depth: number, monsterCount: number): { level: Level; start: Point } {
  const tiles = Array.from({ length: HEIGHT }, () => Array<string>(WIDTH).fill('#'));
  const open: Point[] = [];
  new ROT.Map.Digger(WIDTH, HEIGHT, { dugPercentage: 0.3 }).create((x, y, wall) => {
    if (wall) return;
    tiles[y][x] = '.';
    open.push({ x, y });
  });
  // Tiles arrive column by column, so the first and last lie at opposite ends of the map.
  const [start, stairs] = [open[0], open[open.length - 1]];
  const spots = ROT.RNG.shuffle(open.slice(1, -1));
  const potions = spots.splice(0, 2);
  const monsters = spots.slice(0, monsterCount).map((spot, index) => {
    const type = MONSTERS[ROT.RNG.getUniformInt(0, Math.min(depth, MONSTERS.length) - 1)];
    return { id: `${type.kind}-${depth}-${index}`, ...type, ...spot, hp: type.maxHp, awake: false };
  });
  const rows = tiles.map((row) => row.join(''));
  return { level: { depth, rows, stairs, potions, monsters }, start };
}

export function newGame(options: { potions: number; monsters: number }): World {
  const { level, start } = digLevel(1, options.monsters);
  const stats = { hp: 30, maxHp: 30, damage: 6, potions: options.potions, kills: 0 };
  const hero = { id: 'hero', kind: 'hero', ...start, ...stats };
  return { hero, level, monstersPerFloor: options.monsters, escaped: false };
}

function attack(attacker: Creature, target: Creature) {
  target.hp = Math.max(0, target.hp - ROT.RNG.getUniformInt(0, attacker.damage));
}

function step({ hero, level }: World, to: Point, report: Report) {
  const monster = level.monsters.find((other) => distance(other, to) === 0);
  if (monster) {
    attack(hero, monster);
    if (monster.hp > 0) return;
    level.monsters.splice(level.monsters.indexOf(monster), 1);
    hero.kills++;
    report('kill', { kind: monster.kind, floor: level.depth });
  } else if (isFloor(level, to.x, to.y)) {
    Object.assign(hero, to);
    const potion = level.potions.findIndex((spot) => distance(spot, to) === 0);
    if (potion === -1) return;
    level.potions.splice(potion, 1);
    hero.potions++;
  }
}

function descend(world: World, report: Report) {
  if (world.level.depth === FLOORS) {
    world.escaped = true;
    return;
  }
  const { level, start } = digLevel(world.level.depth + 1, world.monstersPerFloor);
  world.level = level;
  Object.assign(world.hero, start);
  report('descend', { floor: level.depth });
}

function moveMonsters(world: World) {
  const { hero, level } = world;
  const asleep = level.monsters.filter((monster) => !monster.awake);
  for (const monster of inSight(world, asleep)) monster.awake = true;
  for (const monster of level.monsters.filter(({ awake }) => awake)) {
    if (distance(monster, hero) === 1) {
      attack(monster, hero);
      if (hero.hp === 0) world.killedBy ??= monster.kind;
      continue;
    }
    const [next] = findPath(level, monster, hero);
    if (next && level.monsters.every((other) => distance(other, next) > 0)) {
      Object.assign(monster, next);
    }
  }
}

export function playTurn(world: World, command: Command, report: Report) {
  const { hero, level } = world;
  if (command.type === 'step') {
    step(world, { x: hero.x + command.dx, y: hero.y + command.dy }, report);
  } else if (command.type === 'drink' && hero.potions > 0) {
    report('drink', { hp: hero.hp });
    hero.potions--;
    hero.hp = Math.min(hero.maxHp, hero.hp + POTION_HP);
  } else if (command.type === 'descend' && distance(hero, level.stairs) === 0) {
    descend(world, report);
  }
  if (!world.escaped) moveMonsters(world);
}
