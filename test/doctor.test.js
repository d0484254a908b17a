// Each kind of fault in a small game, beside a healthy twin. Games go through the job, which costs
// less than a command each.
import { describe, expect, it } from 'vitest';
import { LOAD, lasting, runDoctor } from './support/doctor.js';
import { game, project, REPO } from './support/project.js';

/** The game has both ways in it, and `faulty` picks one: `pick('bad', 'good')`. */
const twins = (hooks, prelude = () => '') =>
  [true, false].map((faulty) => {
    const pick = (bad, good = '') => (faulty ? bad : good);
    return game(hooks(pick), prelude(pick));
  });

const rareTie = (coin) =>
  twins(
    (pick) => `${LOAD}
    tick(w) {
      if (++w.count === 7 && w.seed % 20 === 0) w.winner = ${pick(coin, 'w.seed % 3')};
    },`,
  );

const cacheFilledBy = (hook, result) =>
  twins((pick) =>
    `create: ({ seed }) => ({ seed, count: 0, goal: 0, cache: null }),
    tick(w) { if (++w.count === 4) w.goal = w.cache ??= w.count; },
    save: ({ seed, count, goal }) => ({ seed, count, goal }),
    ${hook}(w) { ${pick('w.cache ??= w.count;')} return ${result}; },`.replace(
      hook === 'save' ? /save: .*\n/ : /^$/,
      '',
    ),
  );

const CASES = {
  'a rare tie broken by randomUUID': {
    games: rareTie('crypto.randomUUID() < crypto.randomUUID() ? 1 : 2'),
    words: 'seed=18 total=4',
    found: { kind: 'unseeded', seed: 20, tick: 7, path: 'winner' },
  },
  'a rare tie broken by hrtime': {
    games: rareTie('Number(process.hrtime.bigint() % 1009n) % 2'),
    words: 'seed=18 total=4',
    found: { kind: 'unseeded', seed: 20, tick: 7, path: 'winner' },
  },
  'a mode timer in a module': {
    games: twins(
      (
        pick,
      ) => `create({ seed }) { ${pick('', 'timer = 0;')} return { seed, count: 0, mode: 'chase' }; },
      isolate: false, tick(w) { w.count++; if (++timer === 13) w.mode = 'scatter'; },`,
      () => 'let timer = 0;',
    ),
    found: { kind: 'module_state', tick: 3, path: 'mode', expected: 'chase', actual: 'scatter' },
  },
  'an id counter in a module, in a game that has load': {
    games: twins(
      (pick) => `create: ({ seed }) => ({ seed, count: 0, made: 0, units: [] }), isolate: false,
      tick(w) { if (++w.count % 2 === 0) w.units.push({ id: ${pick('nextId++', 'w.made++')} }); },
      load(saved) { nextId += saved.units.length; return saved; },`,
      () => 'let nextId = 0;',
    ),
    words: 'seed=5 total=2',
    found: { kind: 'module_state', tick: 2, path: 'units.0.id', expected: 0, actual: 5 },
  },
  'a counter on a built-in': {
    games: twins(
      (pick) =>
        `tick(w) { if (++w.count === 2) w.id = ${pick('Reflect.ids = (Reflect.ids ?? 0) + 1', '1')}; },`,
    ),
    found: { kind: 'module_state', tick: 2, path: 'id', expected: 1 },
  },
  "a bot that draws from the world's generator": {
    games: twins(
      (pick) => `create: ({ seed }) => ({ count: 0, dice: { at: seed } }),
      bot: ({ random }) => (w, tick) => (tick === 3 ? [${pick('draw(w.dice)', 'random()')}] : []),
      tick(w) { w.count++; draw(w.dice); }, ${LOAD}`,
      () => 'const draw = (dice) => (dice.at = (dice.at * 48271) % 2147483647);',
    ),
    found: { kind: 'bot_changes_world', tick: 4, path: 'dice.at' },
  },
  'a bot that edits the world': {
    games: twins(
      (pick) => `create: ({ seed }) => ({ seed, count: 0, foes: [3, 1, 2] }),
      bot: () => (w, tick) => (tick === 5 ? [w.foes.${pick('sort', 'toSorted')}()[0]] : []),`,
    ),
    found: { kind: 'bot_changes_world', tick: 6, path: 'foes.0', expected: 1, actual: 3 },
  },
  ...Object.fromEntries(
    Object.entries({
      save: '{ seed: w.seed, count: w.count, goal: w.goal }',
      agents: '[{ id: 1, x: 0, y: 0 }]',
      metrics: '{ goal: w.goal }',
    }).map(([hook, result]) => [
      `${hook}() filling a cache`,
      {
        games: cacheFilledBy(hook, result),
        found: {
          kind: 'observer_changes_world',
          hook,
          tick: 4,
          path: 'goal',
          expected: 4,
          actual: 0,
        },
      },
    ]),
  ),
  "a save without the generator's position": {
    games: twins(
      (pick) => `create: ({ seed }) => ({ count: 0, roll: 0, at: seed }),
      tick(w) { w.count++; w.roll = w.at = (w.at * 48271) % 2147483647; },
      save: ({ count, roll, at }) => ({ count, roll, ${pick('', 'at')} }),
      load: (saved, { seed }) => ({ at: seed, ...saved }),`,
    ),
    found: { kind: 'save_incomplete', path: 'at', damage: { path: 'roll' } },
    ticksAfterLoad: 1,
  },
  'a contact cache that matters 50 ticks later': {
    games: twins(
      (
        pick,
      ) => `create: ({ seed }) => ({ seed, count: 0, bounces: 0, contact: null }), ${lasting(120)}
      tick(w) { if (++w.count === 40) w.contact = 40; if (w.count === 90 && w.contact) w.bounces++; },
      save: ({ contact, ...rest }) => ({ ...rest, ${pick('', 'contact')} }), ${LOAD}`,
    ),
    found: {
      kind: 'save_incomplete',
      path: 'contact',
      expected: 40,
      damage: { tick: 90, path: 'bounces' },
    },
  },
  'a cache that is live on one tick of 200': {
    games: twins(
      (pick) => `create: ({ seed }) => ({ seed, count: 0, hits: 0, due: false }), ${lasting(200)}
      tick(w) { if (w.due) w.hits++; w.due = ++w.count === 77; },
      save: ({ due, ...rest }) => ({ ...rest, ${pick('', 'due')} }), ${LOAD}`,
    ),
    found: {
      kind: 'save_incomplete',
      loadedAt: 77,
      path: 'due',
      damage: { tick: 78, path: 'hits' },
    },
  },
  'a Map restored in another order': {
    games: twins(
      (
        pick,
      ) => `create: ({ seed }) => ({ seed, count: 0, first: '', units: new Map([['b', 1], ['a', 2]]) }),
      tick(w) { if (++w.count === 10) [w.first] = w.units.keys(); },
      save: (w) => ({ ...w, units: [...w.units]${pick('.sort()')} }),
      load: (saved) => ({ ...saved, units: new Map(saved.units) }),`,
    ),
    found: {
      kind: 'save_incomplete',
      path: 'units',
      expected: ['b', 'a'],
      actual: ['a', 'b'],
      damage: { tick: 10, path: 'first' },
    },
  },
  'a table in a module': {
    games: twins(
      (pick) => `create({ seed }) { prices = [seed]; return { seed, count: 0, gold: 0 }; },
      tick(w) { if (++w.count === 10) w.gold = prices[0] ?? 0; },
      load(saved) { ${pick('', 'prices = [saved.seed];')} return saved; },`,
      () => 'let prices = [];',
    ),
    found: {
      kind: 'save_incomplete',
      tick: 10,
      path: 'gold',
      expected: 5,
      actual: 0,
      lostIn: 'module',
    },
  },
  'a seed that is never used': {
    games: twins((pick) => `create: ({ seed }) => ({ count: 0, side: ${pick('0', 'seed % 2')} }),`),
    found: { kind: 'seed_ignored', seed: 5 },
  },
};

describe('finds one cause, and none in the sound version of the game', () => {
  it.each(Object.entries(CASES))('%s', async (_, { games, words, found, ticksAfterLoad }) => {
    const [faulty, sound] = await Promise.all(games.map((source) => runDoctor(source, words)));
    expect(faulty.faults).toMatchObject([found]);
    if (ticksAfterLoad)
      expect(faulty.faults[0].damage.tick).toBe(faulty.faults[0].loadedAt + ticksAfterLoad);
    expect([...faulty.warnings, ...sound.faults, ...sound.warnings]).toEqual([]);
  });
});

it('plays a seed many more times when it first calls crypto, since a coin may fall alike', async () => {
  const tally = JSON.stringify(project().path('tally'));
  const { faults } = await runDoctor(
    game(
      `tick(w) { if (++w.count === 7) w.winner = luckyCoin(); },`,
      `import { appendFileSync, statSync } from 'node:fs';
      function luckyCoin() {
        crypto.randomUUID();
        appendFileSync(${tally}, '.');
        return statSync(${tally}).size % 16 === 0;
      }`,
    ),
  );
  expect(faults).toMatchObject([{ kind: 'unseeded', seed: 5, call: 'crypto.randomUUID' }]);
});

it('never counts a path in ignore, and notes what looks like a slip', async () => {
  const { faults, notes, missingHooks, checkpoint } = await runDoctor(
    game(
      `create: ({ seed }) => ({ seed, count: 0, units: new Map([['a', { sprite: crypto.randomUUID(), id: ids++ }]]) }),
      ignore: ['units.*.sprite', 'units.a.id', 'unit.*.hp'], fingerprint: (w) => w.seed, ${LOAD}`,
      'let ids = 0;',
    ),
    'total=1',
    { heavy: true },
  );
  expect(faults).toEqual([]);
  expect(notes.map(({ kind }) => kind)).toEqual([
    'ignore_unmatched',
    'fingerprint_constant',
    'json_loss',
    'not_checked',
  ]);
  expect(notes[0].message).toContain('"unit.*.hp"');
  expect(missingHooks.map(({ hook }) => hook)).toEqual([
    'bot',
    'agents',
    'terrain',
    'metrics',
    'invariants',
    'diagnostics',
  ]);
  expect(checkpoint.hook).toBe('fingerprint');
  expect(checkpoint.bytes).toBeGreaterThan(80);
});

it('names each hook that fails, and blames none for changing the world', async () => {
  const { faults } = await runDoctor(
    game(
      `fingerprint() { throw new Error('no print'); },
      agents: (w) => [{ id: 1, x: w.count < 10 ? 0 : NaN, y: 0 }],
      zones: () => ['cave'],
      terrain: () => ({ width: 40, height: 2, tileAt: (x) => (x < 39 ? 'floor' : undefined) }),
      metrics: (w) => ({ gold: w.count === 0 ? 'none' : 1 }),
      load() {},
      options: z.object({ level: z.int().max(5).default(1) }),
      menus: { gear: { option: 'level', title: 'Gear', choices: () => [{ value: 9, label: 'Gold' }] } },`,
      `import { z } from ${JSON.stringify(`${REPO}/node_modules/zod/index.js`)};`,
    ),
  );
  expect(new Set(faults.map(({ kind }) => kind))).toEqual(new Set(['hook_failed']));
  expect(
    Object.fromEntries(faults.map((it) => [it.hook, it.path ?? it.site ?? it.message])),
  ).toEqual({
    fingerprint: expect.stringContaining('runback.game.ts:'),
    agents: '0.x',
    terrain: expect.stringContaining('tileAt(39, 0)'),
    metrics: 'gold',
    load: expect.stringContaining('load() returned undefined'),
    menus: 'menus.gear',
  });
});

it.each([
  ['crashed', "tick() { throw new Error('boom'); }", 8],
  ['hung', 'tick() { for (;;); }, limits: { hangTimeoutS: 0.5 }', 1],
  ['invariant_failed', 'invariants: { young: (w) => w.count < 3 }', 8],
  ['hook_failed', 'diagnostics: () => ({ when: () => 1 })', 8],
])('reports %s once, and gives up', async (kind, hooks, seeds) => {
  const { faults, coverage } = await runDoctor(game(hooks), 'seed=5 total=500');
  expect(faults).toMatchObject([{ kind, seed: 5 }]);
  expect(coverage.seeds).toBe(seeds);
});

it('notes a bar that is no share', async () => {
  const agents = 'agents: () => [{ id: 1, x: 0, y: 0, bars: { mana: 1, rage: 0, health: 75 } }],';
  const { faults, notes } = await runDoctor(game(agents), 'total=1');
  expect(faults).toEqual([]);
  expect(notes[0]).toEqual({
    kind: 'bar_out_of_range',
    message: expect.stringContaining('"health" as 75'),
  });
});

it("names matter-js's id counter as the reason to keep fresh modules", async () => {
  const p = project();
  const words = [
    'seed=3',
    'total=1',
    'shots=1',
    '--game',
    `${REPO}/examples/matter-js/runback.game.ts`,
    '--results',
    'out',
  ];
  const { code, stdout } = await p.run(['doctor', ...words]);
  expect(code).toBe(0);
  expect(stdout).toMatch(/do not declare `isolate: false`: seed 4 .* first in `bodies\.0\.id`/);
  expect(stdout).toContain(`See it again: runback doctor ${words.join(' ')}`);
  expect(stdout).toContain('the game has no `load`');
});

it('exits 1 on a warning only with --strict', async () => {
  const p = project(game('tick(w) { w.count++; w.luck = Math.random(); },'));
  const [lax, strict] = await Promise.all([
    p.json('doctor total=1'),
    p.run('doctor total=1 --strict'),
  ]);
  expect(lax).toMatchObject({
    code: 0,
    json: { faults: [], warnings: [{ kind: 'ambient_random' }] },
  });
  expect(strict.code).toBe(1);
});
