import { expect, test } from 'vitest';
import { game, project } from './support/project.js';
import { redisTest, startRedis, startWorker } from './support/redis.js';
import { comparable, expectReplays, playPlan } from './support/runs.js';

const leaking = (value, prelude) =>
  game(
    `create: ({ seed }) => ({ seed, count: 0, value: ${value} }), diagnostics: (w) => w.value,`,
    prelude,
  );
const COUNTER = leaking('nextId++', 'let nextId = 0;');
const LATE_COUNTER = leaking('seed <= 90 ? null.boom : nextId++', 'let nextId = 0;');
const FIRST_SEED_CACHE = leaking('(map ??= seed)', 'let map;');
const codes = ({ warnings }) => warnings.map(({ code }) => code);
const values = (records) => records.map(({ seed, diagnostics }) => [seed, diagnostics]);
const expected = (total, value) =>
  Array.from({ length: total }, (_, index) => [index + 1, value(index + 1)]);

test.each([
  ['a module variable', 1, 1, COUNTER, () => 0],
  ['a module variable', 2, 2, COUNTER, () => 0],
  ['a module variable', 300, 3, COUNTER, () => 0],
  ['globalThis', 40, 1, leaking('(globalThis.ids = (globalThis.ids ?? 0) + 1)'), () => 1],
  ['a cache of the first seed', 40, 1, FIRST_SEED_CACHE, (seed) => seed],
])('state in %s is found and put right (total=%i concurrent=%i)', async (...row) => {
  const [, total, concurrent, source, value] = row;
  const plan = await playPlan(project(source), `total=${total} concurrent=${concurrent}`);
  expect(plan).toMatchObject({ code: 0, json: { finished: total, isolate: true } });
  expect(codes(plan.json)).toEqual(['module_state']);
  expect(plan.stderr).toContain('warning (module_state)');
  expect(values(plan.records)).toEqual(expected(total, value));
});

test('the records of a leaking game are those of single runs, with --isolate or without', async () => {
  const folder = project(COUNTER);
  const probed = await playPlan(folder, 'total=3 concurrent=1');
  const isolated = await playPlan(folder, 'total=3 concurrent=1 --isolate');
  expect(isolated.json).toMatchObject({ isolate: true, warnings: [] });
  const singles = await Promise.all([1, 2, 3].map((seed) => folder.json(`start seed=${seed}`)));
  const alone = comparable(singles.map(({ json }) => json));
  expect(comparable(probed.records)).toEqual(alone);
  expect(comparable(isolated.records)).toEqual(alone);
  await expectReplays(folder, probed.records[2]);
});

test('a leak is found even when the first seeds all crash', async () => {
  const folder = project(LATE_COUNTER);
  const { json, records } = await playPlan(folder, 'total=130 concurrent=1');
  expect(codes(json)).toEqual(['module_state']);
  expect(values(records)).toEqual(expected(130, (seed) => (seed <= 90 ? null : 0)));
});

redisTest('a leak spoils no record of a plan through a queue', async () => {
  const { url } = await startRedis();
  await startWorker(url, 'one');
  for (const [source, warned, value] of [
    [COUNTER, ['module_state'], () => 0],
    [FIRST_SEED_CACHE, ['module_state'], (seed) => seed],
    [LATE_COUNTER, [], (seed) => (seed <= 90 ? null : 0)],
  ]) {
    const { json, records } = await playPlan(project(source), `total=130 --queue ${url}`);
    expect(values(records)).toEqual(expected(130, value));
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
