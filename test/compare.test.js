import { expect, test } from 'vitest';
import { expectRefused } from './support/expect.js';
import { project } from './support/project.js';
import { skilled } from './support/skilled.js';

const seedsOf = (flips) => flips.map(({ seed }) => seed);
/** The command that follows `label` in a report, as arguments. */
const commandAfter = (label, text) => new RegExp(`${label}.*?runback (.*)`).exec(text)[1];

test('a base word gives better, with a report whose commands work, and the reverse is worse', async () => {
  const folder = project(skilled());
  const words = 'compare easy seed=1 concurrent=1';
  const { stdout, code } = await folder.run(`${words} skill=9 base.skill=5 --require better`);
  expect(code).toBe(0);
  const [lead, method] = stdout.split('\n');
  expect(lead).toMatch(
    /^B is better than A: .* \+\d+\.\d to \+\d+\.\d points \(95% interval, 18 pairs\)\.$/,
  );
  expect(method).toBe(
    'Paired by seed, sequential test. Only one side succeeded on 8 of 18 seeds (44%).',
  );
  expect(stdout).toMatch(
    /A +9\/18 +50\.0% +the working tree skill=5\n +B +17\/18 +94\.4% .* skill=9/,
  );
  expect(stdout).toMatch(/lost +50\.0% +5\.6% +-44\.4/);
  expect(stdout).toMatch(/score +7\.5 +13\.5 +\+6\n.*Descriptive only/s);
  const parted = await folder.json(commandAfter('15 +lost → success', stdout));
  expect([parted.code, parted.json.error]).toEqual([1, undefined]);

  const reverse = await folder.json(`${words} base.skill=9`);
  expect(reverse).toMatchObject({
    code: 1,
    json: { verdict: 'worse', pairs: 18, wins: 0, losses: 8, ties: 10 },
  });
  expect(seedsOf(reverse.json.broke)).toEqual([5, 6, 7, 8, 15, 16, 17, 18]);

  const id = /Comparison (\w+)/.exec(stdout)[1];
  expect((await folder.run(`show ${id}`)).stdout).toBe(stdout);
  expect((await folder.run('history')).stdout).toMatch(
    new RegExp(`${id} .* easy +18 +\\+.* better\n`),
  );
});

test('inconclusive gives the command that goes on, and only --require makes it fail', async () => {
  const folder = project({ 'runback.game.ts': skilled({ skill: 9 }), 'old.ts': skilled() });
  const first = await folder.run(
    'compare easy seed=1 total=10 concurrent=1 --base-game old.ts --require better',
  );
  expect(first.code).toBe(1);
  expect(first.stdout).toMatch(/^Inconclusive: .*it takes about 9 more/s);
  const { json, code } = await folder.json(commandAfter('Go on', first.stdout));
  expect(code).toBe(0);
  expect(json).toMatchObject({ verdict: 'better', pairs: 18, reused: 0, a: { label: 'old.ts' } });
  expect(json.a.build).not.toBe(json.b.build);
});

test('one build with the same options is identical, and nothing is played', async () => {
  const folder = project(skilled());
  const { stdout, code } = await folder.run('compare easy base.skill=5');
  expect([code, folder.records()]).toEqual([0, []]);
  expect(stdout).toMatch(/^A and B are identical/);
});

test('--fixed plays every pair, and tests the metrics too', async () => {
  const folder = project(skilled());
  const { json } = await folder.json('compare easy seed=1 total=30 skill=9 base.skill=5 --fixed');
  expect(json).toMatchObject({ method: 'paired', verdict: 'better', pairs: 30, wins: 12 });
  expect(json.p).toBeCloseTo(2 * 0.5 ** 12, 12);
  expect(json.metrics.score).toMatchObject({ a: 7.5, b: 13.5, difference: 6, count: 30 });
  expect(json.metrics.score.p).toBeLessThan(1e-6);
  expect(json.length).toMatchObject({ count: 15, difference: 0 });
});

test('several scenarios share alpha when sequential, and get Holm when fixed', async () => {
  const folder = project(skilled());
  const words = 'seed=1 concurrent=1 skill=9 base.skill=5';
  const { json } = await folder.json(`compare all ${words}`);
  expect(json).toMatchObject({
    verdict: 'better',
    comparisons: [
      { scenario: 'easy', verdict: 'better', alpha: 0.025, wins: 9 },
      { scenario: 'hard', verdict: 'equivalent', alpha: 0.025, wins: 0 },
    ],
  });
  // Six wins have p = 1/32, which passes alone and not as one of two tests.
  const fixed = await folder.run(`compare easy,hard total=16 ${words} --fixed`);
  expect(fixed.stdout).toMatch(/^Against A, B is inconclusive on easy, hard\.\n.*Holm.*unadjusted/);
  const easy = await folder.json(commandAfter('easy +inconclusive', fixed.stdout));
  expect(easy.json).toMatchObject({ verdict: 'inconclusive', wins: 6, tests: 2 });
  expect(easy.json.p).toBeCloseTo(1 / 16, 12);
});

test('--plans pairs the seeds that two plans share, and is unpaired with none', async () => {
  const folder = project(skilled());
  const plan = async (words) =>
    (await folder.json(`plan start easy concurrent=1 ${words}`)).json.id;
  const a = await plan('seed=1 total=40');
  const shared = await plan('seed=11 total=40 skill=9');
  const apart = await plan('seed=101 total=40 skill=1');

  const { json } = await folder.json(`compare --plans ${a} ${shared}`);
  expect(json).toMatchObject({ method: 'paired', verdict: 'better', pairs: 30, wins: 12 });
  expect(json.warnings).toMatchObject([{ code: 'seeds_left_out' }]);

  const { stdout, code } = await folder.run(`compare --plans ${a} ${apart}`);
  expect(code).toBe(1);
  expect(stdout).toMatch(/^B is worse than A: .*40 and 40 runs\)\.\nUnpaired.*p = 0\.00017\./);
  await expectRefused(folder, `compare --plans ${a} ${a}`, 2, 'Name two different ones');
});

test.each([
  ['easy --alpha 5', 'above 0 and below 1'],
  ['easy --require worse', 'It takes better'],
  ['--plans a', 'two plans'],
  ['--plans a b total=5', 'Drop "total=5"'],
  ['--plans a b --base HEAD', "cannot be used with option '--base"],
  ['easy base.seed=3', 'both sides play the same seeds'],
  ['easy base.skil=3', 'For A'],
])('compare %s is refused', async (args, text) => {
  await expectRefused(project(skilled()), `compare ${args}`, 2, text);
});
