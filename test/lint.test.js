// Plants violations in a scratch project that has this repository's lint settings.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project, REPO } from './support/project.js';

const LAYERS =
  'cli deck render views jobs replay schedule workers project store runtimes play formats motion stats game state'.split(
    ' ',
  );

/** Lints `files`, and returns "file rule" for each complaint. */
function lint(files) {
  const settings = ['biome.json', 'layers.grit', '.gitignore'].map((name) => [
    name,
    readFileSync(join(REPO, name), 'utf8'),
  ]);
  const { dir } = project({ ...Object.fromEntries(settings), ...files });
  const biome = join(REPO, 'node_modules/@biomejs/biome/bin/biome');
  const args = [biome, 'lint', '--reporter=github', '--max-diagnostics=none'];
  const { stdout, status } = spawnSync(process.execPath, args, { cwd: dir, encoding: 'utf8' });
  expect(status).toBe(1);
  const complaints = stdout.matchAll(
    /^::error title=(?:\S+\/)?(\w+),file=.*?((?:src|games)\/[^,]+)/gm,
  );
  return Array.from(complaints, ([, rule, file]) => `${file} ${rule}`).sort();
}

test('a layer may import only from the layers below it', () => {
  const files = {};
  const expected = [];
  for (const [at, importer] of LAYERS.entries()) {
    for (const [other, imported] of LAYERS.entries()) {
      const file = `src/${importer}/uses-${imported}.ts`;
      files[file] = `export { value } from '../${imported}/value.js';`;
      if (other < at) expected.push(`${file} plugin`);
    }
  }
  expect(lint(files)).toEqual(expected.sort());
});

test('every other rule of the architecture fails on a violation, and only there', () => {
  const platform = `import { sep } from 'node:path'; export const all = [sep, process.pid, Buffer];`;
  const browserLayers = LAYERS.slice(LAYERS.indexOf('play'));
  const found = lint({
    'src/store/deep/type.ts': `import type { A } from '../../jobs/a.js'; export type B = A;`,
    'src/store/lazy.ts': `export const load = () => import('../jobs/a.js');`,
    'src/jobs/a.ts': `import type { B } from './b.js'; export type A = B[];`,
    'src/jobs/b.ts': `import type { A } from './a.js'; export type B = { a: A };`,
    'src/cli/prints.ts': 'console.log(1);',
    'src/deck/prints.ts': 'console.log(1);',
    'src/runtimes/platform.ts': platform,
    ...Object.fromEntries(browserLayers.map((layer) => [`src/${layer}/platform.ts`, platform])),
    'games/one/game.ts': `export { hash } from '../../src/state/hash.js';`,
  });
  const expected = [
    'src/store/deep/type.ts plugin',
    'src/store/lazy.ts plugin',
    'src/jobs/a.ts noImportCycles',
    'src/jobs/b.ts noImportCycles',
    'src/deck/prints.ts noConsole',
    ...browserLayers.flatMap((layer) =>
      ['noNodejsModules', 'noRestrictedGlobals', 'noRestrictedGlobals'].map(
        (rule) => `src/${layer}/platform.ts ${rule}`,
      ),
    ),
    'games/one/game.ts noRestrictedImports',
  ];
  expect(found).toEqual(expected.sort());
});
