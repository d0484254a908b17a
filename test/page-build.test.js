import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, truncateSync } from 'node:fs';
import { basename, join } from 'node:path';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { digestOf, packBuild, unpackBuild } from '../src/project/build-archive.ts';
import { noteOutput } from '../src/project/folder/own-outputs.ts';
import { refuseMissingFiles } from '../src/project/missing-files.ts';
import { buildRevision } from '../src/project/revision/revision.ts';
import { ADAPTER_URL, PageExplainer } from '../src/runtimes/page/explain-page-error.ts';
import { pageAdapter, pageProject, served } from './support/page-build.js';

const config = (text) => `export default { ${text} };`;
const git = (cwd, ...args) =>
  execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], { cwd });

test('a build has the folder and what the page names, and nothing else', async () => {
  const { build, path } = pageProject({
    'game/index.html': `<link rel=stylesheet href="../style.css"><link rel=icon href=.env>
      <script src="node_modules/engine/engine.js?v=1"></script><script src="JS/My Game.js"></script>
      <script type=importmap>{"imports":{"lib/":"./node_modules/lib/"}}</script>
      <script type=module>import 'lib/a.js'; fetch('../secret.txt');</script>
      <a href="../secret.txt"></a><img src="leak.txt"><!-- <script src="../unused.js"></script> -->`,
    'game/js/my game.js': 'game',
    'game/style.css': 'inner',
    'game/100%.json': 'percent',
    'game/.gitignore': 'logs/\n*.tmp',
    'game/.env': 'secret',
    'game/logs/a.txt': 'secret',
    'game/js/a.tmp': 'secret',
    'game/node_modules/engine/engine.js': 'engine',
    'game/node_modules/engine/other.js': 'secret',
    'game/node_modules/lib/a.js': 'export * from "./b.js";',
    'game/node_modules/lib/b.js': 'export const b = 1;',
    'style.css': 'a { background: url(art/a.png) }',
    'art/a.png': 'art',
    'secret.txt': 'secret',
    'unused.js': 'secret',
  });
  symlinkSync('../secret.txt', path('game/leak.txt'));
  symlinkSync('..', path('game/js/loop'));
  symlinkSync('style.css', path('game/same.css'));
  const { text, find, dir, site, runtime } = await build('game');
  expect(runtime).toBe('page');
  const all = readdirSync(join(dir, 'files'), { recursive: true, withFileTypes: true });
  expect(all.flatMap((it) => (it.isFile() ? it.name : [])).sort()).toEqual([
    ...['100%.json', 'a.js', 'a.png', 'b.js', 'engine.js', 'index.html', 'my game.js'],
    ...['same.css', 'style.css', 'style.css'],
  ]);
  const urls = ['style.css', '/style.css', '../art/a.png', 'JS/My Game.js?x#y', '100%.json'];
  expect(urls.map(text)).toEqual(['inner', 'inner', 'art', 'game', 'percent']);
  expect(text('../style.css')).toContain('background');
  expect(find('./')).toMatchObject({ path: 'index.html', type: 'text/html' });
  expect(find('https://example.com/style.css')).toBeUndefined();

  const parts = ['..', '%2e%2e', '..%2f', '..%5c', '\\', '/', '_', 'files', '%00', '%'];
  const target = fc.constantFrom('secret.txt', 'build.json', 'game.js', '.env', path('secret.txt'));
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...parts)), target, (steps, name) => {
      for (const glue of ['/', ''])
        expect(site.find(`${site.pageUrl}/../${[...steps, name].join(glue)}`)).toBeUndefined();
    }),
    { seed: 1, numRuns: 200 },
  );
});

test('pages are read in the encodings that editors save', async () => {
  const page = '<p>é</p>\r\n<script src="node_modules/é.js"></script>';
  const withLf = Buffer.from(`\uFEFF${page.replace('\r', '')}`);
  for (const [bytes, type, body = bytes] of [
    [Buffer.from(`\uFEFF${page}`), 'text/html; charset=utf-8', withLf],
    [Buffer.from(`\uFEFF${page}`, 'utf16le'), 'text/html'],
    [Buffer.from(page, 'latin1'), 'text/html'],
  ]) {
    const { build } = pageProject({ 'Index.HTML': bytes, 'node_modules/é.js': 'found' });
    const { find, text } = await build();
    expect(find('')).toMatchObject({ type, body });
    expect(text('node_modules/é.js')).toBe('found');
    expect(find('node_modules/é.js').type).toBe('text/javascript; charset=utf-8');
  }
});

test('local copies answer for a CDN, and travel in an archive', async () => {
  const { build, path } = pageProject({
    'runback.game.ts': pageAdapter(`page: 'web/play.html?level=2', localCopies: {
      'https://cdn.example.com/lib@1/': 'node_modules/lib',
      'https://cdn.example.com/lib@1/x.js': 'x.js' }`),
    'web/play.html': 'page',
    'web/public/a.txt': 'public',
    'x.js': 'exact',
    'node_modules/lib/deep/y.js': 'prefix',
  });
  const packed = packBuild((await build()).build);
  mkdirSync(path('.far'));
  const { text, site } = served(unpackBuild(packed, digestOf(packed), path('.far')));
  expect(site.pageUrl).toMatch(/\/web\/play\.html\?level=2$/);
  const cdn = ['//cdn.example.com/lib@1/x.js', 'http://cdn.example.com/lib@1/deep/y.js?v'];
  expect([...cdn, '/a.txt', 'a.txt'].map(text)).toEqual(['exact', 'prefix', 'public', 'public']);
});

test('assets narrow or widen the folder, and an ignored page brings its own', async () => {
  const { build, write } = pageProject({
    'runback.game.ts': pageAdapter(`page: 'dist/index.html'`),
    '.gitignore': 'dist\nmade',
    'dist/index.html': '',
    'dist/a': 'a',
    'video/b': 'b',
    'made/c': 'c',
  });
  const has = async () => ['a', '../video/b', '../made/c'].map((await build()).text).join('');
  expect(await has()).toBe('ab');
  for (const [assets, expected] of [
    ['"!video"', 'a'],
    ['"made"', 'c'],
    ['".", "made"', 'abc'],
  ]) {
    write({ 'runback.config.ts': config(`assets: [${assets}]`) });
    expect(await has()).toBe(expected);
  }
});

test('a warm start notices added files, and builds share the rest until they are cleaned', async () => {
  const { build, write, path, json, buildsDir } = pageProject({
    'index.html': '',
    'big.bin': 'x'.repeat(100_000),
    '.gitignore': 'late.txt',
    'late.txt': 'late',
  });
  mkdirSync(path('empty'));
  // Stamps are only kept of files that are older than the build.
  const clock = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 60_000);
  const first = await build();
  expect(readdirSync(join(buildsDir, '.stamps'))).toHaveLength(1);
  write({ 'empty/new.txt': 'new' });
  const second = await build();
  expect(second.text('empty/new.txt')).toBe('new');
  write({ '.gitignore': '' });
  expect((await build()).text('late.txt')).toBe('late');
  clock.mockRestore();
  const inode = ({ dir }) => statSync(join(dir, 'files/big.bin')).ino;
  expect(inode(second)).toBe(inode(first));
  const { bytes } = (await json('clean --all')).json;
  expect(Math.floor(bytes / 100_000)).toBe(1);
  expect(readdirSync(join(buildsDir, '.files'))).toEqual([]);
});

test('an output of ours is left out, until it is edited or the page names it', async () => {
  const { build, write, path, buildsDir } = pageProject({ 'index.html': '', 'level.json': '[1]' });
  const clock = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 60_000);
  const { hash } = await build();
  write({ 'cases/a.json': '[2]', 'report.svg': '<svg/>' });
  for (const name of ['cases/a.json', 'report.svg']) noteOutput(buildsDir, path(name));
  expect((await build()).hash).toBe(hash);
  write({ 'cases/a.json': '[3]' });
  expect((await build()).text('cases/a.json')).toBe('[3]');
  write({ 'index.html': '<img src="report.svg">' });
  expect((await build()).text('report.svg')).toBe('<svg/>');
  clock.mockRestore();
});

test('a revision gives its own page, and the same hash while nothing has changed', async () => {
  const { build, write, source, dir, buildsDir } = pageProject({
    'index.html':
      '<script src=node_modules/a/a.js></script><script type=module src=/m.ts></script>',
    'm.ts': 'import "b";',
    'level.txt': 'old',
    'forced.log': 'tracked',
    'new/deep/other.log': 'ignored',
    '.gitignore': 'node_modules\n*.log\n.runback',
    'node_modules/a/a.js': 'a',
    'node_modules/b/index.js': 'require("./b.css"); exports.b = 1;',
    'node_modules/b/b.css': 'b { color: red }',
  });
  git(dir, 'init', '-q');
  git(dir, 'add', '.');
  git(dir, 'add', '-f', 'forced.log');
  git(dir, 'commit', '-qm', 'first');
  write({ 'new/kept.txt': '' });
  const untracked = await build();
  expect(['forced.log', 'new/deep/other.log'].map(untracked.text)).toEqual(['tracked', undefined]);
  git(dir, 'add', '.');
  git(dir, 'commit', '-qm', 'second');
  write({ 'level.txt': 'new' });
  const warn = vi.fn();
  const old = served((await buildRevision(await source(), 'HEAD', { buildsDir, warn })).build);
  expect([old.text('level.txt'), (await build()).text('level.txt')]).toEqual(['old', 'new']);
  expect(old.hash).toBe(untracked.hash);
  expect(warn).not.toHaveBeenCalled();
});

test.each([
  [pageAdapter(`page: 'indx.html'`), /indx.html does not exist. Did you mean "index.html"/],
  [pageAdapter(`page: '../index.html'`), /lies outside the project/],
  [pageAdapter(`page: 'https://example.com/'`), /a page has no network/],
  [pageAdapter(`page: 'main.ts'`), /must name an HTML file/],
  [pageAdapter('page: undefined'), /page must be the path of an HTML file/],
  [pageAdapter('tick() {}'), /definePage takes no tick/],
  [pageAdapter('viewport: [1, 2]'), /viewport must be whole pixels/],
  [pageAdapter(`localCopies: { 'https://a.example/a.js': 'a.js' }`), /a\.js, which does not exist/],
  [pageAdapter('', 'window.x;'), /window is not defined \(runback.game.ts:2:1\)\n.*inside hooks/],
  [pageAdapter('', 'import fs from "node:fs"; fs.x;'), /cannot import "node:fs"/],
  [pageAdapter(), /The page does not build .*\n {2}main.ts:1:9: Unexpected ";"/],
])('a bad page is refused with its cause (%#)', async (adapter, message) => {
  const { build } = pageProject({
    'runback.game.ts': adapter,
    'index.html': '<script type=module src="/main.ts"></script>',
    'main.ts': 'let a = ;',
  });
  await expect(build()).rejects.toThrow(message);
});

test('a frame in the adapter names its source, and a file that the build lacks gets its line', async () => {
  const folder = pageProject({
    'runback.game.ts': pageAdapter('\nstatus: (world) => world.oops(),'),
    'index.html': '',
    '.gitignore': 'made',
    'made/level.json': '',
  });
  const { build, site } = await folder.build();
  const lines = readFileSync(join(build.dir, 'game.js'), 'utf8').split('\n');
  const line = lines.findIndex((it) => it.includes('oops'));
  const stack = `Error\n    at Object.status (${ADAPTER_URL}:${line + 1}:${lines[line].indexOf('oops') + 1})`;
  expect(new PageExplainer(build, site).explain({ stack }).frames).toEqual([
    { name: 'status', site: 'runback.game.ts:4:26' },
  ]);
  // V8 gives one function either name, as it was compiled in this run or in an earlier one.
  for (const name of ['v.status', 'x.event.add.v.status [as on]']) {
    const renamed = { stack: stack.replace('Object.status', name) };
    expect(new PageExplainer(build, site).explain(renamed).frames[0].name).toBe('status');
  }
  const ask = (url) =>
    refuseMissingFiles(build, site.lookupsFor(new URL(url, site.pageUrl).href), {
      config: {},
      resultsDir: folder.path('.runback'),
    });
  await expect(ask('made/level.json')).rejects.toThrow('Add assets: [".", "made/level.json"]');
  await expect(ask('.gitignore')).resolves.toBeUndefined();
});

test('a folder past the limit is refused before it is read', async () => {
  const { build, path } = pageProject({ 'index.html': '', 'film.mp4': '' });
  truncateSync(path('film.mp4'), 2 ** 33);
  await expect(build()).rejects.toThrow(/over 500 MB.*film\.mp4.*assets/);
});

test('a bare page and the adapter that init writes are both described', async () => {
  const { json, run, dir } = pageProject({ 'index.html': '' });
  const described = {
    game: basename(dir),
    ticksPerSecond: 60,
    scenarios: [{ limits: { overallTimeoutS: 60 } }],
  };
  expect((await json('list --game index.html')).json).toMatchObject(described);
  expect((await run('init')).stdout).toContain('It plays index.html as it is.');
  expect((await json('list')).json).toMatchObject(described);
});
