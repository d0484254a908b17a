import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { BIN, BLOCK, game, project, USER_ENV } from './support/project.js';
import { comparable, playPlan } from './support/runs.js';

// Of seeds 1 to 20, the five multiples of 4 lose, the later the sooner, and seed 7 is a draw.
const DUNGEON = game(`
  scenarios: { cave: { milestones: ['door', 'boss', 'secret'] } },
  tick(world, _inputs, { emit }) {
    if (++world.count === 1) emit('milestone', { name: 'door' });
    if (world.count === 15) emit('milestone', { name: 'boss' });
  },
  status({ seed, count }) {
    if (seed % 4 === 0 && count === 24 - seed) return { outcome: 'lost', reason: 'fell at -' + seed / 8 + ' m' };
    return count === 30 ? { outcome: seed === 7 ? 'draw' : 'won' } : {};
  },
  metrics: ({ seed }) => ({ gold: (seed * 7) % 20 }),`);

const shell = (folder, command) =>
  execFileSync('sh', ['-c', `runback() { "$NODE" "$BIN" "$@"; }; ${command}`], {
    cwd: folder.dir,
    env: { ...USER_ENV, NODE: process.execPath, BIN },
    encoding: 'utf8',
  });

test('a plan sums up its runs, the same on any number of workers', async () => {
  const folder = project(DUNGEON);
  const one = await playPlan(folder, 'total=20 concurrent=1');
  expect(one.code).toBe(0);
  expect(one.json).toMatchObject({
    state: 'completed',
    finished: 20,
    successes: 14,
    rate: 0.7,
    interval: [expect.closeTo(0.481, 3), expect.closeTo(0.8545, 3)],
    verdicts: { success: 14, lost: 5, draw: 1 },
    reasons: [
      { verdict: 'lost', reason: 'fell at N m', count: 5, shortest: { seed: 20, ticks: 4 } },
      { verdict: 'draw', count: 1 },
    ],
    funnel: [
      { name: 'door', reached: 20 },
      { name: 'boss', reached: 17 },
      { name: 'secret', reached: 0 },
    ],
    metrics: { gold: { mean: 9.5, min: 0, minSeed: 20, max: 19, maxSeed: 17 } },
    warnings: [],
  });
  expect(folder.plans()).toMatchObject([{ state: 'running', finished: 0 }, one.json]);

  const many = await playPlan(folder, 'total=20 concurrent=11');
  expect(comparable(many.records)).toEqual(comparable(one.records));
  expect(many.json.metrics).toEqual(one.json.metrics);
  expect(many.stderr).not.toMatch(/warning/i);
});

test.each([[[]], [['--results', "Bo's results"]]])(
  'the shortest failure is a command to paste, given %j',
  async (flags) => {
    const folder = project({ 'my games/cave.ts': DUNGEON });
    const words = ['plan', 'start', 'total=20', 'seed=1', '--game', 'my games/cave.ts', ...flags];
    const { stdout } = await folder.run(words);
    expect(stdout).toContain('14 of 20 runs succeeded: 70.0% (95% interval 48.1% to 85.5%)');
    const [, command] = /lost +seed 20 +4 ticks +(runback .*)/.exec(stdout);
    expect(JSON.parse(shell(folder, `${command} --json`))).toMatchObject({
      replay: { result: 'pass' },
      run: { seed: 20 },
    });
  },
);

const SLOW = game('create: (setup) => (block(50), counter.create(setup)),', BLOCK);

test('progress comes as plain lines in a pipe', async () => {
  const { stdout, stderr } = await project(SLOW).run('plan start total=30 seed=1 concurrent=1');
  expect(stderr).toMatch(/^\d+\/30 runs, \d+ succeeded, 0:\d\d left$/m);
  expect(stderr).toMatch(/^30\/30 runs, 30 succeeded$/m);
  for (const control of ['\r', '\x1b']) expect(stdout + stderr).not.toContain(control);
});

// util-linux's `script` lends a terminal.
test.runIf(process.platform === 'linux')('progress is a bar on a terminal', () => {
  const command = '"$NODE" "$BIN" plan start total=16 seed=1 concurrent=1';
  const screen = shell(project(SLOW), `script -qec '${command}' /dev/null`);
  expect(screen).toMatch(/█+░+ \d+\/16 runs, \d+ succeeded, 0:\d\d left/);
  const afterBar = screen.slice(screen.lastIndexOf('\x1b[2K'));
  expect(afterBar).toContain('16 of 16 runs succeeded');
  expect(afterBar).not.toContain('/16 runs');
});
