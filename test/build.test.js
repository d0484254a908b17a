import { expect, test } from 'vitest';
import { expectRefused, played, showing } from './support/expect.js';
import { game, project } from './support/project.js';

const shown = async (files) => (await played(project(files))).diagnostics;
const HOOKS = `name: 'plain', create: () => ({}), tick() {}, status: () => ({ outcome: 'won' }),
  save: (world) => world`;

test.each([
  ['runback.game.mjs', `export default { ${HOOKS} };`],
  ['runback.game.js', `module.exports = require('runback').defineGame({ ${HOOKS} });`],
  ['runback.game.cjs', `exports.__esModule = true; exports.default = { ${HOOKS} };`],
  [
    'runback.game.mts',
    `\uFEFF#!/usr/bin/env node\r\nexport default { ${HOOKS}, at: import.meta.url };`,
  ],
])('%s is found from a folder below it, and plays', async (name, source) => {
  const folder = project({ [name]: source, 'src/deep/.keep': '' });
  expect((await played(folder, '', { cwd: 'src/deep' })).game).toBe('plain');
  expect(folder.records()).toHaveLength(1);
});

test('TypeScript, tsconfig paths, class names and top-level await survive bundling', async () => {
  expect(
    await shown({
      'tsconfig.json': '{ /* ok */ "compilerOptions": { "paths": { "@/*": ["./src/*"] } } }',
      'src/a.ts': 'export class Unit {}\nexport enum Side { Red = 4 }',
      'src/b.ts': 'export class Unit {}\nexport const late = await Promise.resolve(7);',
      'runback.game.ts': showing(
        '[new A().constructor.name, new B().constructor.name, Side.Red, late]',
        `import { Unit as A, Side } from '@/a'; import { Unit as B, late } from './src/b.js';`,
      ),
    }),
  ).toEqual(['Unit', 'Unit', 4, 7]);
});

test('CommonJS dependencies require built-ins, and ES modules import them', async () => {
  expect(
    await shown({
      'node_modules/old/index.js': `const Emitter = require('events');
        module.exports = [require('node:path').posix.join('a', 'b'), typeof new Emitter().on];`,
      'runback.game.ts': showing(
        `[...old, path.extname('a.b'), format('%d', 3), (await import('node:os')).EOL.length > 0]`,
        `import old from 'old'; import path from 'path'; import { format } from 'node:util';`,
      ),
    }),
  ).toEqual(['a/b', 'function', '.b', '3', true]);
});

test('CommonJS files choose their own strictness, and ES modules are strict', async () => {
  const IS_STRICT = '(function () { return this === undefined; })()';
  expect(
    await shown({
      'strict.js': `'use strict'; module.exports = ${IS_STRICT};`,
      'located.js': `// Reads beside itself.\n'use strict'; module.exports = __dirname && ${IS_STRICT};`,
      'runback.game.js': `undeclared = [${IS_STRICT}, require('./strict'), require('./located')];
        module.exports = { ${HOOKS}, diagnostics: () => undeclared };`,
    }),
  ).toEqual([false, true, true]);
  expect(await shown(showing(IS_STRICT))).toBe(true);
});

test('a computed path with a fixed folder and ending is bundled', async () => {
  expect(
    await shown({
      'levels/one.js': 'export default 1;',
      'rules/one.cjs': 'module.exports = 2;',
      'runback.game.ts': showing(
        `[(await import('./levels/' + name + '.js')).default, require('./rules/' + name + '.cjs')]`,
        `let name = 'one';`,
      ),
    }),
  ).toEqual([1, 2]);
});

test.each(['require(name)', 'await import(name)'])('%s is named, with its fix', async (call) => {
  const folder = project({
    'one.js': '',
    'runback.game.ts': game('', `let name = './one.js';\n${call};`),
  });
  await expectRefused(folder, 'start', 3, 'A computed require() or import()', 'runback.game.ts:3');
});

test("Vite's env and globs read as they do in Vite", async () => {
  expect(
    await shown({
      '.env': '\uFEFFVITE_SPEED=1\r\nVITE_NAME="a b"\r\nSECRET=x\r\n',
      '.env.production': 'VITE_SPEED=2',
      'units/a.ts': 'export default 1; export const hp = 10;',
      'units/b.ts': 'export default 2; export const hp = 20;',
      'maps/m.txt': '#.#',
      'runback.game.ts': showing(`{
        env: [import.meta.env.VITE_SPEED, import.meta.env.VITE_NAME, import.meta.env.SECRET ?? null,
          import.meta.env.DEV, import.meta.hot ?? null, process.env.NODE_ENV],
        eager: import.meta.glob(['./units/*.ts', '!**/b.ts'], { eager: true, import: 'hp' }),
        lazy: (await import.meta.glob<{ default: number }>('./units/*.ts')['./units/b.ts']()).default,
        raw: import.meta.glob('/maps/*.txt', { query: '?raw', import: 'default', eager: true }),
      }`),
    }),
  ).toEqual({
    env: ['2', 'a b', null, false, null, 'production'],
    eager: { './units/a.ts': 10 },
    lazy: 2,
    raw: { '/maps/m.txt': '#.#' },
  });
});

test('images, sounds, styles and ?raw imports build', async () => {
  expect(
    await shown({
      'hero.PNG': 'x',
      'hit.ogg': 'x',
      'look.css': '@import "missing.css";',
      'look.module.scss': '$a: 1;',
      'map.txt': '#.#\n',
      'data.json': '\uFEFF{ "hp": 3 }',
      'runback.game.ts': showing(
        '[hero, hit, styles, map, url, data.hp]',
        `import hero from './hero.PNG'; import hit from './hit.ogg'; import './look.css';
        import styles from './look.module.scss'; import map from './map.txt?raw';
        import url from './map.txt?url'; import data from './data.json' with { type: 'json' };`,
      ),
    }),
  ).toEqual(['/hero.PNG', '/hit.ogg', {}, '#.#\n', '/map.txt', 3]);
});

test.each([
  ['const a = ;', 'runback.game.ts:2:11', 'Unexpected ";"'],
  [`import './gone.js';`, 'Could not resolve "./gone.js"', 'Check the path'],
  [`import 'gone';`, 'Could not resolve "gone"', 'Install the package'],
  [`import './a.glsl';`, 'No loader', 'loader: { ".glsl": "text" }'],
  [`import './a.node';`, 'native addon', 'bundle.external'],
  [`import 'https://example.invalid/a.js';`, 'a.js" is left out of the bundle', 'bundle.alias'],
  [`let at = './*.js'; import.meta.glob(at);`, 'import.meta.glob(["./*.js"])', 'literals'],
  ['window.addEventListener();', 'runback.game.ts:2:1', 'There is no browser here'],
])('%s is refused with its cause', async (prelude, ...texts) => {
  const folder = project({ 'a.glsl': '', 'a.node': '', 'runback.game.ts': game('', prelude) });
  await expectRefused(folder, 'start', 3, ...texts);
});

test('each bundle setting reaches esbuild', async () => {
  expect(
    await shown({
      'runback.config.ts': `import { defineConfig } from 'runback';
        import virtual from 'a-plugin';
        export default defineConfig({ bundle: {
          define: { SPEED: '3', 'import.meta.env.VITE_A': '"set"' },
          loader: { '.glsl': 'text', '.png': 'base64', '.css': 'css' },
          alias: { renderer: './headless.ts', os: './headless.ts', paths: 'node:path' },
          external: ['outside', '@scope/*'],
          plugins: [virtual],
        } });`,
      'node_modules/a-plugin/index.js': `module.exports = { name: 'virtual', setup(build) {
        build.onResolve({ filter: /^virtual:/ }, ({ path }) => ({ path, namespace: 'v' }));
        build.onLoad({ filter: /./, namespace: 'v' }, () => ({ contents: 'export default 9' }));
      } };`,
      'node_modules/outside/index.js': `module.exports = module.paths.length > 0;`,
      'node_modules/@scope/esm/package.json': '{ "type": "module", "main": "main.js" }',
      'node_modules/@scope/esm/main.js': 'export default 5; export const six = 6;',
      'headless.ts': `export default 'headless';`,
      'a.glsl': 'void main',
      'a.png': 'png',
      'a.css': 'a { color: red }',
      'runback.game.ts': showing(
        `[SPEED, import.meta.env.VITE_A, shader, image, renderer, os, extname('a.b'), outside, five, six, nine]`,
        `import shader from './a.glsl'; import image from './a.png'; import './a.css';
        import renderer from 'renderer'; import os from 'os'; import { extname } from 'paths';
        import outside from 'outside'; import five, { six } from '@scope/esm';
        import nine from 'virtual:nine';`,
      ),
    }),
  ).toEqual([3, 'set', 'void main', 'cG5n', 'headless', 'headless', '.b', true, 5, 6, 9]);
});

test('listing a computed package as external, as the error advises, makes it load', async () => {
  const folder = project({
    'node_modules/rules/index.js': 'module.exports = 4;',
    'runback.game.ts': showing('rules', `let name = 'rules'; const rules = require(name);`),
  });
  await expectRefused(folder, 'start', 3, 'bundle.external');
  folder.write({ 'runback.config.ts': `export default { bundle: { external: ['rules'] } };` });
  expect((await played(folder)).diagnostics).toBe(4);
});
