import { expect, test } from 'vitest';
import { freePort } from './support/free-port.js';
import { game, project } from './support/project.js';
import { redisTest, startRedis, startWorker } from './support/redis.js';
import { expectReplays, playPlan } from './support/runs.js';

const leaking = (value, prelude, hooks = '') =>
  game(
    `create: ({ seed }) => ({ seed, count: 0, value: ${value} }), diagnostics: (w) => w.value, ${hooks}`,
    prelude,
  );
const OPT_OUT = 'isolate: false,';
const COUNTER = ['nextId++', 'let nextId = 0;'];
const FIRST_SEED_CACHE = ['(map ??= seed)', 'let map;'];
const RARE_LEAK = ['seed === 190 ? ++table.bonus : table.bonus', 'const table = { bonus: 0 };'];
const LEAK_THEN_CRASH = [
  'seed === 20 ? ++bonus : seed % 10 === 3 ? null.boom : bonus',
  'let bonus = 0;',
];
const LEAKS = [
  ['a counter', 40, COUNTER, () => 0],
  ['a cache of the first seed', 40, FIRST_SEED_CACHE, (seed) => seed],
  ['a table that one late seed changes', 200, RARE_LEAK, (seed) => Number(seed === 190)],
];
const codes = ({ warnings }) => warnings.map(({ code }) => code);
const values = (records) => records.map(({ seed, diagnostics }) => [seed, diagnostics]);
const expected = (total, value) =>
  Array.from({ length: total }, (_, index) => [index + 1, value(index + 1)]);

test.each(LEAKS)('by default, %s reaches no other run', async (_name, total, leak, value) => {
  const { json, records } = await playPlan(project(leaking(...leak)), `total=${total}`);
  expect(json).toMatchObject({ isolate: true, warnings: [] });
  expect(values(records)).toEqual(expected(total, value));
});

test('nothing that a run leaves on a built-in or on the process reaches another', async () => {
  const prelude = `import * as z from 'zod';
    z.string().meta({ id: 'name' });
    Object.defineProperty(Array.prototype, 'last', { get() { return this.at(-1); } });
    const floor = Math.floor;
    Math.floor = (x) => floor(x) + (x === 0.5 ? 1 : 0);
    process.on('save', () => {});
    function memo() {}`;
  const value = `[
    [7].last, Math.floor(0.5), process.listenerCount('save'), memo.n = (memo.n ?? 0) + 1,
    globalThis.n = (globalThis.n ?? 0) + 1, Math.n = (Math.n ?? 0) + 1,
    process.env.N = (process.env.N ?? '') + 'x',
  ]`;
  const { records } = await playPlan(project(leaking(value, prelude)), 'total=15 concurrent=1');
  expect(values(records)).toEqual(expected(15, () => [7, 1, 1, 1, 1, 1, 'x']));
});

test.each([
  ['CommonJS', 'commonjs', 'let n = 0; exports.next = () => n++;'],
  ['an ES module', 'module', 'let n = 0; export const next = () => n++;'],
])('an external package that is %s starts afresh too', async (_name, type, source) => {
  const folder = project({
    'runback.game.ts': leaking('next()', `import { next } from 'ids';`),
    'runback.config.ts': `export default { bundle: { external: ['ids'] } };`,
    'node_modules/ids/package.json': JSON.stringify({ type, main: 'index.js' }),
    'node_modules/ids/index.js': source,
  });
  const { json, records } = await playPlan(folder, 'total=4 concurrent=1');
  expect([json.warnings, values(records)]).toEqual([[], expected(4, () => 0)]);
});

test('a socket or a file that a module leaves open does not reach the next run', async () => {
  const folder = project();
  const prelude = `import { openSync } from 'node:fs'; import { createServer } from 'node:net';`;
  const listen = `await new Promise((done) => createServer().listen(${await freePort()}, '127.0.0.1', done));`;
  folder.write(leaking('0', prelude + listen));
  expect((await playPlan(folder, 'total=3 concurrent=1')).json.verdicts).toEqual({ success: 3 });
  folder.write(leaking(`openSync('log.txt', 'a')`, prelude).replace('seed, count', 'count'));
  const { records } = await playPlan(folder, 'total=400 concurrent=1');
  expect(Math.max(...records.map(({ diagnostics }) => diagnostics))).toBeLessThan(256);
});

test('a game that declares isolate: false keeps its modules, unless --isolate is given', async () => {
  const folder = project(
    game(
      `${OPT_OUT} create: ({ seed }) => (console.log('use', ++uses), { seed, count: 0 }),`,
      'let uses = 0;',
    ),
  );
  const kept = await folder.json('plan start seed=1 total=20 concurrent=1 --log kept.log');
  expect(kept.json).toMatchObject({ isolate: false, warnings: [], finished: 20 });
  expect(folder.read('kept.log')).toContain('use 9');
  const fresh = await folder.json(
    'plan start seed=1 total=20 concurrent=1 --log fresh.log --isolate',
  );
  expect(fresh.json.isolate).toBe(true);
  expect(folder.read('fresh.log')).not.toContain('use 2');
});

test.each(LEAKS)(
  '%s breaks isolate: false, and is put right',
  async (_name, total, leak, value) => {
    const folder = project(leaking(...leak, OPT_OUT));
    for (const concurrent of [1, 2]) {
      const plan = await playPlan(folder, `total=${total} concurrent=${concurrent}`);
      expect(values(plan.records)).toEqual(expected(total, value));
      if (concurrent === 2) continue;
      expect(plan).toMatchObject({ code: 0, json: { finished: total, isolate: true } });
      expect(codes(plan.json)).toEqual(['module_state']);
      await expectReplays(folder, plan.records.at(-1));
    }
  },
);

test('a leak spoils no record though a crash replaces the modules before their check', async () => {
  const folder = project(leaking(...LEAK_THEN_CRASH, OPT_OUT));
  const { records } = await playPlan(folder, 'total=60 concurrent=1');
  const value = (seed) => (seed % 10 === 3 ? null : Number(seed === 20));
  expect(values(records)).toEqual(expected(60, value));
});

redisTest('a leak spoils no record of a plan through a queue', async () => {
  const { url } = await startRedis();
  await startWorker(url, 'one');
  for (const [hooks, warned] of [
    ['', []],
    [OPT_OUT, ['module_state']],
  ]) {
    const folder = project(leaking(...COUNTER, hooks));
    const { json, records } = await playPlan(folder, `total=130 --queue ${url}`);
    expect(values(records)).toEqual(expected(130, () => 0));
    expect(codes(json)).toEqual(warned);
  }
});

test.each(['', '--isolate'])('real randomness is nondeterministic %s', async (flag) => {
  const plan = await playPlan(project(leaking('crypto.randomUUID()')), `total=5 ${flag}`);
  expect(codes(plan.json)).toEqual(['nondeterministic']);
  expect(plan.records.map(({ seed }) => seed)).toEqual([1, 2, 3, 4, 5]);
});

test('a game that ignores its seed gets no interval, unless its bot varies', async () => {
  const seedless = 'create: () => ({ count: 0 }),';
  const folder = project(game(seedless));
  const { stdout } = await folder.run('plan start total=50');
  expect(stdout).toContain('seed_ignored');
  expect(stdout).not.toContain('interval');
  expect(folder.plans().at(-1)).toMatchObject({ rate: 1, interval: null });

  folder.write(game(`${seedless} bot: ({ random }) => () => [random()],`));
  const { json } = await playPlan(folder, 'total=50');
  expect(json).toMatchObject({ warnings: [], interval: [expect.any(Number), 1] });
});
