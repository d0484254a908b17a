import { expect, test } from 'vitest';
import { expectRefused, played } from './support/expect.js';
import { game, project } from './support/project.js';

test('its paths start from its own folder, and limits layer in order', async () => {
  const folder = project({
    'runback.config.ts': `\uFEFFimport { defineConfig } from 'runback';\r\n\r\nimport { grace } from './shared';\r
      export default defineConfig({ game: 'sim/adapter.ts', results: 'out',
        limits: { stallGraceS: grace, noProgressS: grace } });`,
    'shared.ts': 'export const grace: number = 33;',
    'sim/adapter.ts':
      game(`limits: { wipeGraceS: 11, pauseGraceS: 11, stallGraceS: 11, noProgressS: 11 },
      scenarios: { only: { limits: { pauseGraceS: 22, stallGraceS: 22, noProgressS: 22 } } },`),
  });
  const { id, limits } = await played(folder, 'noProgressS=44', { cwd: 'sim' });
  expect(limits).toMatchObject({
    wipeGraceS: 11,
    pauseGraceS: 22,
    stallGraceS: 33,
    noProgressS: 44,
  });
  expect(folder.read('out/runs.jsonl')).toContain(id);
});

test('--results wins over RUNBACK_DIR, which wins over the config', async () => {
  const folder = project({
    'runback.config.cjs': `module.exports = { results: 'a' };`,
    'runback.game.ts': game(),
  });
  const env = { RUNBACK_DIR: 'b' };
  const [b, c] = [await played(folder, '', { env }), await played(folder, '--results c', { env })];
  expect(JSON.parse(folder.read('b/runs.jsonl')).id).toBe(b.id);
  expect(JSON.parse(folder.read('c/runs.jsonl')).id).toBe(c.id);
});

test('maxTotal is a ceiling', async () => {
  const folder = project({
    'runback.config.js': 'export default { maxTotal: 2 };',
    'runback.game.ts': game(),
  });
  await expectRefused(folder, 'plan start total=3', 2, 'maxTotal');
});

test.each([
  ['{', 'The config does not build', 'runback.config.ts:1'],
  ['(() => { throw new Error("no luck"); })()', 'The config does not load', 'no luck'],
  ['undefined', 'export default defineConfig'],
  ['{ asets: [] }', 'asets is not a setting. Did you mean "assets"?'],
  ['{ assets: "data" }', 'assets must be a list of text'],
  ['{ maxTotal: -1 }', 'maxTotal must be a whole number'],
  ['{ limits: { hangTimeout: 1 } }', 'Did you mean "hangTimeoutS"?'],
  ['{ bundle: { externals: [] } }', 'bundle.externals is not a setting. Did you mean "external"?'],
  ['{ bundle: { external: ["./a.js"] } }', 'bundle.external must be a list of package names'],
  ['{ bundle: { plugins: [() => {}] } }', 'bundle.plugins must be'],
  ['{ bundle: { plugins: [{ name: "p", setup() { throw new Error("no luck"); } }] } }', 'no luck'],
  ['{ bundle: { define: { A: "two words" } } }', 'JSON.stringify'],
  ['{ bundle: { loader: { ".a": "txt" } } }', '"txt"', '{ ".glsl": "text" }'],
  ['{ bundle: { alias: { "./a.js": "./b.js" } } }', '"./a.js"', 'bundle.plugins'],
  ['{ game: "runback.gmae.ts" }', 'does not exist. Did you mean "runback.game.ts"?'],
])('export default %s exits 3', async (value, ...texts) => {
  const folder = project({
    'runback.config.ts': `export default ${value}`,
    'runback.game.ts': game(),
  });
  await expectRefused(folder, 'start', 3, ...texts);
});

test('with no game, the error says how to get one', async () => {
  await expectRefused(project(), 'start', 3, 'runback init', '--game');
});
