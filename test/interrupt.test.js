import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { game, project } from './support/project.js';
import { eventually } from './support/runs.js';

const SPIN = 'for (;;);';
const BLOCK = `execSync('echo $$ >> "$PIDS"; touch "$STUCK"; exec sleep 600');`;

/** Starts a command on a game whose seed 6 gets stuck, and waits until it has. */
async function launchStuck(words, stuck, prelude = '', hooks = '') {
  const folder = project(
    game(
      `${hooks} tick(world) {
         world.value = typeof leak === 'number' ? leak++ : 0;
         if (++world.count !== 4 || world.seed !== 6) return;
         ${stuck === BLOCK ? '' : `appendFileSync(process.env.STUCK, '');`}
         ${stuck}
       },`,
      `import { execSync } from 'node:child_process';
       import { appendFileSync } from 'node:fs';
       appendFileSync(process.env.PIDS, process.pid + '\\n');
       ${prelude}`,
    ),
  );
  const env = { PIDS: folder.path('pids'), STUCK: folder.path('stuck') };
  const command = folder.launch(`${words} hangTimeoutS=0 --json`, { env, detached: true });
  await eventually(() => expect(existsSync(env.STUCK)).toBe(true));
  /** The game's processes that still run. A zombie only waits to be collected. */
  const survivors = () => {
    const pids = folder.read('pids').trim().split('\n').join();
    const { stdout } = spawnSync('ps', ['-o', 'stat=,pid=', '-p', pids], { encoding: 'utf8' });
    return stdout.split('\n').filter((line) => /^\s*[^Z\s]/.test(line));
  };
  expect(survivors()).not.toEqual([]);
  return { folder, env, survivors, ...command };
}

/** Ctrl-C reaches a process group, whose id is its leader's, negated. */
async function interrupt({ child, done, survivors }, group = true) {
  process.kill(group ? -child.pid : child.pid, 'SIGINT');
  const { code, stdout } = await done;
  expect(code).toBe(130);
  await eventually(() => expect(survivors()).toEqual([]));
  return JSON.parse(stdout);
}

test.each([
  ['the group', SPIN],
  ['the parent alone', SPIN],
  ['the group', BLOCK],
])('Ctrl-C to %s keeps what finished and leaves no process: %s', async (target, stuck) => {
  const command = await launchStuck('plan start total=50 seed=1 concurrent=1', stuck);
  const plan = await interrupt(command, target === 'the group');
  expect(plan).toMatchObject({ state: 'interrupted', finished: 5, verdicts: { success: 5 } });
  expect(command.folder.records().map(({ seed }) => seed)).toEqual([1, 2, 3, 4, 5]);
  expect(command.folder.plans().at(-1)).toEqual(plan);
});

test('Ctrl-C in the middle of a long plan sums up exactly the stored runs', async () => {
  const command = await launchStuck('plan start total=1000000 seed=1 concurrent=2', '');
  await eventually(() => expect(existsSync(command.folder.path('.runback/runs.jsonl'))).toBe(true));
  const plan = await interrupt(command);
  const seeds = command.folder.records().map(({ seed }) => seed);
  expect(seeds.length).toBeGreaterThan(0);
  expect([plan.finished, new Set(seeds).size]).toEqual([seeds.length, seeds.length]);
});

test('Ctrl-C keeps no run that module state has spoiled', async () => {
  const command = await launchStuck(
    'plan start total=50 seed=1 concurrent=1',
    SPIN,
    'let leak = 0;',
    'isolate: false,',
  );
  const plan = await interrupt(command);
  const alone = await command.folder.json('start seed=3', { env: command.env });
  const kept = command.folder.records().filter(({ planId }) => planId === plan.id);
  expect(kept.map(({ seed }) => seed)).toEqual([1, 2, 3, 4, 5]);
  expect(kept[2].stateHash).toBe(alone.json.stateHash);
});

test('Ctrl-C ends a single run as aborted', async () => {
  const command = await launchStuck('start seed=6', SPIN);
  const run = await interrupt(command);
  expect(run).toMatchObject({ verdict: 'aborted', ticks: 3 });
  expect(command.folder.records()).toEqual([run]);
});

test.each([SPIN, BLOCK])('a killed parent leaves no process: %s', async (stuck) => {
  const { child, survivors } = await launchStuck('plan start total=9 seed=1 concurrent=2', stuck);
  child.kill('SIGKILL');
  await eventually(() => expect(survivors()).toEqual([]));
});
