// What a stranger's project brings: its own packages, links, encodings and secrets.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { withViteEnv } from '../src/project/bundle/vite-env.ts';
import { programName } from '../src/render/text.ts';
import { readUserLines } from '../src/store/user-text.ts';
import { game, project, REPO } from './support/project.js';

const utf16 = (text) => Buffer.from(`\uFEFF${text}`, 'utf16le');

test('the manifest accepts any version of a peer, and a queue names one that is too old', async () => {
  const { peerDependencies, peerDependenciesMeta, dependencies } = JSON.parse(
    readFileSync(join(REPO, 'package.json')),
  );
  for (const [name, range] of Object.entries(peerDependencies))
    expect([range, peerDependenciesMeta[name]]).toEqual(['*', { optional: true }]);

  const folder = project({
    'node_modules/bullmq/package.json': '{ "version": "4.1.0" }',
    'node_modules/ioredis/package.json': '{ "version": "5.0.0" }',
    'package.json': '{ "type": "module" }',
  });
  cpSync(join(REPO, 'dist'), folder.path('dist'), { recursive: true });
  for (const name of Object.keys(dependencies)) {
    mkdirSync(folder.path(`node_modules/${name}/..`), { recursive: true });
    symlinkSync(join(REPO, 'node_modules', name), folder.path(`node_modules/${name}`));
  }
  const script = `import { worker } from './dist/node.js';
    await worker({ queue: 'redis://127.0.0.1', signal: AbortSignal.abort() }).catch((it) => console.log(it.message));`;
  const said = execFileSync(process.execPath, ['--input-type=module', '-e', script], {
    cwd: folder.dir,
  });
  expect(`${said}`).toMatch(
    /bullmq 6 or later \(the project has 4.1.0\), .* --save-dev bullmq@latest\n$/,
  );
});

test('printed commands are spelled for the package manager that ran Runback', async () => {
  const agent = (name) => ({ npm_config_user_agent: `${name}/4.0.0 npm/? node/v22.12.0` });
  const envs = [{}, { ...agent('npm'), npm_command: 'exec' }, agent('pnpm'), agent('yarn')];
  expect(envs.map((env) => programName(env))).toEqual([
    'runback',
    'npx runback',
    'pnpm exec runback',
    'yarn runback',
  ]);
  const { stderr } = await project().run('start', { env: agent('yarn') });
  expect(stderr).toContain('Run `yarn runback init`');
});

test('the starter plays beside zod 3, and an import of that zod is explained', async () => {
  const folder = project({
    'node_modules/zod/package.json': '{ "version": "3.23.8", "exports": { ".": "./index.mjs" } }',
    'node_modules/zod/index.mjs': 'export const object = () => ({});',
  });
  await folder.run('init');
  expect((await folder.json('start seed=1 potions=9')).json.options).toEqual({ potions: 9 });
  folder.write(folder.read('runback.game.ts').replace('zod/v4', 'zod'));
  expect(await folder.run('start')).toMatchObject({
    code: 3,
    stderr: expect.stringContaining("zod 3, write `import * as z from 'zod/v4'`"),
  });
});

test("through a link, a config works, and a record and a build hold nothing of the user's machine", async () => {
  const folder = project({
    'real/runback.config.ts': 'export default { limits: { overallTimeoutS: 99 } };',
    'real/.env': utf16('VITE_NAME=Zoë\r\nVITE_KEY=hunter2\r\n'),
    'real/runback.game.ts': game(
      `tick: function step() {
        const error = new Error(import.meta.env.VITE_NAME);
        console.error(error);
        console.log(JSON.stringify(error.stack));
      },
      status: (world) => (world.count++ > 0 ? { outcome: 'lost' } : {}),`,
    ),
  });
  symlinkSync(folder.path('real'), folder.path('link'));
  const { json } = await folder.json('start seed=1 --game link/runback.game.ts --results link/out');
  expect(json.limits.overallTimeoutS).toBe(99);
  expect(json.log[0].text).toMatch(/^Error: Zoë\n {4}at .*step.* \(runback.game.ts:13:23\)$/);
  expect(JSON.stringify(json)).not.toContain(folder.dir);
  expect(JSON.stringify(json)).not.toContain(REPO);
  const kept = `real/out/builds/${json.build}`;
  const files = readdirSync(folder.path(kept)).filter((name) => name.includes('.'));
  expect(files).toContain('game.js');
  expect(files.filter((name) => folder.read(`${kept}/${name}`).includes('hunter2'))).toEqual([]);
});

test.each([
  ['console.log(import.meta.env.MODE)', ''],
  ['console.log(import.meta.env ? import.meta.env?.VITE_A : 0)', 'A'],
  ['console.log(import.meta.env["VITE_B"])', 'B'],
  ['const { VITE_A, VITE_B: b = 1 } = import.meta.env; console.log(VITE_A, b)', 'AB'],
  ['const env = import.meta.env; console.log(env.VITE_A)', 'A'],
  ['const env = import.meta.env; console.log(env[location.hash])', 'ABC'],
  ['const env = import.meta.env; console.log({ env })', 'ABC'],
  ['const env = import.meta.env; console.log({ ...env })', 'ABC'],
  ['const { VITE_A, ...rest } = import.meta.env; console.log(VITE_A, rest)', 'ABC'],
  ['console.log(import.meta.env["VITE_" + location.hash])', 'ABC'],
  ['console.log(Object.keys(import.meta.env))', 'ABC'],
  ['console.log(!import.meta.env[location.hash])', 'ABC'],
  ['console.log(import.meta.env.hasOwnProperty("VITE_A"))', 'ABC'],
  ['window.env = import.meta.env', 'ABC'],
])('a build gets the variables that it can read: %s', async (contents, names) => {
  const { dir } = project({ '.env': 'VITE_A=secret-A\nVITE_B=secret-B\nVITE_C=secret-C' });
  const bundle = async (define) =>
    (await build({ stdin: { contents }, define, bundle: true, format: 'esm', write: false }))
      .outputFiles[0].text;
  const code = await withViteEnv(dir, bundle, (text) => text);
  expect((code.match(/(?<=secret-)\w/g) ?? []).join('')).toBe(names);
});

test('UTF-16 snapshots and logs read as UTF-8 ones do, and Windows-1252 is refused by name', async () => {
  const folder = project(
    game(
      `create: () => ({ count: 0, name: 'Zoë' }), status: ({ count }) => (count > 2 ? { outcome: 'lost', reason: 'Zoë fell' } : {}),`,
    ),
  );
  const { json: run } = await folder.json('start seed=1');
  await folder.run('snapshot last --out plain.json');
  const [snapshot, log] = [folder.read('plain.json'), folder.read('.runback/runs.jsonl')];
  folder.write({
    'wide.json': utf16(snapshot),
    'wide.jsonl': utf16(log.replace('\n', '\r\n')).swap16(),
    'ansi.json': Buffer.from(snapshot, 'latin1'),
    'ansi.jsonl': Buffer.from(log.replace(run.id, `${run.id}x`), 'latin1'),
  });
  expect((await folder.json('analyze wide.json')).json.replay.result).toBe('pass');
  expect((await folder.run('analyze ansi.json')).stderr).toContain(
    'ansi.json is neither UTF-8 nor UTF-16',
  );
  const imported = await folder.run('import ansi.jsonl wide.jsonl --results other');
  expect(imported).toMatchObject({
    code: 3,
    stderr: expect.stringContaining('Line 1 of ansi.jsonl is neither'),
  });
  expect(JSON.parse(folder.read('other/runs.jsonl'))).toMatchObject({
    id: run.id,
    reason: 'Zoë fell',
  });
});

test('a UTF-16 line may hold the byte of a line break, and span reads', () => {
  const lines = ['\u0a0a\u010a', `a${'😀'.repeat(1 << 20)}b`, 'end'];
  const folder = project({ log: utf16(lines.join('\n')) });
  const read = [...readUserLines(folder.path('log'), Infinity)].map(({ bytes }) => `${bytes}`);
  expect(read.map((line, index) => line === lines[index])).toEqual([true, true, true]);
});

test('a report streams, and SIGTERM ends it while its reader stalls', async () => {
  const folder = project(game(`status: () => ({ outcome: 'lost', reason: 'x'.repeat(900) }),`));
  await folder.run('plan start seed=1 total=1000 concurrent=1');
  await folder.run('report last --out whole.csv');
  expect((await folder.run('report last --format csv')).stdout).toBe(folder.read('whole.csv'));
  const { child } = folder.launch('report last --format junit');
  await new Promise((resolve) => child.stdout.once('data', () => resolve(child.stdout.pause())));
  child.kill('SIGTERM');
  expect(await new Promise((resolve) => child.once('exit', resolve))).toBe(130);
});
