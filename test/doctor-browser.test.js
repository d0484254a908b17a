import { execFileSync } from 'node:child_process';
import { expect, test, vi } from 'vitest';
import { browserTest } from './support/browser.js';
import { game, project } from './support/project.js';

const IN_PAGE = "const inPage = typeof window !== 'undefined';";
const ticking = (body, prelude = '') =>
  game(`tick: (world, _, { tick }) => { world.count++; ${body} },`, `${IN_PAGE}\n${prelude}`);
const doctor = (source, words = 'total=1') =>
  project(source).json(`doctor seed=1 ${words} --browser`);

browserTest('a page has virtual time, fresh modules and the inputs of every scenario', async () => {
  const { json, code } = await doctor(
    game(
      `scenarios: { north: {}, south: {} },
      bot: ({ random }) => () => [random()],
      tick(world, [input]) {
        world.count++;
        globalThis.calls = (globalThis.calls ?? 0) + 1;
        world.seen = [input, Math.random(), Date.now(), performance.now(), ids++, globalThis.calls];
      },`,
      'let ids = 0;',
    ),
    'total=3',
  );
  expect(json.faults).toEqual([]);
  expect(json.browser).toEqual({
    result: 'pass',
    version: expect.stringMatching(/^\d+\./),
    seeds: 3,
    agreed: 3,
    ticks: 10,
    scenarios: ['north', 'south'],
  });
  expect(code).toBe(0);
});

browserTest('a difference has its first tick, its field and both values', async () => {
  const powers = Array.from({ length: 200 }, (_, index) => (1.1 + index / 7) ** 2.37);
  // A newer Node may share Chromium's Math.pow, so the last power differs on purpose.
  const { json, code } = await doctor(
    ticking(`if (tick === 6) {
      world.powers = Array.from({ length: 200 }, (_, index) => Math.pow(1.1 + index / 7, 2.37));
      if (inPage) world.powers[199] *= 1 + Number.EPSILON;
    }`),
  );
  expect(json.faults).toMatchObject([{ kind: 'browser_differs', seed: 1, tick: 7, exact: true }]);
  const [{ path, expected, actual }] = json.faults;
  const index = Number(path.replace('powers.', ''));
  if (process.version.startsWith('v20.')) expect(index).toBeLessThan(199);
  expect(expected).toBe(powers[index]);
  expect(actual).not.toBe(expected);
  expect(actual / expected).toBeCloseTo(1, 14);
  expect(json.browser).toMatchObject({ result: 'fail', seeds: 1, agreed: 0 });
  expect(code).toBe(1);
});

browserTest('a game that is left to chance is not blamed on the browser', async () => {
  const { json } = await doctor(ticking('world.id = crypto.randomUUID();'));
  expect(json.faults.map(({ kind }) => kind)).toEqual(['unseeded']);
  expect(json.browser).toMatchObject({ result: 'fail', agreed: 0 });
});

browserTest('a build that needs Node is not checked, and does not pass', async () => {
  const source = ticking('world.end = EOL;', "import { EOL } from 'node:os';");
  const { stdout, code } = await project(source).run('doctor total=1 --browser');
  expect(stdout).toMatch(/NOT CHECKED in Chromium [\d.]+ The build needs node:os, which a page/);
  expect(code).toBe(1);
});

browserTest('a hang in the page is reported with its tick', async () => {
  const { json } = await doctor(ticking('while (inPage && tick === 4);'), 'total=2 hangTimeoutS=2');
  expect(json.faults).toMatchObject([{ kind: 'browser_differs', tick: 4, hook: 'tick' }]);
  expect(json.faults[0].message).toContain('did not return within 2 s');
});

browserTest('Ctrl-C leaves no Chromium behind', async () => {
  const { launch, dir } = project(ticking('while (inPage);'));
  // Chromium's profile goes in TMPDIR, so each of its processes names this folder.
  const running = () =>
    execFileSync('ps', ['-Aww', '-o', 'args='], { encoding: 'utf8' })
      .split('\n')
      .filter((line) => line.includes(`--user-data-dir=${dir}`));
  const { child, done } = launch('doctor hangTimeoutS=0 --browser', { env: { TMPDIR: dir } });
  await vi.waitFor(() => expect(running().join()).toContain('--type=renderer'), {
    timeout: 30_000,
    interval: 300,
  });
  child.kill('SIGINT');
  expect((await done).code).toBe(130);
  await vi.waitFor(() => expect(running()).toEqual([]), 5000);
});

test('a missing Chromium is named before the game is built', async () => {
  const { run, path } = project('this does not build');
  const { code, stderr } = await run('doctor --browser', { env: { CHROMIUM_PATH: path('none') } });
  expect(stderr).toContain(`--browser needs Chromium, and CHROMIUM_PATH names ${path('none')}`);
  expect(code).toBe(2);
});

browserTest('a page reads private fields, and gives the bytes of a large typed array', async () => {
  const { json } = await doctor(
    game(
      `create: () => ({ count: 0, map: new Cave() }),
      tick(world) { if (++world.count === 4) world.map.dig(inPage ? 2 : 1); },`,
      `${IN_PAGE}
      class Cave { #tiles = new Int16Array(70_000); dig(depth) { this.#tiles[69_999] = depth; } }`,
    ),
  );
  expect(json.faults).toContainEqual(
    expect.objectContaining({ kind: 'browser_differs', tick: 4, path: 'map.#tiles.69999' }),
  );
});
