import { existsSync, readdirSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { expectRefused } from './support/expect.js';
import { game, project } from './support/project.js';
import { comparable, eventually } from './support/runs.js';

/** From seed 100 on, a run never ends. */
const ENDLESS = game(`
  ticksPerSecond: 100,
  scenarios: { cave: { aliases: ['grotto'] }, mine: {} },
  limits: { overallTimeoutS: 0, noProgressS: 0 },
  tick: async (world) => { world.count++; },
  status: ({ seed, count }) =>
    seed < 100 && count >= 10 ? { outcome: seed % 2 ? 'won' : 'lost' } : { state: 'digging', progress: count },
`);

const endless = (config = {}) =>
  project({
    'runback.game.ts': ENDLESS,
    'runback.config.ts': `export default ${JSON.stringify(config)};`,
  });

async function detach(folder, words) {
  const { json, code, stderr } = await folder.json(`${words} --detach`);
  expect(code, stderr).toBe(0);
  onTestFinished(() => {
    if (existsSync(`/proc/${json.pid}`)) process.kill(json.pid, 'SIGKILL');
  });
  return json;
}

const outside = (folder) => JSON.parse(folder.read('.runback/live.json'));
const untilLive = (folder, expected) =>
  eventually(() => expect(outside(folder)).toMatchObject(expected));
const show = async (folder, id) => (await folder.json(`show ${id}`)).json;

test('a second process sees a plan, and stops it with its summary written', async () => {
  const folder = endless();
  const { id } = await detach(folder, 'plan start cave seed=96 total=50 concurrent=1 --pace 0.3');
  await untilLive(folder, { plans: [{ finished: 4 }], runs: [{ state: 'digging' }] });
  const { json } = await folder.json('status');
  expect(json.runs).toMatchObject([{ planId: id, scenario: 'cave', seed: 100, state: 'digging' }]);
  expect(json.runs[0].progress).toBe(json.runs[0].tick);
  expect((await folder.json('plan status')).json.plans).toMatchObject([
    { id, state: 'running', total: 50, finished: 4, rate: 0.5, msLeft: expect.any(Number) },
  ]);
  expect((await folder.run('status')).stdout).toMatch(
    /4 of 50 +50\.0%[\s\S]*cave +100 +\d+:\d\d +digging/,
  );
  expect((await show(folder, id)).state).toBe('running');

  expect((await folder.run('plan stop grotto')).stdout).toContain(`Stopped plan ${id}`);
  expect(folder.plans().at(-1)).toMatchObject({
    state: 'interrupted',
    finished: 4,
    rate: 0.5,
    verdicts: { aborted: 1 },
  });
  expect(outside(folder)).toMatchObject({ plans: [], runs: [] });
  expect((await folder.run('stop')).stdout).toContain('Nothing is live');
});

test('stop takes the only run, an id or a scenario, and lists several', async () => {
  const folder = endless();
  const started = ['cave seed=100', 'cave seed=101', 'mine seed=102', 'mine seed=103'];
  const ids = (
    await Promise.all(started.map((words) => detach(folder, `start ${words} --pace 1`)))
  ).map(({ id }) => id);
  await expectRefused(folder, 'stop', 2, '4 runs are live', ...ids);
  await expectRefused(folder, 'stop cavee', 2, 'Did you mean "cave"');
  const stopped = async (words) =>
    (await folder.json(`stop ${words}`)).json.runs.map(({ seed }) => seed).sort();
  expect(await stopped('grotto')).toEqual([100, 101]);
  expect(await stopped(ids[2].slice(0, 8))).toEqual([102]);
  expect(await stopped('')).toEqual([103]);
  expect(folder.records().map(({ verdict }) => verdict)).toEqual(Array(4).fill('aborted'));
});

test('a plan goes on when one of its runs is stopped, and `stop all` launches nothing more', async () => {
  const folder = endless();
  await detach(folder, 'plan start all seed=100 total=50 concurrent=1');
  await untilLive(folder, { runs: [{ seed: 100 }] });
  await folder.json('stop');
  await untilLive(folder, { runs: [{ seed: 101 }] });
  await folder.json('stop all');
  expect(folder.records()).toMatchObject([100, 101].map((seed) => ({ seed, verdict: 'aborted' })));
  expect(
    folder
      .plans()
      .slice(-2)
      .map(({ state }) => state),
  ).toEqual(['interrupted', 'interrupted']);
});

test.each([
  ['compare cave seed=100 base.wipeGraceS=1', 'comparison'],
  ['sweep cave seed=100 total=2 --vary wipeGraceS=1,2', 'sweep'],
])('plan stop ends %s', async (words, kind) => {
  const folder = endless();
  const { id } = await detach(folder, `${words} concurrent=1`);
  await eventually(() =>
    expect(outside(folder).plans).toContainEqual(expect.objectContaining({ id, kind })),
  );
  expect((await folder.json(`plan stop ${id}`)).json.pending).toEqual([]);
  expect(JSON.parse(folder.read(`.runback/${kind}s.jsonl`).trim().split('\n').at(-1)).state).toBe(
    'interrupted',
  );
});

test('what a killed process was playing shows as interrupted, and frees its ceilings', async () => {
  const folder = endless({ maxPlans: 1 });
  const { id, pid } = await detach(
    folder,
    'plan start cave seed=100 total=5 concurrent=1 --pace 1',
  );
  await expectRefused(folder, 'plan start cave total=1 --detach', 2, 'maxPlans is 1');
  process.kill(pid, 'SIGKILL');
  await eventually(async () =>
    expect((await folder.json('status')).json).toMatchObject({
      plans: [],
      runs: [],
      interrupted: { plans: [{ id, state: 'interrupted' }] },
    }),
  );
  expect(outside(folder).plans).toEqual([]);
  expect((await folder.run('plan status')).stdout).toMatch(new RegExp(`${id}.*interrupted`));
  expect((await show(folder, id)).state).toBe('interrupted');
  expect((await folder.run('plan start cave seed=1 total=1')).code).toBe(0);
});

test('of commands that race for a ceiling, exactly as many start as fit', async () => {
  const folder = endless({ maxConcurrent: 2, maxTotal: 10 });
  const results = await Promise.all(
    Array.from({ length: 4 }, () => folder.run('start cave seed=100 --pace 1 --detach')),
  );
  const { json } = await folder.json('stop all');
  expect(results.map(({ code }) => code).sort()).toEqual([0, 0, 2, 2]);
  expect(results.find(({ code }) => code === 2).stderr).toContain('maxConcurrent is 2');
  expect(json.runs).toHaveLength(2);
  await expectRefused(folder, 'plan start cave total=11', 2, 'maxTotal');
});

test('a paced run waits for real time, is not hung, and has the same record', async () => {
  const folder = endless();
  await folder.json('start cave seed=1 hangTimeoutS=0.3');
  await folder.json('start cave seed=1 hangTimeoutS=0.3 --pace 0.1');
  const [plain, paced] = folder.records();
  expect(paced.durationMs).toBeGreaterThanOrEqual(990);
  expect(comparable([paced])).toEqual(comparable([plain]));
  await expectRefused(folder, 'start cave --pace 0', 2, 'above 0');
  await expectRefused(folder, 'start cove --detach', 2, 'Did you mean "cave"');
});

test('catalogue.json follows the game', async () => {
  const folder = endless();
  const listed = (await folder.json('list')).json;
  const published = () => JSON.parse(folder.read('.runback/catalogue.json'));
  expect(published()).toMatchObject(listed);
  folder.write(game());
  await folder.json('start');
  expect(published().scenarios).toMatchObject([{ name: 'default' }]);
});

test('status answers where live.json cannot be written, and leaves no draft', async () => {
  const folder = project({ '.runback/builds/.keep': '', '.runback/live.json/in-the-way': '' });
  expect(await folder.json('status')).toMatchObject({ code: 0, json: { plans: [], runs: [] } });
  expect(readdirSync(folder.path('.runback')).sort()).toEqual(['builds', 'live.json']);
});
