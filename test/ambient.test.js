import { expect, test } from 'vitest';
import { played, showing } from './support/expect.js';
import { game, project } from './support/project.js';
import { expectReplays, playPlan } from './support/runs.js';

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

test('a run sorts and formats alike in any locale', async () => {
  const folder = project(
    showing(`[['Zelt', 'Ärger'].sort((a, b) => a.localeCompare(b)), (1234.5).toLocaleString()]`),
  );
  for (const env of [{ LC_ALL: 'sv_SE.UTF-8' }, { LC_ALL: '', LANG: 'de_DE.UTF-8' }])
    expect((await played(folder, '', { env })).diagnostics).toEqual([['Ärger', 'Zelt'], '1,234.5']);
});

test('a vm context has the virtual Math.random and clock, and its frames stay in a stack', async () => {
  const script = `function roll() { return [Math.random(), Date.now(), new Date().getFullYear()]; }\\nfunction trip() {\\n  return gone.hp;\\n}`;
  const folder = project(
    game(
      `create({ seed }) {
         const scope = vm.createContext({});
         vm.runInContext('${script}', scope, { filename: 'mods/trap.js' });
         room = scope;
         return { seed, count: 0, keys: Object.keys(scope), rolls: [scope.roll(), vm.runInNewContext('Math.random()')] };
       },
       tick(world) { if (++world.count === 3 && world.seed === 2) room.trip(); },
       diagnostics: (world) => world,`,
      `import vm from 'node:vm'; let room;`,
    ),
  );
  const { json, records } = await playPlan(folder, 'total=2');
  expect(json.warnings).toEqual([]);
  const [first, second] = records.map(({ diagnostics }) => diagnostics);
  expect(first.keys).toEqual(['roll', 'trip']);
  expect(first.rolls[0].slice(1)).toEqual([Date.UTC(2025, 0, 1), 2025]);
  expect(second.rolls).not.toEqual(first.rolls);
  expect(records[1].fault.site).toBe('mods/trap.js:3:3');
  expect(records[1].reason).toMatch(/at trip \(mods\/trap.js:3:3\)\n +at tick \(runback.game.ts/);
  for (const run of records) await expectReplays(folder, run);
});
