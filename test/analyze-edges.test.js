import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { encode } from '../src/state/encode.ts';
import { hash } from '../src/state/hash.ts';
import { game, project } from './support/project.js';

/** Five agents on one tile. It wins at tick 100. */
const yard = (hooks = '', prelude = '') =>
  game(
    `status: (world) => (world.count >= 100 ? { outcome: 'won' } : {}),
    load: (saved) => saved,
    agents: () => [1, 2, 3, 4, 5].map((id) => ({ id, x: 7, y: 7 })),
    ${hooks}`,
    prelude,
  );

const file = (state, more) =>
  JSON.stringify({
    seed: 7,
    tick: 100,
    inputLog: [],
    snapshot: { count: 100, seed: 7, ...state },
    ...more,
  });
const withFile = (hooks, state, prelude) =>
  project({ 'runback.game.ts': yard(hooks, prelude), 'f.json': file(state) });

test('the capture is printed while the replay still waits', async () => {
  const { launch, path } = withFile(
    'create: ({ seed }) => { while (!existsSync(process.env.GATE)); return { seed, count: 0 }; },',
    {},
    "import { existsSync } from 'node:fs';",
  );
  const { output, done } = launch('analyze f.json', { env: { GATE: path('gate') } });
  await expect.poll(() => output.stdout, { timeout: 30_000 }).toMatch(/5 live agents.*1 cluster/s);
  expect(output.stdout).not.toContain('PASS');
  writeFileSync(path('gate'), '');
  expect(await done).toMatchObject({ code: 0, stdout: expect.stringContaining('PASS') });
});

test('a file from the game is compared through JSON, in fresh module state', async () => {
  const { json } = withFile(
    `load: (saved) => { calls = 1000; return saved; },
    tick: (world) => { world.count = ++calls; },
    save: (world) => ({ ...world, zero: -0, far: Infinity, grid: new Uint8Array([4]) }),`,
    { zero: 0, far: null, grid: { 0: 4 } },
    'let calls = 0;',
  );
  expect((await json('analyze f.json')).json.replay).toMatchObject({ result: 'pass' });
});

test('every checkpoint helps to place a divergence, and a window before it is trusted', async () => {
  const checkpoints = Array.from({ length: 100 }, (_, tick) => ({
    tick,
    hash: hash(encode({ seed: 7, count: tick })),
  }));
  const { run } = project({
    'runback.game.ts': yard('tick: (world) => { if (++world.count === 41) world.seed++; },'),
    'f.json': file(
      {},
      { schema: 1, scenario: 'default', options: {}, node: 'v1.0.0', checkpoints },
    ),
  });
  const { code, stdout } = await run('analyze f.json --tick 35');
  expect(stdout).toMatch(/first differs at tick 41.*Node v1\.0\.0.*can be trusted.*ticks 6 to 35/s);
  expect(code).toBe(1);
});

test('--ahead on a run plays on from its end', async () => {
  const { json, run } = project(yard());
  await run('start seed=7');
  const { window, findings } = (await json('analyze last --ahead')).json;
  expect(window).toMatchObject({ from: 101, to: 130, full: true });
  expect(findings[0]).toMatchObject({ kind: 'stationary', source: 'ahead' });
});

test.each([
  ['tick', 'tick: (world) => { if (world.count === 50) throw new Error("boom"); world.count++; },'],
  ['bot', 'bot: () => (_, tick) => { if (tick === 50) throw new Error("boom"); return []; },'],
])('meeting a fault in %s again passes, and exits 1', async (hook, hooks) => {
  const { json, run } = project(yard(hooks));
  await run('start seed=7');
  await run('snapshot last --out f.json');
  for (const target of ['last', 'f.json']) {
    expect(await json(`analyze ${target}`)).toMatchObject({
      code: 1,
      json: { replay: { result: 'pass' }, fault: { hook, tick: 50 } },
    });
  }
});

test.each([
  ['agents: undefined,', /has no agents hook/],
  ['agents: () => [{ id: 1 }],', /agents\(\) returned undefined at 0\.x/],
  ['agents: (world) => { world.seed++; return []; },', /agents\(\) changed the world/],
  ['terrain: () => 3,', /terrain\(\) failed/],
])('the replay still passes with %s', async (hooks, message) => {
  const { code, stdout } = await withFile(hooks).run('analyze f.json');
  expect(stdout).toContain('PASS');
  expect(stdout).toMatch(message);
  expect(code).toBe(0);
});
