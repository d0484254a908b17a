import { expect, test } from 'vitest';
import { game, project } from './support/project.js';

const TO_100 = `status: ({ count }) => (count >= 100 ? { outcome: 'won' } : {}),`;
// Agent 1 flaps in the first window of odd seeds. Agent 2 stops too late for any but the last window.
const STRAGGLERS = game(`${TO_100}
  agents: ({ seed, count }) => [
    { id: 1, x: count, y: 0, task: seed % 2 && count <= 20 && count % 2 ? 'Nursing' : 'Idle' },
    { id: 2, x: Math.min(count, 85), y: Math.random(), task: 'Carrying' },
  ],`);
const essence = (records) =>
  records.map(({ seed, verdict, ticks, stateHash }) => [seed, verdict, ticks, stateHash]).sort();

test('a scan covers every window of successes, changes no run, and says what to open', async () => {
  const { run, json, records, plans } = project(STRAGGLERS);
  const { stdout, code } = await run('plan start total=4 seed=1 --window 15');
  const scanned = records();
  const { id, scan } = scanned.find(({ seed }) => seed === 1);
  expect(code).toBe(0);
  expect(scan.findings).toMatchObject([
    { kind: 'flapping', agents: [1], tick: 15 },
    { kind: 'stationary', agents: [2], tick: 100, tiles: [[85, 0]] },
  ]);
  const plan = plans().at(-1);
  expect(plan.scan).toMatchObject({ settings: { windowS: 15, clusterSize: 5 }, withFindings: 4 });
  expect(stdout).toMatch(/flapping +Idle ↔ Nursing +2 +1 agent in seed 1 +runback analyze/);
  expect(stdout).toMatch(/stationary +Carrying +4 /);
  expect(stdout).toContain(`runback analyze ${id} --tick 15 --window 15\n`);
  expect((await run(`show ${plan.id}`)).stdout).toBe(stdout);
  expect((await run(`show ${id}`)).stdout).toMatch(/tick 100 +stationary +1 agent +Carrying/);

  expect((await json('plan start total=4 seed=1')).json).not.toHaveProperty('scan');
  expect(essence(records().slice(4))).toEqual(essence(scanned));
});

test('a flag wins over the config, and the command to open says so', async () => {
  const { json } = project({
    'runback.game.ts': STRAGGLERS,
    'runback.config.ts': 'export default { motion: { windowS: 10, clusterSize: 2 } };',
  });
  const { scan } = (await json('plan start total=1 --motion --window 30')).json;
  expect(scan.changed).toEqual({ windowS: 30, clusterSize: 2 });
});

test('a failing agents() ends the scan with a warning, and not the run', async () => {
  const agents = `agents: ({ count }) => [{ id: 1, x: count < 40 ? 0 : NaN, y: 0 }],`;
  const { json: plan, code } = await project(game(TO_100 + agents)).json(
    'plan start total=2 seed=1 --motion',
  );
  expect([code, plan.verdicts]).toEqual([0, { success: 2 }]);
  expect(plan.scan.findings).toMatchObject([{ kind: 'stationary', runs: 2 }]);
  expect(plan.warnings).toMatchObject([
    {
      code: 'scan_failed',
      message: expect.stringContaining('Seed 1, at tick 40: agents() returned NaN at 0.x'),
    },
  ]);
});

test('a game with no agents, and a threshold out of range, are refused', async () => {
  const { run, plans } = project(game());
  expect(await run('plan start total=2 --motion')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Add agents(world)'),
  });
  expect(await run('plan start total=2 --flapping-share 50')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('from 0.01 to 1'),
  });
  expect(plans()).toEqual([]);
});

test('nothing is said to be sound that was not looked at', async () => {
  const { run, json } = project(game('agents: () => [{ id: 1, x: 0, y: 0 }],'));
  const { stdout } = await run('plan start total=2 seed=1 --motion');
  expect(stdout).toContain('None in 2 runs, as far as the scan could look.');
  expect(stdout).toContain('short_runs: 2 of the runs ended within one window');
  const { id } = (await json('start seed=1')).json;
  const analyzed = (await run(`analyze ${id}`)).stdout;
  expect(analyzed).not.toMatch(/No agent is (stuck|on a blocked tile)/);
  expect(analyzed).toMatch(/Blocked tiles were not looked for.*and jam were not looked for/s);

  // Ten ticks give eleven states, which is the longest window that they fill.
  const scanned = async (window) => (await json(`plan start total=2 --window ${window}`)).json;
  expect(await scanned(11)).toMatchObject({ warnings: [], scan: { withFindings: 2 } });
  expect(await scanned(12)).toMatchObject({ warnings: [{ code: 'short_runs' }] });
});
