// The viewer that the Deck, `watch` and the Node API share.
import { appendFileSync, writeFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { openViewer } from '../dist/node.js';
import { hash } from '../src/state/hash.ts';
import { game, project } from './support/project.js';

async function view(p, target = 'last') {
  const warnings = [];
  const onWarning = (warning) => warnings.push(warning);
  const viewer = await openViewer({ cwd: p.dir, target, onWarning });
  onTestFinished(() => viewer.close());
  return { viewer, warnings };
}

/** The bot sets what `tick` reads, so a replay, which has no bot, goes another way from tick 5. */
const leaning = (use, hooks = '') =>
  game(
    `bot: () => (_, tick) => { push = tick < 4 ? 0 : 1; return []; },
    tick(world, _, { emit }) { world.count++; ${use} }, ${hooks}`,
    'let push = 0;',
  );

test('a sound replay raises nothing, and has no state past its end', async () => {
  const p = project(leaning('emit("step", world.count);', 'load: (saved) => saved,'));
  await p.run('start seed=1');
  const { viewer, warnings } = await view(p);
  expect(await viewer.stateAt(10)).toEqual({ seed: 1, count: 10 });
  for (const tick of [11, -1, 1.5])
    await expect(viewer.stateAt(tick)).rejects.toThrow(
      `no tick ${tick}. Give a whole number, from 0 to 10`,
    );
  expect(await viewer.overview()).not.toHaveProperty('diverged');
  expect(await viewer.reel({ from: 3, count: 20 })).not.toHaveProperty('diverged');
  expect(warnings).toEqual([]);
});

test('the events of a reel depend only on its request', async () => {
  // The ticks are slow enough for the overview to take several keyframes.
  const slow = 'for (let i = 0; i < 2e5; i++) world.sum = ((world.sum ?? 0) + i) % 7;';
  const p = project(
    game(`tick(world, _, { emit }) { ${slow} emit('step', world.count++); },
    status: ({ count }) => (count < 300 ? {} : { outcome: 'won' }), load: (saved) => saved,`),
  );
  await p.run('start seed=1');
  const { viewer } = await view(p);
  const expectLatestEvents = async () => {
    for (const from of [280, 281, 281, 0, 120, 298]) {
      const { events } = await viewer.reel({ from, count: 3 });
      const ticks = Array.from({ length: from + 2 }, (_, tick) => tick).slice(-200);
      expect(events).toEqual(ticks.map((tick) => ({ tick, type: 'step', data: tick })));
    }
  };
  await expectLatestEvents();
  await viewer.overview();
  await expectLatestEvents();
});

test('a live run has no state past its end either', async () => {
  const p = project(game());
  const { json: run } = await p.json('start seed=1');
  const { viewer } = await view(p, run);
  expect((await viewer.stateAt(10)).count).toBe(10);
  await expect(viewer.stateAt(11)).rejects.toThrow('no tick 11: the run ends at tick 10');
});

test('it says so where the last state differs, before it gives any state', async () => {
  const p = project(leaning('world.x = push;'));
  await p.run('start seed=1');
  const { viewer, warnings } = await view(p);
  await viewer.stateAt(2);
  expect(warnings).toMatchObject([{ code: 'replay_diverged' }]);
  const { diverged } = await viewer.overview();
  expect(diverged.message).toMatch(
    /differs from what was recorded by tick \d+, so it may not show/,
  );
  expect(await viewer.skim({ from: 0, count: 1 })).toMatchObject({ diverged });
  expect(warnings).toHaveLength(1);
});

test('it says so as it passes an event that differs', async () => {
  const p = project(leaning('emit("push", push);'));
  await p.run('start seed=1');
  const { viewer } = await view(p);
  expect(await viewer.reel({ from: 4, count: 1 })).not.toHaveProperty('diverged');
  expect((await viewer.reel({ from: 7, count: 1 })).diverged.tick).toBe(5);
});

test('it holds a file to its checkpoints and to its state', async () => {
  const p = project(game());
  await p.run('start seed=1');
  await p.run('snapshot last --out s.json');
  const file = JSON.parse(p.read('s.json'));
  const overviewOf = async (edit) => {
    writeFileSync(p.path('s.json'), JSON.stringify({ ...file, ...edit }));
    return (await view(p, 's.json')).viewer.overview();
  };
  expect(await overviewOf({})).not.toHaveProperty('diverged');
  const checkpoints = [file.checkpoints[0], { tick: 6, hash: '0' }];
  expect((await overviewOf({ checkpoints })).diverged).toMatchObject({ tick: 6, lastGoodTick: 0 });
  expect((await overviewOf({ snapshot: { seed: 1, count: 9 } })).diverged.tick).toBe(10);
});

test("it keeps to the run's own limits, in a file too", async () => {
  const p = project({
    'runback.config.ts': 'export default { limits: { hangTimeoutS: 0.7 } };',
    'runback.game.ts': game(
      'tick(world) { if (++world.count === 3) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1200); },',
    ),
  });
  expect((await p.json('start seed=1 hangTimeoutS=30 memoryMb=9000')).json.verdict).toBe('success');
  expect((await p.run('snapshot last --out s.json')).code).toBe(0);
  for (const target of ['last', 's.json'])
    expect((await (await view(p, target)).viewer.overview()).ticks).toBe(10);
});

test.each([
  ['for (;;);', /^The replay hung at tick 0 in .*agents\(\) did not return within 0.5 s/],
  [
    'process.exit(4);',
    /^The replay failed at tick 0 in agents\(\): the game called process.exit\(4\)/,
  ],
  ['process.kill(process.pid, "SIGKILL");', /^The replay failed: .* killed by SIGKILL/],
  [
    'for (const all = []; ; ) all.push(Buffer.alloc(1 << 24, 1));',
    /^The replay failed at tick 0 in agents\(\): passed the memory limit of 100 MB/,
  ],
])('it names a hook that takes it down with %s', async (body, message) => {
  const p = project(game(`agents() { ${body} },`));
  await p.run(`start seed=1 memoryMb=100 hangTimeoutS=${body.includes('Buffer') ? 30 : 0.5}`);
  await expect((await view(p)).viewer.overview()).rejects.toThrow(message);
});

test("it does not hold the worlds of earlier plays against the run's memory", async () => {
  const p = project(
    game(
      'create: () => ({ count: 0, grid: Buffer.alloc(150 << 20, 1) }), save: ({ count }) => count,',
    ),
  );
  await p.run('start seed=1 memoryMb=200');
  const { viewer } = await view(p);
  for (let tick = 8; tick >= 0; tick--) expect(await viewer.stateAt(tick)).toBe(tick);
});

test('a run of schema 1 that differs once its timers fire says that this is why', async () => {
  const p = project(
    game(
      'create() { const world = { count: 0, gold: 0 }; setInterval(() => world.gold++, 3000); return world; },',
    ),
  );
  await p.run('start seed=1');
  const [run] = p.records();
  const old = { ...run, reportedHashes: undefined, stateHash: hash({ count: 10, gold: 0 }) };
  const stored = [
    { ...old, id: 'rold', schema: 1 },
    { ...old, id: 'rnew' },
  ];
  appendFileSync(
    p.path('.runback/runs.jsonl'),
    stored.map((it) => `${JSON.stringify(it)}\n`).join(''),
  );
  const WHY = 'timers ran on real time';
  for (const command of [
    'replay rold',
    'replay rold --current',
    'analyze rold',
    'snapshot rold --out s.json',
  ]) {
    const { stdout, code } = await p.run(command);
    expect([code, stdout], command).toEqual([1, expect.stringContaining(WHY)]);
    expect(stdout).not.toContain('nondeterministic');
  }
  expect((await p.json('replay rold')).json.replay.cause).toBe('timers_fired');
  expect((await p.run(`diff rold ${run.id}`)).stderr).toContain(WHY);
  expect((await (await view(p, 'rold')).viewer.overview()).diverged.message).toContain(WHY);
  expect((await p.json('replay rnew')).json.replay.cause).toBe('nondeterministic');
});
