import { expect, test } from 'vitest';
import { game, project } from './support/project.js';
import { comparable, expectReplays, playPlan } from './support/runs.js';

test('Math.random follows the seed, whatever the bot and save draw', async () => {
  const drawing = (others) =>
    game(`
      create: () => ({ count: 0, draws: [Math.random()] }),
      tick(world) { world.count++; world.draws.push(Math.random(), Math.random()); },
      diagnostics: (world) => world.draws,
      ${others}`);
  const plain = await playPlan(project(drawing('')), 'total=2');
  const draws = plain.records.flatMap(({ diagnostics }) => diagnostics);
  expect(new Set(draws).size).toBe(42);
  expect(draws.every((draw) => draw >= 0 && draw < 1)).toBe(true);

  const folder = project(
    drawing('bot: () => () => [Math.random()], save: (world) => (Math.random(), world),'),
  );
  const { json } = await folder.json('start seed=2');
  expect(json.diagnostics).toEqual(plain.records[1].diagnostics);
  await expectReplays(folder, json);
});

test('the clocks follow the tick in any time zone, and never freeze a wait', async () => {
  const folder = project(
    game(`
      ticksPerSecond: 4,
      tick(world, _inputs, { tick }) {
        world.count++;
        if (tick !== 6) return;
        world.seen = [performance.now(), Date.now(), new Date().toISOString(), new Date().getHours()];
        for (const start = Date.now(); Date.now() - start < 50; );
        world.seen.push(new Date(5).getTime(), new Date() instanceof Date);
      },
      diagnostics: (world) => world.seen,`),
  );
  const { json } = await folder.json('start seed=1', { env: { TZ: 'Asia/Tokyo' } });
  const date = '2025-01-01T00:00:01.500Z';
  expect(json.diagnostics).toEqual([1500, Date.parse(date), date, 0, 5, true]);
});

test('timers are real, and end with their run', async () => {
  const folder = project(
    game(
      `async create({ seed }) {
         const world = { seed, count: 0 };
         const intrude = () => { if (current !== world) current.intruded = true; };
         current = world;
         setInterval(intrude, 1);
         timers.setInterval(intrude, 1);
         await new Promise((resolve) => setTimeout(resolve, 5));
         return world;
       },
       diagnostics: (world) => world.intruded ?? false,`,
      `import timers from 'node:timers';\nlet current;`,
    ),
  );
  const shared = await playPlan(folder, 'total=4 concurrent=1');
  expect(shared.json).toMatchObject({ successes: 4, isolate: false, warnings: [] });
  expect(comparable(shared.records).map(({ diagnostics }) => diagnostics)).not.toContain(true);
});
