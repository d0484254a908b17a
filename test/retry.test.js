import { expect, it } from 'vitest';
import { game, project } from './support/project.js';

/** Won by pressing the seed's number. */
const lock = (guess) =>
  game(`
  bot: ({ seed }) => () => [${guess}],
  tick(world, [guess]) { world.count++; world.open = guess === world.seed; },
  status: ({ count, open }) => (count < 1 ? {} : { outcome: open ? 'won' : 'lost' }),`);

it("plays a plan's failures again with today's bot, and leaves the plan as it was", async () => {
  const p = project(lock('1'));
  const { json: plan } = await p.json('plan start total=4 seed=1 concurrent=1');
  const unchanged = await p.run(`retry ${plan.id} concurrent=1`);
  expect(unchanged.code).toBe(1);
  expect(unchanged.stdout).toContain('0 succeeded and 3 still failed');
  expect(unchanged.stdout).toContain('the same build');

  p.write(lock('Math.min(seed, 3)'));
  const { code, json } = await p.json(`retry ${plan.id}`);
  expect(code).toBe(1);
  expect(json).toMatchObject({ total: 3, fixed: 2, stillFailing: 1, sameBuild: false });
  expect(json.runs.map(({ seed, before, verdict }) => [seed, before.verdict, verdict])).toEqual([
    [2, 'lost', 'success'],
    [3, 'lost', 'success'],
    [4, 'lost', 'lost'],
  ]);
  const left = json.runs[2].id;
  expect((await p.json(`replay ${left}`)).json).toMatchObject({
    replay: { result: 'pass' },
    botRan: false,
  });

  p.write(lock('seed'));
  expect(await p.json(`retry ${left}`)).toMatchObject({ code: 0, json: { total: 1, fixed: 1 } });
  expect((await p.json(`show ${plan.id}`)).json).toEqual(plan);
});

it('keeps the setup and the limits, unless a limit is typed', async () => {
  const p = project({ 'elsewhere/game.ts': game() });
  await p.run('start seed=5 overallTimeoutS=4 --game elsewhere/game.ts');
  const kept = await p.run('retry last');
  expect(kept.stdout).toMatch(/5 +overall_timeout +overall_timeout/);
  expect(kept.stdout).toContain('keeps the stored limits');
  expect((await p.run('retry last overalltimeouts=20')).code).toBe(0);
  expect(p.records().at(-1)).toMatchObject({ seed: 5, limits: { overallTimeoutS: 20 } });
  expect(await p.run('retry last seed=6')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('not "seed"'),
  });
});

it('plays nothing for a plan with no failures', async () => {
  const p = project(game());
  await p.run('plan start total=2 seed=1 concurrent=1');
  expect(await p.run('retry last')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('has no failures'),
  });
  expect(p.records()).toHaveLength(2);
});
