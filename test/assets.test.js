import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { expectRefused, played, showing } from './support/expect.js';
import { game, project } from './support/project.js';

const READ = `import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
const read = (path) => readFileSync(path, 'utf8');`;
const config = (...assets) => `export default ${JSON.stringify({ assets })};`;

test('a file named in a literal beside import.meta.url or __dirname needs no listing', async () => {
  const folder = project({
    'data/höhle.txt': 'a',
    'data/b.txt': 'b',
    'src/esm/c.txt': 'c',
    'src/esm/load.ts': `${READ}
      const __dirname = dirname(fileURLToPath(import.meta.url));
      export default read(new URL('../../data/höhle.txt', import.meta.url)) + read(join(__dirname, 'c.txt'));`,
    'lib/load.cjs': `module.exports = require('fs').readFileSync(\`\${__dirname}/../data/b.txt\`, 'utf8');`,
    'runback.game.ts': showing(
      'esm + cjs',
      `import esm from './src/esm/load'; import cjs from './lib/load.cjs';`,
    ),
  });
  expect((await played(folder)).diagnostics).toBe('acb');
});

test('an adapter in a subfolder reads a file above it', async () => {
  const folder = project({
    'data/a.txt': 'a',
    'tools/play/runback.game.ts': showing(
      `read(new URL('../../data/a.txt', import.meta.url))`,
      READ,
    ),
  });
  expect((await played(folder, '--game tools/play')).diagnostics).toBe('a');
});

test.each([
  `read('data/a.txt')`,
  `read(join(__dirname, 'data', 'a' + '.txt'))`,
  `read(new URL(['data', 'a.txt'].join('/'), import.meta.url))`,
])('%s fails with the line to add, and works once it is added', async (expression) => {
  const folder = project({ 'data/a.txt': 'a', 'runback.game.ts': showing(expression, READ) });
  const { json } = await folder.json('start');
  expect(json.verdict).toBe('setup_failed');
  expect(json.reason).toContain('Add assets: ["data/a.txt"] to runback.config.ts');
  expect(json.reason).not.toContain(folder.dir);
  folder.write({ 'runback.config.ts': config('data/a.txt') });
  expect((await played(folder)).diagnostics).toBe('a');
});

test('assets are files, folders or globs, less exclusions', async () => {
  const folder = project({
    'runback.config.ts': config('./levels/', 'data/*.csv', 'old (1)/[a].txt', '!levels/draft.txt'),
    'levels/deep/a.txt': '',
    'levels/draft.txt': '',
    'data/b.csv': '',
    'data/b.bak': '',
    'old (1)/[a].txt': '',
    'runback.game.ts': showing(
      `readdirSync('.', { recursive: true }).filter((n) => n.includes('.')).sort()`,
      READ,
    ),
  });
  expect((await played(folder)).diagnostics).toEqual([
    'data/b.csv',
    'levels/deep/a.txt',
    'old (1)/[a].txt',
  ]);
});

test('results never count as assets', async () => {
  const folder = project({ 'runback.config.ts': config('**/*'), 'runback.game.ts': game() });
  const { build } = await played(folder, '--results out');
  expect((await played(folder, '--results out')).build).toBe(build);
});

test('an entry that matches nothing is refused', async () => {
  const folder = project({ 'runback.config.ts': config('levles'), 'runback.game.ts': game() });
  await expectRefused(folder, 'start', 3, '"levles", which matches no file');
});

test('assets count in the hash, and an old run replays after they and the source are gone', async () => {
  const source = (step) =>
    game(
      `tick(world) { world.count += ${step}; world.text = read('data/a.txt') + read(new URL('b.txt', import.meta.url)); },`,
      READ,
    );
  const folder = project({
    'runback.config.ts': config('data'),
    'data/a.txt': 'a',
    'b.txt': 'b',
    'runback.game.ts': source(1),
  });
  const runs = [await played(folder)];
  for (const change of [{ 'data/a.txt': 'A' }, { 'b.txt': 'B' }, source(3)]) {
    folder.write(change);
    runs.push(await played(folder));
  }
  expect(new Set(runs.map(({ build }) => build)).size).toBe(4);
  expect(new Set(runs.map(({ stateHash }) => stateHash)).size).toBe(4);

  const replay = async (words) => (await folder.json(`replay ${words}`)).json.replay.result;
  expect(await replay(runs[0].id)).toBe('pass');
  expect(await replay(`${runs[0].id} --current`)).toBe('fail');
  for (const name of ['data', 'b.txt', 'runback.game.ts'])
    rmSync(folder.path(name), { recursive: true });
  expect(await replay(runs[0].id)).toBe('pass');
});
