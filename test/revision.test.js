import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { project } from './support/project.js';
import { bot, duel, repository } from './support/repository.js';

const TEN = 'compare seed=1 total=10 concurrent=1 --fixed';
const codes = ({ warnings }) => warnings.map(({ code }) => code);
/** On ten seeds in a row, a side wins as many as its skill. */
const skills = ({ a, b }) => [a.successes, b.successes];

function everyFile(dir) {
  return readdirSync(dir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && !entry.parentPath.includes('.runback'))
    .map((entry) => join(entry.parentPath, entry.name))
    .map((path) => [path, readFileSync(path, 'base64')]);
}

test('an improved bot is better, the reverse is worse, and the repository stays as it was', async () => {
  const repo = repository({ 'runback.game.ts': duel(), 'bot.js': bot(2) });
  repo.commit();
  repo.write({ 'bot.js': bot(1) });
  repo.git('stash');
  repo.write({ 'bot.js': bot(0), '.git/hooks/post-index-change': '#!/bin/sh\ndate >> hook-ran' });
  repo.git('config', 'core.splitIndex', 'true');
  repo.git('add', 'bot.js');
  repo.write({ 'bot.js': bot(9) });
  chmodSync(repo.path('.git/hooks/post-index-change'), 0o755);
  const temp = project();
  const before = everyFile(repo.dir);

  const env = { TMPDIR: temp.dir, GIT_DIR: '.git', GIT_INDEX_FILE: repo.path('.git/index') };
  const better = await repo.json('compare seed=1 concurrent=1', { env });
  expect(better).toMatchObject({ code: 0, json: { verdict: 'better', losses: 0, warnings: [] } });
  expect(everyFile(repo.dir)).toEqual(before);
  expect(readdirSync(temp.dir).filter((name) => name.startsWith('runback-base'))).toEqual([]);

  const cleaned = await repo.json('clean --older-than 0');
  expect(cleaned.json.builds.map(({ hash }) => hash)).toEqual([better.json.a.build]);

  repo.commit();
  repo.commit({ 'bot.js': bot(2) });
  const worse = await repo.json('compare seed=1 concurrent=1 --base HEAD~1');
  expect(worse).toMatchObject({ code: 1, json: { verdict: 'worse', wins: 0 } });
  expect([worse.json.a.build, worse.json.b.build]).toEqual([
    better.json.b.build,
    better.json.a.build,
  ]);
});

test('an unchanged tree is the same build, with packages, assets, autocrlf and ignored files', async () => {
  const repo = repository({
    '.gitignore': 'node_modules\ngenerated\n.env.local\n',
    '.env.local': 'VITE_BONUS=1',
    'runback.config.ts': "export default { assets: ['levels', 'generated/*.txt'] };",
    'runback.game.ts':
      duel(`import { base } from '@/made'; import one from 'one'; import * as z from 'zod';
      const skill = z.number().parse(base + one + Number(import.meta.env.VITE_BONUS));`),
    'tsconfig.json': '{ "extends": "./generated/tsconfig.json" }',
    'generated/tsconfig.json': '{ "compilerOptions": { "paths": { "@/*": ["./*"] } } }',
    'generated/made.js': "export { skill as base } from '../bot.js';",
    'generated/map.txt': '#',
    'bot.js': bot(2),
    'levels/one.txt': 'a\nb\n',
    'node_modules/one/index.js':
      "module.exports = require('fs').readFileSync(__dirname + '/n.txt').length;",
    'node_modules/one/package.json': '{}',
    'node_modules/one/n.txt': '1',
  });
  repo.git('config', 'core.autocrlf', 'true');
  repo.commit();
  const { json } = await repo.json('compare');
  expect(json).toMatchObject({ method: 'identical', a: { build: json.b.build } });
  expect(codes(json)).toEqual(['ignored_files']);
  expect(json.warnings[0].message).toContain('.env.local, generated/made.js, generated/map.txt');

  repo.write({ 'bot.js': bot(5) });
  expect(skills((await repo.json(TEN)).json)).toEqual([4, 7]);
});

test('an upgraded package, which both sides then use, is not called equivalent', async () => {
  const repo = repository({
    '.gitignore': 'node_modules',
    'runback.game.ts': duel("import { skill } from 'brain';"),
    'package-lock.json': 'brain 1',
    'node_modules/brain/index.js': bot(9),
  });
  repo.commit();
  expect((await repo.json('compare')).json.verdict).toBe('equivalent');
  repo.write({ 'package-lock.json': 'brain 2', 'node_modules/brain/index.js': bot(1) });
  const { json } = await repo.json('compare');
  expect(json).toMatchObject({ verdict: 'inconclusive', untestable: 'base_incomplete' });
  expect((await repo.run('show last')).stdout).toMatch(/^Inconclusive: .*--base-game.*lockfile/s);
});

test("a monorepo's workspaces and config are the revision's, and its packages today's", async () => {
  const config = (bonus) =>
    `export default { bundle: { external: ['native'], define: { BONUS: '${bonus}' } } };`;
  const adapter = (extra) =>
    duel(`import { skill as a } from '@game/bot'; import b from 'native'; import { skill as c } from '${extra}';
      const skill = a + b + c + BONUS;`);
  const repo = repository({
    '.gitignore': 'node_modules\nmade\n',
    'pnpm-lock.yaml': 'one',
    'apps/web/yarn.lock': 'one',
    'apps/web/runback.config.js': config(0),
    'apps/web/runback.game.ts': adapter('dropped'),
    'packages/bot/package.json': '{ "name": "@game/bot" }',
    'packages/bot/index.js': "export { skill } from 'brain';",
    'packages/brain/package.json': '{ "name": "brain" }',
    'packages/brain/index.js': bot(1),
    'packages/dropped/package.json': '{ "name": "dropped" }',
    'packages/dropped/index.js': "export { skill } from '../../made/old.js';",
    'made/old.js': bot(1),
    'node_modules/.pnpm/native@1/node_modules/native/index.js': 'module.exports = 1;',
  });
  repo.link('apps/web/node_modules/@game/bot', '../../../../packages/bot');
  repo.link(
    'apps/web/node_modules/native',
    '../../../node_modules/.pnpm/native@1/node_modules/native',
  );
  repo.link('node_modules/brain', '../packages/brain');
  repo.commit();
  rmSync(repo.path('packages/dropped'), { recursive: true });
  repo.write({
    'pnpm-lock.yaml': 'two',
    'apps/web/yarn.lock': 'two',
    'apps/web/runback.config.js': config(4),
    'apps/web/runback.game.ts': adapter('brain'),
    'packages/brain/index.js': bot(2),
  });
  const { json } = await repo.json(TEN, { cwd: 'apps/web' });
  expect(skills(json)).toEqual([3, 9]);
  expect(codes(json)).toEqual(['lockfile_differs', 'ignored_files']);
  expect(json.warnings[0].message).toContain('apps/web/yarn.lock, pnpm-lock.yaml');
  expect(
    JSON.parse(repo.read(`apps/web/.runback/builds/${json.a.build}/build.json`)),
  ).toMatchObject({
    gameFile: repo.path('apps/web/runback.game.ts'),
    root: repo.path('apps/web'),
  });
});

test("today's adapter, its new files, config and tsconfig run over the old sources", async () => {
  const repo = repository({ 'src/bot.js': bot(2), 'src/rules.js': bot(0) });
  repo.commit();
  rmSync(repo.path('src/bot.js'));
  repo.write({
    'runback.game.ts': duel("import { skill } from './playtest/helper';"),
    'runback.config.ts':
      "export default { assets: ['new/*'], bundle: { define: { BONUS: '1' } } };",
    'tsconfig.json': '{ "compilerOptions": { "paths": { "@/*": ["./src/*"] } } }',
    'playtest/helper.ts': "import * as bot from '@/bot'; export const skill = bot.skill + BONUS;",
    'src/bot.ts': bot(7),
    'new/level.txt': '#',
  });
  const { json } = await repo.json(TEN);
  expect(skills(json)).toEqual([3, 8]);
  expect(json.warnings).toEqual([
    {
      code: 'adapter_missing',
      message: expect.stringMatching(/today's adapter.*: playtest\/helper.ts\.$/),
    },
  ]);

  repo.git('mv', 'src/rules.js', 'src/laws.js');
  repo.write(duel("import { skill } from './src/laws.js';"));
  const moved = await repo.run(TEN);
  expect(moved.code).toBe(3);
  expect(moved.stderr).toContain('needs src/laws.js, which was src/rules.js');
});

test("a submodule is at the revision's commit, or else today's with a warning", async () => {
  const library = repository({ 'bot.js': bot(2) });
  library.commit();
  const repo = repository(duel("import { skill } from './lib/bot.js';"));
  repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', library.dir, 'lib');
  repo.commit();
  repo.write({ 'lib/bot.js': bot(6) });
  repo.git('-C', 'lib', 'commit', '--all', '--message', 'Improve');
  const { json } = await repo.json(TEN);
  expect([skills(json), codes(json)]).toEqual([[2, 6], []]);

  repo.git('update-index', '--cacheinfo', `160000,${'1'.repeat(40)},lib`);
  repo.git('commit', '--message', 'Name a commit that is not here');
  expect(codes((await repo.json(TEN)).json)).toEqual(['submodule_missing']);
});

test('a linked worktree of a shallow clone has its HEAD, and says how to get more', async () => {
  const repo = repository({ 'runback.game.ts': duel(), 'bot.js': bot(1) });
  repo.commit();
  repo.commit({ 'bot.js': bot(3) });
  repo.git('clone', '--depth=1', `file://${repo.dir}`, 'shallow');
  repo.git('-C', 'shallow', 'worktree', 'add', '../linked');
  repo.write({ 'linked/bot.js': bot(4) });
  expect(skills((await repo.json(TEN, { cwd: 'linked' })).json)).toEqual([3, 4]);
  const older = await repo.run('compare --base HEAD~1', { cwd: 'linked' });
  expect(older).toMatchObject({ code: 2, stderr: expect.stringContaining('fetch-depth: 0') });
});

test('what keeps a revision from building is named, and leaves no folder', async () => {
  const repo = repository({
    'runback.game.ts': duel(),
    'bot.js': bot(1),
    'node_modules/x/game.js': duel(bot(1)),
  });
  const temp = project();
  const refused = async (args, code, text, env) => {
    const result = await repo.run(`compare ${args}`, { env: { TMPDIR: temp.dir, ...env } });
    expect(result).toMatchObject({ code, stderr: expect.stringMatching(text) });
    expect(result.stderr).not.toContain('runback-base-');
  };
  await refused('', 2, /no commit yet/);
  repo.commit({ 'bot.js': 'export const = ;' });
  repo.write({ 'bot.js': bot(1) });
  await refused('', 3, /At HEAD \(\w{7}\): The game does not build.*\n {2}bot.js:1/);
  await refused('--base=--output=x', 2, /no revision "--output=x"/);
  expect(existsSync(repo.path('x'))).toBe(false);
  await refused('--game node_modules/x/game.js', 2, /installed package.*--base-game/);
  await refused('', 2, /needs git on the PATH/, { PATH: temp.dir });
  rmSync(repo.path('.git'), { recursive: true });
  await refused('', 2, /in no git repository/);
  expect(readdirSync(temp.dir).filter((name) => name.startsWith('runback'))).toEqual([]);
});

test('Ctrl-C during the checkout removes the temporary folder', async () => {
  const repo = repository({
    'runback.game.ts': duel(bot(1)),
    '.gitattributes': '*.ts filter=slow',
  });
  repo.commit();
  repo.write(duel(bot(2)));
  repo.git('config', 'filter.slow.smudge', 'touch started; sleep 20');
  mkdirSync(repo.path('temp'));
  const { child, done } = repo.launch('compare', {
    env: { TMPDIR: repo.path('temp') },
    detached: true,
  });
  const folders = () => readdirSync(repo.path('temp')).filter((name) => name.startsWith('runback'));
  await vi.waitUntil(() => existsSync(repo.path('started')), 20_000);
  expect(folders()).toContainEqual(expect.stringMatching(/^runback-base/));
  process.kill(-child.pid, 'SIGINT');
  expect((await done).code).toBe(130);
  expect(folders()).toEqual([]);
});
