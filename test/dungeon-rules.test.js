// The game's hooks, called directly, for what needs hundreds of cases or a look inside the world.
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { crypt } from '../games/dungeon/dungeons/crypt.ts';
import { DUNGEONS } from '../games/dungeon/dungeons/index.ts';
import { QUALITIES } from '../games/dungeon/party/gear.ts';
import { TEMPLATES } from '../games/dungeon/party/templates.ts';
import game from '../games/dungeon/runback.game.ts';
import { layoutOf } from '../games/dungeon/sim/layout.ts';
import { decode, encode } from '../src/state/encode.ts';
import { check } from './support/seeded.js';

const setupOf = (scenario, seed, options = {}) => ({
  scenario,
  seed,
  options: game.options.parse(options),
});
const partyOf = (seed, options) => game.create(setupOf('crypt', seed, options)).party;
const specOf = (member) => `${member.spec} ${member.class}`;
const seeds = fc.integer({ min: 1, max: 2 ** 32 - 1 });
const step = (world, inputs) => game.tick(world, inputs, { emit() {} });

test('a seed gives one party, of five classes, whatever its level and gear', () => {
  check(
    fc.property(seeds, fc.integer({ min: 1, max: 70 }), (seed, level) => {
      const party = partyOf(seed);
      expect(party.map(({ role }) => role)).toEqual(['tank', 'healer', 'dps', 'dps', 'dps']);
      expect(new Set(party.map((member) => member.class)).size).toBe(5);
      expect(partyOf(seed)).toEqual(party);
      expect(partyOf(seed, { level, ilvl: 'none' }).map(specOf)).toEqual(party.map(specOf));
    }),
    100,
  );
});

test('all 28 specs are rolled, each in its role and with its own template', () => {
  const rolled = { tank: new Set(), healer: new Set(), dps: new Set() };
  for (let seed = 1; seed <= 200; seed++) {
    for (const member of partyOf(seed)) {
      rolled[member.role].add(specOf(member));
      expect(specOf(TEMPLATES[member.template])).toBe(specOf(member));
    }
  }
  expect([...rolled.tank].sort()).toEqual([
    'bear druid',
    'protection paladin',
    'protection warrior',
  ]);
  expect([...rolled.healer].sort()).toEqual([
    'discipline priest',
    'holy paladin',
    'holy priest',
    'restoration druid',
    'restoration shaman',
  ]);
  expect(rolled.dps.size).toBe(20);
  expect(new Set([...rolled.tank, ...rolled.healer, ...rolled.dps]).size).toBe(28);
});

test('no slot passes the ceilings, and a quality by number is the same as by name', () => {
  const ranges = [70, 400, 5].map((max) => fc.integer({ min: 1, max }));
  check(
    fc.property(seeds, ...ranges, (seed, level, ilvl, quality) => {
      const gearOf = (options) =>
        partyOf(seed, { level, ilvl, ...options }).flatMap(({ gear }) => gear);
      const items = gearOf({ quality });
      expect(items).toHaveLength(50);
      expect(items.filter((item) => item.ilvl < 1 || item.ilvl > ilvl)).toEqual([]);
      expect(Math.max(...items.map((item) => QUALITIES.indexOf(item.quality)))).toBe(quality - 1);
      expect(gearOf({ quality: QUALITIES[quality - 1] })).toEqual(items);
    }),
    100,
  );
});

test.each([
  { ilvl: 0 },
  { ilvl: 2.5 },
  { quality: 6 },
  { quality: 'shiny' },
  { level: 71 },
  { pullSize: 4 },
])('%o is out of range', (options) => {
  expect(game.options.safeParse(options).success).toBe(false);
});

const FOUR = ['Brannoc', 'Ysolde', 'Fennick', 'Maelis'];
test.each([
  [
    'level',
    [...FOUR, 'Torvald'],
    'level= cannot go with party=: roster characters are never relevelled',
  ],
  [
    'ilvl',
    [...FOUR, 'Torvald'],
    'ilvl= cannot go with party=: roster characters are never regeared',
  ],
  [
    'quality',
    [...FOUR, 'Torvald'],
    'quality= cannot go with party=: roster characters are never regeared',
  ],
  ['relay', [...FOUR, 'Nobody'], 'The roster has no "Nobody". It has Brannoc, '],
  ['relay', [...FOUR, 'maelis'], 'Maelis is in party= twice'],
  ['relay', FOUR, 'party= takes five names, and has 4'],
])('%s= with party=%s is refused', (word, party, reason) => {
  const request = { ...setupOf('crypt', 1, { party }), given: ['party', word] };
  expect(game.refuse(request)).toContain(reason);
});

test('the game master reports a trigger on entering, and never a teleport', () => {
  const setup = setupOf('crypt', 1);
  const world = game.create(setup);
  const { marks, entrance } = layoutOf('crypt');
  const reportsAt = (bot, { x, y }) => {
    Object.assign(world.party[2], { x, y });
    return bot(world);
  };
  const relay = game.bot(setup);
  const bell = [{ type: 'areaTrigger', mark: 'T' }];
  const walk = [marks.X, marks.T, marks.T, entrance, marks.T];
  expect(walk.map((place) => reportsAt(relay, place))).toEqual([[], bell, [], [], bell]);
  expect(reportsAt(game.bot(setupOf('crypt', 1, { relay: false })), marks.T)).toEqual([]);
});

test('a trigger fires on an input, and only if someone stands in it', () => {
  const world = game.create(setupOf('crypt', 1));
  step(world, [{ type: 'areaTrigger', mark: 'T' }]);
  expect(world.happened).toEqual([]);
  expect(game.status(world).outcome).toBeUndefined();
  step(world, [{ type: 'areaTrigger', mark: 'X' }]);
  expect(game.status(world)).toMatchObject({
    outcome: 'disabled',
    reason: 'the party left by the crypt stair',
  });
});

test.each([
  ['crypt', { level: 17 }],
  ['spire', { heroic: true }],
])('%s %o, loaded from any save, goes on to the same whole numbers', (token, options) => {
  const setup = setupOf(token, 2, options);
  const bot = game.bot(setup);
  const world = game.create(setup);
  const saved = (it) => JSON.stringify(encode(game.save(it)));
  const fractions = [];
  let saves = 0;
  for (; !game.status(world).outcome && saves < 40; saves++) {
    const text = saved(world);
    JSON.parse(text, (key, value) => {
      if (key === '$number' || (typeof value === 'number' && !Number.isInteger(value)))
        fractions.push(key);
      return value;
    });
    const loaded = game.load(decode(JSON.parse(text)), setup);
    for (let tick = 0; tick < 97; tick++) {
      const inputs = bot(world);
      step(world, inputs);
      step(loaded, inputs);
    }
    expect(saved(loaded)).toBe(saved(world));
  }
  expect(saves).toBeGreaterThan(10);
  expect(fractions).toEqual([]);
});

const withMark = (mark, changes) => ({
  legend: { ...crypt.legend, [mark]: { ...crypt.legend[mark], ...changes } },
});
test.each([
  ['"@" is not on the map', { map: crypt.map.replace('@', '.') }],
  ['"z" is not on the map', withMark('z', { kind: 'lever', name: 'a lever' })],
  [
    'is walled off from the entrance',
    { map: crypt.map.replace('#11#', '####').replace('X@.', 'X@1') },
  ],
  ['the route has "Z", which is not in the legend', { route: 'AZ' }],
  ['the route has no boss', { route: 'L' }],
  ['Lord Ashgrave ("C") is not on the route', { route: 'ALB' }],
  ['Gate Shamblers ("a") has no mobs', withMark('a', { mobs: [] })],
  ['names the mark "y"', withMark('a', { linkedTo: 'y' })],
  ['waits for "a key"', withMark('1', { opensWith: 'a key' })],
])('a broken dungeon says: %s', (problem, changes) => {
  DUNGEONS.broken = { ...crypt, ...changes };
  onTestFinished(() => delete DUNGEONS.broken);
  expect(() => game.create(setupOf('broken', 1))).toThrow(problem);
});
