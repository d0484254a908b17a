import {
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { describe, expect, test } from 'vitest';
import { played, showing } from './support/expect.js';
import { game, project } from './support/project.js';

const under = (dir, files) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [`${dir}/${name}`, text]));

function link(folder, name, target) {
  mkdirSync(dirname(folder.path(name)), { recursive: true });
  rmSync(folder.path(name), { force: true });
  symlinkSync(folder.path(target), folder.path(name));
}

describe('the hash', () => {
  const SOURCES = {
    'index.js': 'module.exports = 1;',
    'runback.game.ts': showing(
      '[own, dep, linked, z.int().parse(4)]',
      `import own from './index.js'; import dep from 'dep'; import linked from 'linked';
      import { z } from 'zod';`,
    ),
  };
  const DEP = {
    'index.js': `module.exports = require('fs').readFileSync(__dirname + '/n.txt', 'utf8') + require('./parts/' + String('a') + '.js');`,
    'parts/a.js': 'module.exports = "a";',
    'n.txt': '2',
  };
  const LINKED = { 'index.js': 'exports = module.exports = 3;' };

  test('is the same wherever the checkout and its packages lie', async () => {
    const folder = project({
      ...under('a', SOURCES),
      ...under('a/node_modules/dep', DEP),
      ...under('a/node_modules/linked', LINKED),
      ...under('hoisted/packages/2nd café copy', SOURCES),
      ...under('hoisted/node_modules/dep', DEP),
      ...under('hoisted/node_modules/linked', LINKED),
      ...under('links/my-game.v2', SOURCES),
      ...under('störe/.pnpm/dep@1.0.0/node_modules/dep', DEP),
    });
    link(folder, 'links/my-game.v2/node_modules/dep', 'störe/.pnpm/dep@1.0.0/node_modules/dep');
    link(folder, 'links/my-game.v2/node_modules/linked', 'a/node_modules/linked');
    const places = ['a', 'hoisted/packages/2nd café copy', 'links/my-game.v2'];
    const records = await Promise.all(places.map((cwd) => played(folder, '', { cwd })));
    for (const { build, diagnostics } of records) {
      expect({ build, diagnostics }).toEqual({
        build: records[0].build,
        diagnostics: [1, '2a', 3, 4],
      });
    }
  });

  test('is the same at any distance from a linked engine, and with CRLF', async () => {
    const source = showing('engine', `import engine from 'engine';`);
    const folder = project({
      ...under('engine', LINKED),
      'a/runback.game.ts': source,
      'b/c/runback.game.ts': source.replaceAll('\n', '\r\n'),
    });
    link(folder, 'node_modules/engine', 'engine');
    const [a, b] = await Promise.all(['a', 'b/c'].map((cwd) => played(folder, '', { cwd })));
    expect(b.build).toBe(a.build);
  });

  test('changes with a moved line, and with text that looks like a path', async () => {
    const folder = project();
    const builds = new Set();
    for (const prelude of ['"a/node_modules/x"', '"b/node_modules/x"', '\n"b/node_modules/x"']) {
      folder.write(game('', `globalThis.text = ${prelude};`));
      builds.add((await played(folder)).build);
    }
    expect(builds.size).toBe(3);
  });

  test('a checkout that moved with its results loads externals from its new place', async () => {
    const folder = project(
      under('old', {
        'runback.config.ts': `export default { bundle: { external: ['dep'] } };`,
        'node_modules/dep/index.js': 'module.exports = 1;',
        'runback.game.ts': showing('dep', `import dep from 'dep';`),
      }),
    );
    const { build } = await played(folder, '', { cwd: 'old' });
    renameSync(folder.path('old'), folder.path('new'));
    expect(await played(folder, '', { cwd: 'new' })).toMatchObject({ build, diagnostics: 1 });
  });
});

describe('a warm start', () => {
  const importing = (name) => showing('value', `import value from '${name}';`);
  const paths = (file) => JSON.stringify({ compilerOptions: { paths: { value: [file] } } });
  const VALUES = { 'lib/one.ts': 'export default 1;', 'lib/two.ts': 'export default 2;' };

  test('does not bundle again', async () => {
    const folder = project(game());
    const stampedAt = () =>
      readdirSync(folder.path('.runback/builds/.stamps')).map(
        (name) => statSync(folder.path(`.runback/builds/.stamps/${name}`)).mtimeMs,
      );
    await played(folder);
    await played(folder);
    const before = stampedAt();
    await played(folder);
    expect(before).toHaveLength(1);
    expect(stampedAt()).toEqual(before);
  });

  const CHANGES = {
    'an edit that keeps the size and the date': {
      files: importing('./lib/one'),
      before: (folder) => utimesSync(folder.path('lib/one.ts'), 1000, 1000),
      change(folder) {
        folder.write({ 'lib/one.ts': 'export default 2;' });
        utimesSync(folder.path('lib/one.ts'), 1000, 1000);
      },
    },
    'an edit of JSON imported with a type': {
      files: {
        'n.json': '1',
        'runback.game.ts': showing('n', `import n from './n.json' with { type: 'json' };`),
      },
      change: { 'n.json': '2' },
    },
    'a new file that hides a folder': {
      files: {
        'src/value/index.ts': 'export default 1;',
        'runback.game.ts': importing('./src/value'),
      },
      change: { 'src/value.ts': 'export default 2;' },
    },
    'a tsconfig that another extends': {
      files: {
        'tsconfig.json': '{ "extends": "./settings/base" }',
        'settings/base.json': paths('../lib/one.ts'),
        'runback.game.ts': importing('value'),
      },
      change: { 'settings/base.json': paths('../lib/two.ts') },
    },
    "a package's main": {
      files: {
        'node_modules/dep/package.json': '{ "main": "a.js" }',
        'node_modules/dep/a.js': 'module.exports = 1;',
        'node_modules/dep/b.js': 'module.exports = 2;',
        'runback.game.ts': importing('dep'),
      },
      change: { 'node_modules/dep/package.json': '{ "main": "b.js" }' },
    },
    'a link that leads to another version': {
      files: {
        'node_modules/.store/1/index.js': 'module.exports = 1;',
        'node_modules/.store/2/index.js': 'module.exports = 2;',
        'runback.game.ts': importing('@scope/dep'),
      },
      before: (folder) => link(folder, 'node_modules/@scope/dep', 'node_modules/.store/1'),
      change: (folder) => link(folder, 'node_modules/@scope/dep', 'node_modules/.store/2'),
    },
    'a new .env': {
      files: showing('Number(import.meta.env.VITE_N ?? 1)'),
      change: { '.env.local': 'VITE_N=2' },
    },
    'an asset that was missing': {
      files: {
        'data/other.txt': '',
        'runback.game.ts': showing(
          `existsSync(new URL('./data/mod.txt', import.meta.url)) ? 2 : 1`,
          `import { existsSync } from 'node:fs';`,
        ),
      },
      change: { 'data/mod.txt': '' },
    },
    'a new match of a computed import': {
      files: {
        'mods/a.js': '',
        'mods/extra/notes.txt': '',
        'runback.game.ts': showing(
          `await (async (name) => import('./mods/' + name + '.js'))('extra/b').then(() => 2, () => 1)`,
        ),
      },
      change: { 'mods/extra/b.js': '' },
    },
  };

  test.each(Object.keys(CHANGES))('sees %s', async (name) => {
    const { files, before, change } = CHANGES[name];
    const folder = project(VALUES);
    folder.write(files);
    // Made now, so that the first run changes no folder of the project and keeps its stamps.
    mkdirSync(folder.path('.runback'));
    before?.(folder);
    expect((await played(folder)).diagnostics).toBe(1);
    if (typeof change === 'function') change(folder);
    else folder.write(change);
    expect((await played(folder)).diagnostics).toBe(2);
  });
});
