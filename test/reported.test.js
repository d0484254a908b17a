// A game whose `save` leaves out what it reports on must not pass on the hash alone.
import { rmSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { TelemetryLog } from '../src/play/telemetry.ts';
import { game, project } from './support/project.js';
import { check } from './support/seeded.js';

const REPORTERS = {
  'status.progress':
    'status: (world) => (world.count >= 10 ? { outcome: "won" } : { progress: world.count === 4 ? luck() : 0 }),',
  'events.0.data': 'tick(world, _, { emit }) { if (++world.count === 4) emit("roll", luck()); },',
  'metrics.luck': 'metrics: ({ count }) => ({ luck: count === 4 ? luck() : 0 }),',
};
const reporter = (hooks, luck) => game(hooks, `const luck = () => ${luck};`);
const CHANCE = 'crypto.getRandomValues(new Uint32Array(1))[0]';

test.each(Object.entries(REPORTERS))('replay and diff name %s', async (path, hooks) => {
  const p = project(reporter(hooks, 1));
  const { json: before } = await p.json('start seed=1');
  expect((await p.run('replay last')).code).toBe(0);
  p.write(reporter(hooks, 2));
  const parting = { kind: 'reported', tick: 4, differences: [{ path, expected: 1, actual: 2 }] };
  const replayed = await p.json('replay last --current');
  expect(replayed.code).toBe(1);
  expect(replayed.json.replay).toMatchObject({ ...parting, cause: 'code_changed' });
  const { json: after } = await p.json('start seed=1');
  expect(after.stateHash).toBe(before.stateHash);
  expect((await p.json(['diff', before.id, after.id])).json).toMatchObject(parting);
  rmSync(p.path(`.runback/builds/${before.build}`), { recursive: true });
  expect((await p.json(`replay ${before.id} --current`)).json.replay.kind).toBe('reported');
});

test.each(Object.entries(REPORTERS))(
  'chance in %s fails a replay and the doctor',
  async (path, hooks) => {
    const p = project(reporter(hooks, CHANCE));
    await p.run('start seed=1');
    const { stdout, code } = await p.run('replay last');
    expect(code).toBe(1);
    expect(stdout).toContain('first differs at tick 4, in its status, events or metrics');
    expect(stdout).toContain('nondeterministic');
    const doctor = await p.run('doctor seed=1 total=1');
    expect(doctor.code).toBe(1);
    expect(doctor.stdout).toContain('unseeded: seed 1, at tick 4');
    expect(doctor.stdout).toContain(path);
  },
);

test('a record with no hashes of its reports is held to its lists and its outcome', async () => {
  const p = project(reporter(REPORTERS['events.0.data'] + REPORTERS['metrics.luck'], 1));
  await p.run('start seed=1');
  const [{ reportedHashes, ...old }] = p.records();
  const replayOf = async (id, edit, command = 'replay') => {
    writeFileSync(p.path('.runback/runs.jsonl'), `${JSON.stringify({ ...old, ...edit, id })}\n`, {
      flag: 'a',
    });
    return (await p.json([command, id])).json.replay;
  };
  expect(reportedHashes).toBeDefined();
  expect((await replayOf('rsame', {})).result).toBe('pass');
  const events = [{ tick: 3, type: 'roll', data: 7 }];
  for (const command of ['replay', 'analyze']) {
    expect(await replayOf(`r${command}`, { events }, command)).toMatchObject({
      result: 'fail',
      tick: 4,
      differences: [{ path: 'events.0.data', expected: 7, actual: 1 }],
    });
  }
  const metrics = { luck: { ...old.metrics.luck, max: 9 } };
  expect((await replayOf('rmetrics', { metrics })).differences[0].path).toBe('metrics.luck.max');
  expect((await replayOf('rlost', { verdict: 'lost' })).differences[0].path).toBe('status.outcome');
});

test('a new metric is a new field, and the last sample counts between two seconds', async () => {
  const timed = (metrics) => game(`ticksPerSecond: 60, metrics: ({ count }) => (${metrics}),`);
  const p = project(timed('{ count }'));
  await p.run('start seed=1');
  p.write(timed('{ count, extra: 1 }'));
  expect((await p.json('replay last --current')).json.replay.onlyNewFields).toBe(true);
  expect((await p.run('replay last --current --allow-new-fields')).code).toBe(0);
  p.write(timed('{ count: 2 * count }'));
  expect((await p.json('replay last --current')).json.replay).toMatchObject({
    tick: 10,
    differences: [{ path: 'metrics.count', expected: 10, actual: 20 }],
  });
});

test('the hashes tell two plays apart exactly where some tick reported differently', () => {
  const small = fc.nat(1);
  const tick = fc.record({
    progress: small,
    events: fc.array(small, { maxLength: 2 }),
    gold: small,
  });
  const play = fc.array(tick, { minLength: 2, maxLength: 2 });
  const hashesOf = (ticks) => {
    const telemetry = new TelemetryLog();
    for (const [at, { progress, events, gold }] of ticks.entries()) {
      telemetry.noteStatus({ progress }, at);
      telemetry.noteMetrics({ gold }, at);
      for (const data of events) telemetry.emit(at, 'hit', data);
    }
    return telemetry.reported.hashes();
  };
  check(
    fc.property(play, play, (a, b) => {
      const agree = (key) => a.every((at, index) => `${at[key]}` === `${b[index][key]}`);
      const [ours, theirs] = [hashesOf(a), hashesOf(b)];
      expect(ours.status === theirs.status).toBe(agree('progress'));
      expect(ours.events === theirs.events).toBe(agree('events'));
      expect(ours.metrics === theirs.metrics).toBe(agree('gold'));
    }),
    2000,
  );
});

test('a checkpoint that differs fails a file on the build that wrote it, though the end agrees', async () => {
  const p = project(game());
  await p.run('start seed=1');
  await p.run('snapshot last --out s.json');
  const file = { ...JSON.parse(p.read('s.json')), checkpoints: [{ tick: 6, hash: '0' }] };
  p.write({
    's.json': JSON.stringify(file),
    'other.json': JSON.stringify({ ...file, build: 'abc' }),
  });
  expect((await p.json('analyze s.json')).json.replay).toMatchObject({ result: 'fail', tick: 6 });
  expect(await p.run('analyze other.json')).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('hash at tick 6'),
  });
});
