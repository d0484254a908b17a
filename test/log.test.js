import { expect, test } from 'vitest';
import { game, project } from './support/project.js';
import { playPlan } from './support/runs.js';

// Seed 2 loses, and seed 3 takes its process down.
const CHATTY = game(`
  tick(world) {
    console.log('seed %d step', world.seed, world.count++);
    if (world.seed === 3 && world.count === 80) process.kill(process.pid, 'SIGKILL');
  },
  status: ({ seed, count }) => (count < 80 ? {} : { outcome: seed === 2 ? 'lost' : 'won' }),`);

const steps = (seed) =>
  Array.from({ length: 80 }, (_, tick) => ({ tick, text: `seed ${seed} step ${tick}` }));

function block({ id, seed, verdict, ticks }) {
  const lines = steps(seed).map(({ tick, text }) => `[tick ${tick}] ${text}\n`);
  return `TESTRUN START ${id} default seed=${seed}\n${lines.join('')}TESTRUN END ${id} ${verdict} ticks=${ticks}\n`;
}

test('--log FILE has each run of a plan whole and once, and a failed run keeps its end', async () => {
  const folder = project(CHATTY);
  const { records, stderr } = await playPlan(folder, 'total=12 concurrent=2 --log game.log');
  expect(folder.read('game.log')).toBe(folder.records().map(block).join(''));
  expect(stderr).not.toContain('step');
  expect(records).toHaveLength(12);
  expect(records[0].log).toBeUndefined();
  expect(records[1].log).toMatchObject(steps(2).slice(-50));
  expect(records[2].log).toMatchObject(steps(3).slice(-50));
});

test('--log - writes to stderr for start and replay, and stdout stays one document', async () => {
  const folder = project(CHATTY);
  const { json, stderr } = await folder.json('start seed=1 --log -');
  expect(stderr).toBe(block(json));
  expect((await folder.json(`replay ${json.id} --log -`)).stderr).toBe(block(json));
});

test('the standard streams are part of the log, and text stays text', async () => {
  const folder = project(
    game(`create() {
      process.stdout.write(new TextEncoder().encode('bytes é\\n'));
      console.error('tab\\there\\u2028');
      throw new Error('no');
    },`),
  );
  const { json } = await folder.json('start seed=1 --log game.log');
  expect(json.log).toEqual([
    { tick: 0, level: 'log', text: 'bytes é' },
    { tick: 0, level: 'error', text: 'tab\there\u2028' },
  ]);
  expect(folder.read('game.log')).toContain('[tick 0] bytes é\n[tick 0] tab\there\u2028\n');
});

test('a log file that cannot be written is refused before any run', async () => {
  const folder = project(CHATTY);
  const { code, stderr } = await folder.run('start --log missing/game.log');
  expect([code, folder.records()]).toEqual([3, []]);
  expect(stderr).toContain('Give --log another file.');
});
