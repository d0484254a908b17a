import { execFile } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { zoneMaps } from '../src/jobs/explore/zone-maps.ts';
import { browserTest } from './support/browser.js';
import { startDeck } from './support/deck.js';
import { expectLayout } from './support/layout.js';
import { game, project, REPO, USER_ENV } from './support/project.js';
import { eventually } from './support/runs.js';

/** A corridor with a wall at 7. Digging at 3 throws, resting at 2 gives NaN, and resting at 6 wins. */
const corridor = ({ dig = "throw new Error('the bag is empty')", more = '' } = {}) =>
  game(`create: () => ({ x: 0, hp: 1, won: false }),
    moves: () => ['left', 'right', 'dig', 'rest'],
    tick(world, [move]) {
      if (move === 'left' && world.x > 0) world.x--;
      if (move === 'right' && world.x < 6) world.x++;
      if (move === 'dig' && world.x === 3) { ${dig}; }
      if (move === 'rest' && world.x === 2) world.hp = NaN;
      if (move === 'rest' && world.x === 6) world.won = true;
    },
    status: (world) => ({ progress: world.x, outcome: world.won ? 'won' : undefined }),
    agents: (world) => [{ id: 1, x: world.x, y: 0 }],
    terrain: () => ({ width: 10, height: 1, blocked: ['wall'], tileAt: (x) => (x === 7 ? 'wall' : 'floor') }),
    ${more}`);

const SEARCH = 'explore --ticks 20000 concurrent=1';
const block = (file, lang) =>
  readFileSync(join(REPO, file), 'utf8').split(`\`\`\`${lang}\n`)[1].split('```')[0];

test('a fault, a symptom and a win are confirmed, shrunk and stored as runs, alike each time', async () => {
  const p = project(corridor());
  const { code, json: found } = await p.json(`${SEARCH} --out cases`);
  expect(code).toBe(1);
  expect(found).toMatchObject({
    state: 'completed',
    endedBy: 'ticks',
    faults: [
      { verdict: 'crashed', message: 'Error: the bag is empty', inputs: 4, shrunk: 'minimal' },
    ],
    symptoms: [{ kind: 'nan', path: 'hp', inputs: 3 }],
    won: { inputs: 7, ticks: 7 },
    unconfirmed: [],
    maps: [{ width: 10, runs: [2, 7, 0, 1, 1, 2] }],
  });
  const [fault] = found.faults;
  expect(fault.site).toMatch(/^runback\.game\.ts:\d+:\d+$/);
  expect(fault.file).toMatch(/^cases\/error-the-bag-is-empty-\w{6}\.json$/);
  expect(p.plans()).toEqual([]);
  expect(p.records().find(({ id }) => id === found.won.run).verdict).toBe('success');

  for (const { run } of [fault, found.won, found.symptoms[0]])
    expect((await p.json(`replay ${run}`)).json).toMatchObject({
      replay: { result: 'pass' },
      botRan: false,
    });
  const shown = await p.run('show last');
  expect(shown.stdout).toContain('Found 1 fault, 1 symptom and a win in');
  expect(shown.stdout).toContain('7 of 9 tiles');
  expect((await p.run('report last --format junit')).stdout).toMatch(
    /errors="1".*fault: Error: the bag/s,
  );
  expect((await p.run('report last --format csv')).stdout).toContain(
    'fault,crashed,Error: the bag is empty',
  );

  const again = (await p.json(`${SEARCH} --out cases`)).json;
  const lessIds = (it) =>
    JSON.stringify({ ...it, id: 0, pid: 0, startedAt: 0, durationMs: 0 }).replace(/"r\w{12}"/g, '');
  expect(lessIds(again)).toBe(lessIds(found));
  expect(readdirSync(p.path('cases'))).toHaveLength(1);

  // Another machine's runs make no plan, and so no rate.
  await p.run('import .runback/runs.jsonl --results other');
  const imported = (await p.json('history --results other')).json;
  expect([imported.runs.length, imported.plans]).toEqual([6, []]);
  const cleaned = (await p.json('clean --all --dry-run')).json;
  expect(cleaned.recordings.map(({ id }) => id)).toContain(found.id);
});

test("cases fail until the fault is fixed, in the command and in the manual's test", async () => {
  const p = project({
    'runback.game.ts': corridor(),
    'cases.test.ts': block('docs/explore.md', 'ts'),
  });
  const [retry, explore] = [...block('docs/ci.md', 'yaml').matchAll(/npx runback (.*)/g)].map(
    (it) => it[1],
  );
  mkdirSync(p.path('cases'));
  expect(await p.run(retry)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('holds no case'),
  });
  const { json: found } = await p.json(`${explore} --stop-at fault`);
  expect(found.endedBy).toBe('fault');
  mkdirSync(p.path('node_modules'));
  symlinkSync(REPO, p.path('node_modules/runback'), 'junction');
  symlinkSync(join(REPO, 'node_modules/vitest'), p.path('node_modules/vitest'), 'junction');
  const vitest = () =>
    promisify(execFile)(process.execPath, ['node_modules/vitest/vitest.mjs', 'run'], {
      cwd: p.dir,
      env: USER_ENV,
    });

  expect(await p.run(retry)).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('the bag is empty'),
  });
  await expect(vitest()).rejects.toThrow('still_fails');
  // The bot would not meet this fault, so the run's own inputs are played.
  p.write(corridor({ more: 'bot: () => () => [],' }));
  expect((await p.json(`retry ${found.faults[0].run}`)).json.cases).toMatchObject([
    { status: 'still_fails' },
  ]);

  // A case that ends its process leaves the next one a new process.
  p.write({
    'runback.game.ts': corridor({ dig: 'process.exit(3)' }),
    'copy.json': p.read(found.faults[0].file),
  });
  expect((await p.json(`${retry} copy.json`)).json.cases).toMatchObject([
    { fault: { kind: 'exit' } },
    { fault: { kind: 'exit' } },
  ]);

  p.write(corridor({ dig: '' }));
  expect((await p.run(retry)).code).toBe(0);
  await vitest();

  p.write(corridor({ more: "status: (world) => (world.x > 0 ? { outcome: 'lost' } : {})," }));
  p.write({ 'cases/old/torn.json': '{' });
  expect(await p.json(retry)).toMatchObject({
    code: 1,
    json: { total: 2, fixed: 0, unchecked: 2 },
  });
});

test('what no replay shows is reported as unconfirmed, and no win is not called unwinnable', async () => {
  const p = project();
  // A file outside the build makes this fault happen only once.
  const mark = JSON.stringify(p.path('.met'));
  const hooks = `moves: () => ['go'],
    tick(world, [move]) {
      if (move && world.count < 5 && ++world.count === 3 && !existsSync(${mark})) {
        writeFileSync(${mark}, '');
        throw new Error('worn out');
      }
    },
    status: (world) => ({ progress: world.count }),
    limits: { overallTimeoutS: 50 },`;
  p.write(game(hooks, "import { existsSync, writeFileSync } from 'node:fs';"));
  const { code, stdout } = await p.run('explore --ticks 5000 concurrent=1 seed=1');
  expect(code).toBe(0);
  expect(stdout).toContain('Found no confirmed fault');
  expect(stdout).toMatch(/Not confirmed\n.*worn out/);
  expect(stdout).toContain('No win was found, which does not show that there is none.');
  expect(stdout).toContain('It got as far as progress 5');

  p.write(game());
  expect(await p.run('explore')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('moves: (world) =>'),
  });
});

test.each(['Ctrl-C', 'stop'])('%s keeps what was found', async (how) => {
  const p = project(corridor());
  const { child, done } = p.launch('explore --budget 0 concurrent=1 --json');
  await eventually(() =>
    expect(p.read('.runback/explorations.jsonl')).toContain('the bag is empty'),
  );
  if (how === 'stop') expect((await p.run('stop')).stdout).toContain('Stopped exploration');
  else child.kill('SIGINT');
  const { code, stdout } = await done;
  expect(code).toBe(130);
  expect(JSON.parse(stdout)).toMatchObject({
    state: 'interrupted',
    faults: [{ verdict: 'crashed' }],
  });
});

browserTest('the Deck launches, shows, stops and maps an exploration', async () => {
  const deck = await startDeck(project(corridor()));
  const page = await deck.open('#/launch');
  await page.getByText('Explore', { exact: true }).click();
  await page.getByLabel('concurrent').fill('1');
  await page.getByRole('button', { name: 'Launch the exploration' }).click();
  await page.getByText('1 fault').waitFor();
  await page.getByText(/\d+ new states/).waitFor();
  await page.getByRole('button', { name: /^Stop/ }).first().click();
  await page.getByText('Open exploration').click();
  await page.getByRole('img', { name: 'main' }).waitFor();
  await expectLayout(page);
  await page.getByText('Open the run').first().click();
  await page.getByText('found by exploration').waitFor();
});

test('a map marks just the tiles that were stood on, wherever its terrain begins', () => {
  const tile = fc.tuple(fc.integer({ min: -4, max: 4 }), fc.integer({ min: -4, max: 4 }));
  const image = {
    width: 3,
    height: 2,
    origin: [-1, 1],
    kinds: ['a', 'b'],
    blocked: ['b'],
    runs: [0, 4, 1, 2],
  };
  fc.assert(
    fc.property(fc.array(tile, { maxLength: 40 }), (tiles) => {
      const reached = [
        { seed: 1, zone: 'z', tiles },
        { seed: 2, zone: 'z', tiles: [[-1, 1]] },
      ];
      const [{ runs }] = zoneMaps(1, [['z', image]], reached);
      const marks = runs.flatMap((mark, at) => (at % 2 ? [] : Array(runs[at + 1]).fill(mark)));
      const stoodOn = (at) =>
        tiles.some(([x, y]) => x === (at % 3) - 1 && y === Math.floor(at / 3) + 1);
      expect(marks).toEqual([1, 1, 1, 1, 0, 0].map((mark, at) => (stoodOn(at) ? 2 : mark)));
    }),
    { seed: 1, numRuns: 50 },
  );
});
