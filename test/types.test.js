import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { runInNewContext } from 'node:vm';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { project, REPO } from './support/project.js';

/** A project with the built package in its node_modules, and no types of Node's. */
function installed(files) {
  const folder = project({ 'package.json': '{ "type": "module" }', ...files });
  mkdirSync(folder.path('node_modules/runback'), { recursive: true });
  for (const name of ['dist', 'package.json']) {
    cpSync(join(REPO, name), folder.path(`node_modules/runback/${name}`), { recursive: true });
  }
  for (const name of ['zod', 'fastest-levenshtein']) {
    symlinkSync(join(REPO, 'node_modules', name), folder.path(`node_modules/${name}`));
  }
  return folder;
}

function tsc(files, settings = {}) {
  const compilerOptions = {
    strict: true,
    noEmit: true,
    module: 'nodenext',
    target: 'es2023',
    types: [],
    ...settings,
  };
  const folder = installed({ ...files, 'tsconfig.json': JSON.stringify({ compilerOptions }) });
  const command = [join(REPO, 'node_modules/typescript/bin/tsc'), '--pretty', 'false'];
  return spawnSync(process.execPath, command, { cwd: folder.dir, encoding: 'utf8' });
}

// `is<T>()(value)` compiles only if the value's type is exactly T, so an `any` cannot slip by.
const HEAD = `import { createRandom, createRecorder, defineConfig, defineGame } from 'runback';
import { z } from 'zod';
type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
declare const is: <T>() => <V>(value: V, ...same: Same<T, V> extends true ? [] : [never]) => void;
`;

const FULL = `${HEAD}
const game = defineGame({
  name: 'full',
  ticksPerSecond: 20,
  scenarios: { crypt: { defaults: { level: 20, mode: 'hard' } }, tower: {} },
  options: z.object({ level: z.int().default(1), mode: z.enum(['easy', 'hard']).default('easy') }),
  refuse: ({ options, given }) => (options.level > 9 && given.includes('seed') ? 'no' : undefined),
  menus: { level: { option: 'level', title: 'Level', choices: ({ options }) => [{ value: options.level, label: '' }] } },
  create: async ({ seed, options }) => ({ hp: options.level, mode: options.mode, random: createRandom(seed, 'a') }),
  bot: ({ random, options }) => async (world, tick) => [{ dx: random() + random.int(1, 6) + random.pick([1, 2]) + world.hp + tick + options.level }],
  tick(world, inputs, { emit, tick }) {
    is<{ dx: number }[]>()(inputs);
    is<'easy' | 'hard'>()(world.mode);
    emit('moved', { tick });
  },
  status: (world) => (world.hp > 0 ? { progress: world.hp } : { outcome: 'lost' }),
  save: (world) => ({ hp: world.hp }),
  load: (saved, { seed, options }) => ({ hp: saved.hp, mode: options.mode, random: createRandom(seed, 'a') }),
  readSnapshot: (file) => ({ seed: file.seed, tick: 0, inputs: [{ tick: 0, input: { dx: 1 } }], state: file }),
  agents: (world) => [{ id: 1, x: world.hp, y: 0 }],
  terrain: (world, zone) => ({ width: world.hp, height: 1, tileAt: (x, y) => zone + x + y }),
  metrics: (world) => ({ hp: world.hp, alive: world.hp > 0 }),
  invariants: { alive: (world) => { is<number>()(world.hp); return true; } },
});
const setup = { scenario: 'crypt', seed: 1, options: { level: 1, mode: 'easy' as const } };
createRecorder(game, setup).record(await game.create(setup), [{ dx: 1 }]);
export const config = defineConfig({ assets: ['data'], bundle: { plugins: [{ name: 'a', setup(build) { build.onEnd(); } }] } });
export default game;`;

const small = (extra = '', status = `({ outcome: 'won' })`) => `${HEAD}
export default defineGame({
  name: 'small',
  create: ({ seed }) => ({ count: seed }),
  tick(world, inputs) { is<number>()(world.count); is<any[]>()(inputs); },
  status: (world) => ${status},
  save: (world) => world,
  ${extra}
});`;

const JOBS = `${HEAD}
import { planStart, replay, RunbackError, start } from 'runback/node';
const run = await start({ seed: 1, options: { level: 2 }, onWarning: (warning) => is<string>()(warning.code) });
is<number>()(run.ticks);
is<number>()((await planStart({ total: 5, keep: 'all' })).finished);
export const passed = (await replay({ id: run.id, current: true })).replay.result === 'pass';
is<'usage' | 'file'>()(new RunbackError('usage', '').kind);`;

test.each([
  ['nodenext', {}],
  [
    'a bundler',
    { module: 'preserve', noUncheckedIndexedAccess: true, exactOptionalPropertyTypes: true },
  ],
])('adapters and jobs need no annotations under %s', (_, settings) => {
  const starter = readFileSync(join(REPO, 'starter/runback.game.ts'));
  const { stdout, status } = tsc(
    { 'full.ts': FULL, 'small.ts': small(), 'starter.ts': starter, 'jobs.ts': JOBS },
    settings,
  );
  expect({ stdout, status }).toEqual({ stdout: '', status: 0 });
});

test('wrong adapters and jobs are rejected', () => {
  const wrong = {
    'no-save.ts': small().replace('save: (world) => world,', ''),
    'outcome.ts': small('', `({ outcome: 'win' })`),
    'field.ts': small('', '({ progress: world.cuont })'),
    'hook.ts': small('metric: () => ({}),'),
    'metric.ts': small(`metrics: () => ({ name: 'text' }),`),
    'limit.ts': small('limits: { noProgress: 1 },'),
    'load.ts': small('load: () => ({ other: 1 }),'),
    'default.ts': FULL.replace(`mode: 'hard'`, `mode: 'brutal'`),
    'option.ts': FULL.replace('hp: options.level', 'hp: options.levle'),
    'input.ts': FULL.replace('[{ dx: 1 }]);', '[{ dy: 1 }]);'),
    'keep.ts': JOBS.replace(`'all'`, `'some'`),
    'id.ts': JOBS.replace('id: run.id, ', ''),
  };
  const { stdout } = tsc({ ...wrong, 'right.ts': FULL });
  expect(new Set(stdout.match(/^\S+\.ts(?=\()/gm))).toEqual(new Set(Object.keys(wrong)));
});

test('runback bundles for a browser, and runs with nothing of Node', async () => {
  const folder = installed({
    'page.js': `import { createRandom, createRecorder, defineGame } from 'runback';
      const game = defineGame({ name: 'page', create: () => ({}), tick() {}, status: () => ({}), save: (world) => world });
      const recorder = createRecorder(game, { scenario: 'default', seed: 7, options: {} });
      recorder.record({ n: 0 }, ['go']);
      report(recorder.snapshot({ n: createRandom(7, 'a').int(3, 3) }));`,
  });
  const { outputFiles } = await build({
    entryPoints: [folder.path('page.js')],
    bundle: true,
    platform: 'browser',
    write: false,
  });
  let text;
  const report = (snapshot) => {
    text = snapshot;
  };
  runInNewContext(outputFiles[0].text, { report, performance, queueMicrotask, TextEncoder });
  expect(JSON.parse(text)).toMatchObject({
    seed: 7,
    tick: 1,
    inputLog: [{ issuedAtTick: 0, input: 'go' }],
  });
});
