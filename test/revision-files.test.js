// A revision is read only as far as its build needs.
import { existsSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { BUNDLES_FOLDER } from '../src/formats/build.ts';
import { buildRevision } from '../src/project/revision/revision.ts';
import { bot, duel, repository } from './support/repository.js';

const TEN = 'compare seed=1 total=10 concurrent=1 --fixed';
const skills = ({ a, b }) => [a.successes, b.successes];

/** As with Git LFS and no server, a checkout of any art fails. */
function withArt(files) {
  const repo = repository({ '.gitattributes': '*.png filter=art', ...files });
  repo.commit();
  for (const [key, value] of Object.entries({ smudge: 'false', clean: 'cat', required: 'true' }))
    repo.git('config', `filter.art.${key}`, value);
  return repo;
}

test('a sparse, partial clone compares with its server gone', async () => {
  const repo = repository({
    'game/runback.game.ts': duel(),
    'game/bot.js': bot(2),
    'art/hero.png': 'pixels',
    'art/package.json': '{}',
  });
  repo.commit();
  repo.git('config', 'uploadpack.allowFilter', 'true');
  repo.git('clone', '--filter=blob:none', '--sparse', `file://${repo.dir}`, 'clone');
  repo.git('-C', 'clone', 'sparse-checkout', 'set', 'game');
  rmSync(repo.path('.git'), { recursive: true });
  repo.write({ 'clone/game/bot.js': bot(7) });
  expect(skills((await repo.json(TEN, { cwd: 'clone/game' })).json)).toEqual([2, 7]);
});

test('code, settings and assets that only the revision uses are read, and other art is not', async () => {
  const repo = withArt({
    'runback.config.ts': "export default { assets: ['levels'] };",
    'runback.game.ts':
      duel(`import { skill as base } from '@/old'; import { readFileSync } from 'node:fs';
      const skill = base + readFileSync('levels/one.txt').length + readFileSync('levels/map.png').length;`),
    'tsconfig.json': '{ "extends": "./paths.json" }',
    'paths.json': '{ "compilerOptions": { "paths": { "@/*": ["./src/*"] } } }',
    'src/old.js': "export { skill } from './data.json';",
    'src/data.json': '{ "skill": 1 }',
    'levels/one.txt': '##',
    'levels/map.png': '#',
    'hero.png': 'old',
  });
  for (const name of ['src', 'tsconfig.json', 'paths.json', 'levels/one.txt'])
    rmSync(repo.path(name), { recursive: true });
  repo.write({ 'runback.game.ts': duel(bot(9)), 'hero.png': 'new' });
  expect(skills((await repo.json(TEN)).json)).toEqual([4, 9]);
});

const PROGRAM = `import { defineProgram } from 'runback';
  export default defineProgram({ name: 'shell', command: () => ['sh', 'game.sh'] });`;
const SCRIPT = `echo "@runback {\\"tick\\":1,\\"outcome\\":\\"$(cat outcome.txt)\\"}"\n`;

test("a program gets its folder's files, and prepare gets those of today's checkout", async () => {
  const repo = withArt({
    '.gitignore': 'made.txt',
    'game/runback.game.ts': PROGRAM,
    'game/game.sh': SCRIPT,
    'game/outcome.txt': 'lost',
    'game/icon.png': 'same',
    'art/hero.png': 'old',
    'tools/outcome.txt': 'lost',
  });
  const TWO = 'compare seed=1 total=2 concurrent=1 --fixed';
  repo.write({ 'game/outcome.txt': 'won', 'art/hero.png': 'new' });
  expect(skills((await repo.json(TWO, { cwd: 'game' })).json)).toEqual([0, 2]);

  repo.write({
    'game/runback.config.ts': "export default { prepare: 'cp ../tools/outcome.txt .' };",
    'tools/outcome.txt': 'won',
    'art/hero.png': 'old',
  });
  expect(skills((await repo.json(TWO, { cwd: 'game' })).json)).toEqual([0, 2]);
});

test('a page gets what its tags and modules name, beyond its folder too', async () => {
  const repo = withArt({
    'web/index.html':
      '<link rel="stylesheet" href="../old.css"><script type="module" src="main.ts"></script>',
    'web/main.ts': "import { skill } from '../lib/bot.js'; document.title = skill;",
    'web/icon.png': 'same',
    'lib/bot.js': bot(4711),
    'old.css': 'body { background: url(back.gif) }',
    'back.gif': 'old pixels',
    'hero.png': 'old',
  });
  repo.write({ 'web/index.html': '<p>New</p>', 'hero.png': 'new' });
  const buildsDir = repo.path('.runback/builds');
  const source = { file: repo.path('web/index.html'), root: repo.dir, assets: [] };
  const { build } = await buildRevision(source, 'HEAD', { buildsDir, warn() {} });
  const kept = (name) => `.runback/builds/${build.hash}/${build.files}/${name}`;
  expect(['back.gif', 'web/icon.png'].map((name) => repo.read(kept(name)))).toEqual([
    'old pixels',
    'same',
  ]);
  expect(repo.read(kept(`${BUNDLES_FOLDER}/page.js`))).toContain('4711');
  expect(existsSync(repo.path(kept('hero.png')))).toBe(false);
});
