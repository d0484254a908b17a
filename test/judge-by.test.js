import { expect, test } from 'vitest';
import { compare, comparePlans, planStart, sweep } from '../dist/node.js';
import { expectRefused } from './support/expect.js';
import { game, project } from './support/project.js';
import { expectReplays } from './support/runs.js';

const commandAfter = (label, text) => new RegExp(`${label}.*?runback (.*)`).exec(text)[1];

/** A run ends with `income` times its seed's last digit in gold. The options stay out of the state. */
const colony = (more = `endless: true, score: { metric: 'gold', better: 'higher' },`) =>
  game(
    `${more}
     limits: { overallTimeoutS: 12 },
     options: z.object({ income: z.number().default(1), flaw: z.string().default('none') }),
     create: ({ seed, options }) => ({ seed, count: 0, detour: 0, options }),
     tick: (world) => {
       const { flaw } = world.options;
       world.count++;
       world.detour = Number(flaw === 'detour' && world.seed % 4 === 0 && world.count === 5);
       if (flaw === 'crash' && world.seed % 10 < 5) throw new Error('broke');
       if (flaw === 'log' && world.seed % 3 === 0) console.error('no weapon');
       if (flaw.startsWith('rare') && world.seed === Number(flaw.slice(4))) console.error('rare');
     },
     status: () => ({}),
     save: ({ options, ...state }) => state,
     metrics: ({ seed, options }) => ({ gold: options.income * (seed % 10), draw: 0 }),`,
    `import * as z from 'zod';`,
  );

test('a game that only times out is told of endless, and then succeeds, replays and has a score', async () => {
  const folder = project(colony(''));
  const before = await folder.run('plan start total=2 seed=1');
  expect(before.stdout).toContain('add `endless: true`');
  folder.write(colony());
  const retried = await folder.json(commandAfter('play the failures again', before.stdout));
  expect(retried.json).toMatchObject({ fixed: 2, stillFailing: 0 });
  await expectReplays(folder, retried.json.runs[0]);

  const { stdout, code } = await folder.run('plan start total=10 seed=1 --require rate>=1');
  expect([stdout.split('\n')[0], code]).toEqual([
    'The mean gold is 4.5 (95% interval 2.334 to 6.666) over 10 runs, with a standard deviation of 3.028, from 0 to 9.',
    0,
  ]);
  await expectRefused(folder, 'start overallTimeoutS=0', 2, 'The game is endless');
});

test('a scenario overrules the game on endless', async () => {
  const folder = project(
    colony('endless: true, scenarios: { free: {}, race: { endless: false } },'),
  );
  const { json } = await folder.json('plan start all total=1 seed=1');
  expect(json.plans.map(({ verdicts }) => verdicts)).toEqual([
    { success: 1 },
    { overall_timeout: 1 },
  ]);
});

test('compare judges by the score, through a resume, and repeats with its flags', async () => {
  const folder = project(colony());
  const first = await folder.run('compare seed=1 total=30 income=2 base.income=1 --require better');
  expect(first.code).toBe(1);
  expect(first.stdout).toContain('A verdict on a number needs 99 pairs');
  expect(commandAfter('Repeat it', first.stdout)).toContain('--require better');
  const { json, code } = await folder.json(commandAfter('Go on', first.stdout));
  expect(code).toBe(0);
  expect(json).toMatchObject({
    by: 'gold',
    verdict: 'better',
    pairs: 99,
    wins: 90,
    changed: 90,
    alike: 9,
  });
  expect(json.difference).toBeCloseTo(450 / 99);

  const turned = await folder.run(
    'compare seed=1 total=100 income=2 base.income=1 --fixed --by gold:lower',
  );
  expect(turned.code).toBe(1);
  expect(turned.stdout).toMatch(
    /^B is worse than A: the mean gold, where lower is better, changes by \+/,
  );
  expect(commandAfter('Repeat it', turned.stdout)).toContain('--by gold:lower');
});

test('compare counts a change of play that leaves no trace at the end', async () => {
  const folder = project(colony());
  const alike = await folder.run('compare seed=1 base.flaw=harmless');
  expect(alike.stdout).toMatch(/^B is equivalent to A.*\nAll 109 seeds played exactly alike\.\n/s);
  const { stdout } = await folder.run('compare seed=1 total=8 base.flaw=detour --by rate');
  expect(stdout).toContain('Play changed on 2 of 8 seeds.');
  const parted = await folder.run(commandAfter('See where play changed on seed 4', stdout));
  expect(parted.stdout).toMatch(/tick 5\b.*detour/s);
});

test('a new symptom makes B worse, unless A shows it later', async () => {
  const folder = project(colony());
  const { json, code } = await folder.json('compare seed=1 total=20 flaw=log base.flaw=none');
  expect([code, json.verdict]).toEqual([1, 'worse']);
  expect(json.regressions).toMatchObject([{ kind: 'logged_error', seed: 3, reason: 'no weapon' }]);
  const mended = await folder.json('compare seed=1 base.flaw=log --by logged_error');
  expect(mended.json).toMatchObject({ verdict: 'better', pairs: 24, difference: -1 / 3 });
  const csv = await folder.run('report last --format csv');
  expect(csv.stdout).toMatch(/,a\.value,b\.value\n1,same,.*,0,0\n2,same,.*\n3,fixed,.*,1,0\n/);
  const both = await folder.json('compare seed=1 flaw=rare3 base.flaw=rare130');
  expect(both.json).toMatchObject({ verdict: 'equivalent', pairs: 130, regressions: [] });
});

test('a sweep ranks cells by the score, and crashing gains a cell nothing', async () => {
  const folder = project(colony());
  const { stdout } = await folder.run('sweep total=10 seed=1 --vary flaw=none,crash');
  expect(stdout).toMatch(
    /^Over 2 cells, the mean gold runs from 3\.5 at flaw=crash to 4\.5 at flaw=none/,
  );
  expect(stdout).toContain('5 with no value');
  const tested = await folder.json(commandAfter('Test it against', stdout));
  expect(tested.json).toMatchObject({
    by: 'gold',
    method: 'paired',
    measured: { a: { missing: 5 } },
  });
  const logged = await folder.json('sweep total=6 seed=1 --vary flaw=none,log --by logged_error');
  expect(logged.json.cells.map(({ score }) => score.mean)).toEqual([0, 1 / 3]);
});

test('--by a finding scans both sides, and an agent that walks on is not frozen', async () => {
  const folder = project(
    game(
      `ticksPerSecond: 20, limits: { overallTimeoutS: 40 },
       options: z.object({ bug: z.boolean().default(false) }),
       create: ({ seed, options }) => ({ seed, count: 0, ...options }),
       status: ({ bug, count }) => (bug && count >= 700 ? { outcome: 'lost' } : {}),
       agents: ({ bug, count }) => {
         const [x, y] = bug ? [[0, 0], [1, 0], [2, 0], [2, 1], [1, 1], [0, 1]][count % 6] : [count, 0];
         return [{ id: 1, x, y }];
       },`,
      `import * as z from 'zod';`,
    ),
  );
  const { json } = await folder.json('compare seed=1 base.bug=true --by circling');
  expect(json).toMatchObject({ by: 'circling', verdict: 'better', pairs: 8, regressions: [] });
  // The agents report no `work`, so no run can be looked at for this kind.
  const blind = await folder.json(
    'compare seed=1 total=2 base.bug=true --by fruitless --margin 0.99',
  );
  expect(blind.json).toMatchObject({
    verdict: 'inconclusive',
    untestable: 'no_value',
    difference: null,
  });
});

test('runback/node judges by ticks, a verdict and tick cost, and a killed comparison lists its pairs', async () => {
  const folder = project(
    colony(`endless: true,`).replace(
      'status: () => ({})',
      `status: ({ options, seed, count }) =>
         options.flaw === 'starve' && seed % 2 && count === 4 ? { outcome: 'lost' } : {}`,
    ),
  );
  const job = { cwd: folder.dir, seed: 1, concurrent: 1 };
  const planOf = (flaw) => planStart({ ...job, total: 100, options: { flaw } });
  const plans = { cwd: folder.dir, a: (await planOf('starve')).id, b: (await planOf('none')).id };
  expect(await comparePlans({ ...plans, by: 'ticks' })).toMatchObject({
    verdict: 'better',
    difference: 4,
    changed: 50,
  });
  expect(await comparePlans({ ...plans, by: 'lost:higher' })).toMatchObject({
    verdict: 'worse',
    difference: -0.5,
  });
  const swept = await sweep({ ...job, total: 2, vary: ['flaw=none,starve'], by: 'ticks' });
  expect(swept.cells.map(({ score }) => score.mean)).toEqual([12, 8]);

  const timed = await compare({ ...job, total: 3, baseOptions: { income: 2 }, by: 'tickMs' });
  for (const side of ['a', 'b']) {
    expect(timed.measured[side].mean).toBeGreaterThan(0);
    expect(timed[side].cost).toBeDefined();
  }
  // A kill leaves only the first line.
  const [first] = folder.read('.runback/comparisons.jsonl').split('\n').slice(-3);
  expect(JSON.parse(first)).toMatchObject({ id: timed.id, pairs: 0 });
  folder.write({ '.runback/comparisons.jsonl': `${first}\n` });
  const { stdout } = await folder.run('history --kind comparisons');
  expect(stdout).toMatch(/ 3 +interrupted +by tickMs/);
});

test('a wrong or ambiguous name is refused before any run is stored', async () => {
  const folder = project(colony());
  await expectRefused(folder, 'compare base.income=2 --by glod', 2, 'Did you mean "gold"?');
  await expectRefused(folder, 'sweep total=2 --vary income=1,2 --by draw', 2, '--by metric.draw');
  folder.write(colony(`score: { metric: 'silver', better: 'higher' },`));
  await expectRefused(folder, 'compare base.income=2', 2, 'Mend score.metric');
  expect(folder.records()).toEqual([]);
});

test("a metric's row says when some pairs have no value", async () => {
  const p = project(
    colony('').replace('draw: 0', "energy: options.flaw === 'nan' && seed % 2 ? NaN : 1"),
  );
  const { stdout } = await p.run('compare flaw=nan base.flaw=none total=4 seed=1 --fixed');
  expect(stdout).toContain('energy, in the 2 of 4 pairs that have it');
  expect(stdout).not.toContain('gold, in the');
});
