import { readdirSync, readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { expectRefused, played } from './support/expect.js';
import { game, project } from './support/project.js';

/** Adds up its inputs, which are the ticks. `first` runs at the start of each tick. */
const adder = (first = '', hooks = '') =>
  game(`
    create: () => ({ count: 0, sum: 0 }),
    bot: () => (world, tick) => [tick],
    tick(world, inputs) { world.sum += inputs[0]; ${first}; world.count++; },
    ${hooks}`);
const logOf = (length) =>
  Array.from({ length }, (_, tick) => ({ issuedAtTick: tick, input: tick }));

test.each(['all', 'none'])(
  'writes one tick of a run kept with --keep %s, on its own build',
  async (keep) => {
    const folder = project(adder());
    const { build } = await played(folder, `--keep ${keep}`);
    folder.write(adder('world.sum = -1'));
    const { code, json } = await folder.json('snapshot last --tick 4 --out a.json.gz');
    expect(code).toBe(0);
    expect(json).toMatchObject({
      tick: 4,
      inputs: 4,
      botRan: keep === 'none',
      replay: { result: 'pass' },
    });
    const file = JSON.parse(gunzipSync(readFileSync(folder.path('a.json.gz'))));
    expect(file).toMatchObject({ schema: 2, seed: 1, tick: 4, build, node: process.version });
    expect([file.inputLog, file.snapshot, file.fault]).toEqual([
      logOf(4),
      { count: 4, sum: 6 },
      undefined,
    ]);
    expect(file.checkpoints[0].tick).toBe(0);
  },
);

test.each([
  ['tick throws', adder('if (world.count === 4) throw new Error("no")'), 'tick', 5],
  [
    'tick kills its process',
    adder('if (world.count === 4) process.kill(process.pid, "SIGKILL")'),
    'tick',
    5,
  ],
  [
    'status throws',
    adder('', 'status(world) { if (world.count === 4) throw new Error("no"); return {}; }'),
    'status',
    4,
  ],
  [
    'the bot throws',
    adder(
      '',
      'bot: () => (world, tick) => { if (tick === 4) throw new Error("no"); return [tick]; }',
    ),
    'bot',
    4,
  ],
])('where %s, it holds the fault and the state before it', async (_, source, hook, inputs) => {
  const folder = project(source);
  await folder.run('start seed=1');
  const { code, stdout, stderr } = await folder.run('snapshot last --out a.json');
  expect(code, stdout + stderr).toBe(0);
  expect(stdout).toContain('The file carries the fault');
  expect(JSON.parse(folder.read('a.json'))).toMatchObject({
    tick: 4,
    fault: { hook, tick: 4 },
    inputLog: logOf(inputs),
    snapshot: { count: 4, sum: 6 },
  });
});

test('says when the replay does not match the record', async () => {
  const folder = project(adder('world.pid = process.pid'));
  await played(folder);
  const { code, stdout } = await folder.run('snapshot last --tick 4 --out a.json');
  expect(code).toBe(1);
  expect(stdout).toContain('FAIL The replay does not match the record');
  expect(JSON.parse(folder.read('a.json')).tick).toBe(4);
});

test('a refusal leaves the folder as it was, and a failed create leaves no state', async () => {
  const folder = project({
    'runback.game.ts': game('create() { throw new Error("no map"); }'),
    'a.json': 'kept',
  });
  await folder.run('start seed=1');
  await expectRefused(folder, 'snapshot last --tick 1 --out a.json', 2, 'has no tick 1');
  await expectRefused(folder, 'snapshot last --out no/a.json', 3, 'its folder does not exist');
  expect(folder.read('a.json')).toBe('kept');
  expect((await folder.run('snapshot last --out a.json')).code).toBe(0);
  expect(JSON.parse(folder.read('a.json'))).toMatchObject({
    fault: { hook: 'create' },
    snapshot: null,
  });
  expect(readdirSync(folder.dir).sort()).toEqual(['.runback', 'a.json', 'runback.game.ts']);
});
