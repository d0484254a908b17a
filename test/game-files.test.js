import { existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { expectRefused, played, showing } from './support/expect.js';
import { game, project } from './support/project.js';
import { expectReplays, playPlan } from './support/runs.js';

const IMPORTS = `import fs from 'node:fs'; import os from 'node:os'; import { join } from 'node:path';
const read = (path) => { try { return fs.readFileSync(path, 'utf8'); } catch { return 'none'; } };`;
const config = (...assets) => `export default ${JSON.stringify({ assets })};`;

test.each([
  ['by node:fs', '', ''],
  [
    'by a child process',
    `execFileSync(process.execPath, ['-e', 'fs.writeFileSync(process.argv[1], "child")', join(__dirname, 'data/b.txt')]);`,
    `import { execFileSync } from 'node:child_process';`,
  ],
])('what a game writes %s lasts for its run only', async (_name, more, prelude) => {
  const source = game(
    `async create({ seed }) {
       const places = [new URL('./save.txt', import.meta.url), 'data/a.txt', 'data/b.txt', 'logs/new.txt',
         join(os.homedir(), 'save'), join(os.tmpdir(), 'save')];
       const before = places.map(read);
       fs.writeFileSync(places[0], 'SAVED');
       await fs.promises.appendFile(places[1], '+');
       fs.mkdirSync('logs');
       fs.renameSync(places[2], places[3]);
       await new Promise((done) => fs.createWriteStream(places[4]).end('home', done));
       fs.closeSync(fs.openSync(places[5], 'wx'));
       const after = places.map(read);
       ${more}
       return { seed, count: 0, seen: [before, after] };
     },
     diagnostics: (world) => world.seen,`,
    `${IMPORTS}\n${prelude}`,
  );
  const files = { 'save.txt': 'saved', 'data/a.txt': 'a', 'data/b.txt': 'b' };
  const folder = project({
    ...files,
    'runback.game.ts': source,
    'runback.config.ts': config('data'),
  });
  const { json, records } = await playPlan(folder, 'total=4 concurrent=1');
  expect(records.map(({ diagnostics }) => diagnostics)).toEqual(
    Array(4).fill([
      ['saved', 'a', 'b', 'none', 'none', 'none'],
      ['SAVED', 'a+', 'none', 'b', 'home', ''],
    ]),
  );
  for (const [name, text] of Object.entries(files)) {
    expect(folder.read(name)).toBe(text);
    expect(folder.read(`.runback/builds/${json.build}/files/${name}`)).toBe(text);
  }
  expect(existsSync(folder.path(`.runback/builds/${json.build}/files/logs`))).toBe(false);
});

test("a path in a state is the same in every worker, and no worker's scratch outlives it", async () => {
  const folder = project(showing('[import.meta.url, process.cwd()]'));
  mkdirSync(folder.path('tmp'));
  const run = await played(folder, '', { env: { TMPDIR: folder.path('tmp') } });
  expect(readdirSync(folder.path('tmp'))).toEqual([]);
  await expectReplays(folder, run);
});

test.each([
  [`fs.existsSync('tuning/odds.txt')`, 'tuning/odds.txt', true, false],
  [`read(join(__dirname, 'tuning', 'odds' + '.txt'))`, 'tuning/odds.txt', '0.8', 'none'],
  [`await fs.promises.stat('tuning').then(() => true, () => false)`, 'tuning', true, false],
  [`fs.readdirSync('.').includes('tuning')`, '.', true, false],
])('%s stops the command with the line to add', async (expression, path, found, absent) => {
  const folder = project({
    'tuning/odds.txt': '0.8',
    'runback.game.ts': showing(expression, IMPORTS),
  });
  await expectRefused(folder, 'start seed=1', 3, `Add assets: ["${path}"] to runback.config.ts`);
  const { code, stderr } = await folder.run('plan start total=5');
  expect([code, stderr.includes('resume'), folder.records()]).toEqual([3, false, []]);
  folder.write({ 'runback.config.ts': config(path) });
  expect((await played(folder)).diagnostics).toBe(found);
  folder.write({ 'runback.config.ts': config('!tuning') });
  expect((await played(folder)).diagnostics).toBe(absent);
});

test('a listing stops the command if the build has only part of the folder', async () => {
  const listing = `[read(new URL('./levels/a.txt', import.meta.url)), fs.readdirSync('levels')]`;
  const folder = project({
    'levels/a.txt': 'a',
    'levels/.DS_Store': '',
    'runback.game.ts': showing(listing, IMPORTS),
  });
  const run = await played(folder);
  folder.write({ 'levels/b.txt': 'b' });
  await expectRefused(folder, 'start seed=1', 3, 'Add assets: ["levels"]');
  await expectReplays(folder, run);
});

test('a file above the project is missed as well, and a file that is nowhere is simply absent', async () => {
  const folder = project({
    'shared.txt': 's',
    'sim/runback.game.ts': showing(`read('../shared' + '.txt')`, IMPORTS),
  });
  await expectRefused(folder, 'start seed=1 --game sim', 3, 'Add assets: ["../shared.txt"]');
  rmSync(folder.path('shared.txt'));
  expect((await played(folder, '--game sim')).diagnostics).toBe('none');
});
