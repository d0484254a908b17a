// A comparison claims nothing that its runs do not show.
import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { report } from '../dist/node.js';
import { RegressionTally } from '../src/jobs/compare/regression-tally.ts';
import { browserTest } from './support/browser.js';
import { startDeck } from './support/deck.js';
import { game, project } from './support/project.js';

/** A seed wins if its last digit is below `skill`, and throws if it is a multiple of `throwEvery`. */
const SOURCE = game(
  `scenarios: { cave: {}, mine: {} },
   options: z.object({
     skill: z.number().default(5),
     throwEvery: z.number().default(0),
     broken: z.boolean().default(false),
     seedless: z.boolean().default(false),
     cosmetic: z.number().default(0),
   }),
   create({ seed, options }) {
     if (options.broken) throw new Error('the map is missing');
     return { ...options, roll: options.seedless ? 4 : seed, count: 0 };
   },
   tick(world) {
     if (world.roll % world.throwEvery === 0) throw new Error('no path for unit ' + world.roll);
     world.count++;
   },
   status: ({ count, roll, skill }) => (count < 1 ? {} : { outcome: roll % 10 < skill ? 'won' : 'lost' }),
   metrics: ({ skill }) => ({ skill }),`,
  `import * as z from 'zod';`,
);

const reportOf = async ({ dir }, format) => (await report({ cwd: dir, id: 'last', format })).text;
const planOf = async (folder, words) => (await folder.json(`plan start cave ${words}`)).json.id;
const jsonl = (lines) => lines.map((line) => `${JSON.stringify(line)}\n`).join('');

test('a fault that only B has makes it worse at an equal rate, and leads every report', async () => {
  const folder = project(SOURCE);
  const { json, code } = await folder.json(
    'compare cave seed=1 skill=0 base.skill=0 throwEvery=7 base.throwEvery=0 total=20',
  );
  const crashed = folder.records().find(({ seed, fault }) => seed === 7 && fault);
  expect([code, json.verdict, json.losses, json.faults]).toEqual([1, 'worse', 0, 2]);
  expect(json.regressions).toEqual([
    { kind: 'crashed', seed: 7, run: crashed.id, reason: crashed.reason.split('\n')[0] },
  ]);

  const lead = 'B is worse than A: it has a fault that A never showed, crashed on seed 7';
  const { stdout } = await folder.run('show last');
  expect(stdout.startsWith(lead)).toBe(true);
  for (const text of [stdout, await reportOf(folder, 'markdown'), await reportOf(folder, 'html')]) {
    expect(text).toContain(lead);
    expect(text.replace(/<\/?span>/g, '')).toContain(`runback replay ${crashed.id}`);
  }
  expect(await reportOf(folder, 'junit')).toContain('failures="1" errors="1"');
  const rows = parse(await reportOf(folder, 'csv'), { columns: true });
  expect(rows.filter(({ change }) => change === 'faulted').map(({ seed }) => +seed)).toEqual([
    7, 14,
  ]);
});

test('a new fault outweighs a better rate, in fixed tests of several scenarios too', async () => {
  const { json, code } = await project(SOURCE).json(
    'compare all seed=1 total=30 --fixed skill=9 base.skill=1 throwEvery=29 base.throwEvery=0',
  );
  expect([code, json.verdict]).toEqual([1, 'worse']);
  for (const { verdict, difference, regressions } of json.comparisons) {
    expect([verdict, difference, regressions[0].seed]).toEqual(['worse', 0.8, 29]);
  }
});

test('two builds that play alike are equivalent, and a fault that they share exits 1', async () => {
  const folder = project({
    'runback.game.ts': SOURCE,
    'old.ts': `\n\n${SOURCE}\nexport const old = 1;`,
  });
  const words = 'compare cave seed=1 --base-game old.ts';
  const alike = await folder.json(words);
  expect(alike).toMatchObject({
    code: 0,
    json: { method: 'sequential', verdict: 'equivalent', pairs: 109, regressions: [], faults: 0 },
  });
  expect(await reportOf(folder, 'junit')).toContain('failures="0" errors="0"');

  const { stdout, code } = await folder.run(`${words} throwEvery=50`);
  expect(code).toBe(1);
  expect(stdout).toMatch(/^B is equivalent to A.* B had a fault in 2 runs\.\n/);
  expect(await reportOf(folder, 'junit')).toContain('failures="0" errors="1"');
  expect((await folder.run('history')).stdout).toContain('equivalent, 2 faults in B');
  expect((await folder.run('plan resume last')).code).toBe(1);
});

test('a fault that only A has does not fail B', async () => {
  const { json, code } = await project(SOURCE).json('compare cave seed=1 base.throwEvery=1');
  expect([code, json.verdict, json.regressions]).toEqual([0, 'better', []]);
});

test.each([
  ['broken', 1],
  ['skill=0', 0],
])('with %s neither side succeeds, which is inconclusive', async (word, exit) => {
  const folder = project(SOURCE);
  const { json, code } = await folder.json(`compare cave seed=1 total=120 base.cosmetic=1 ${word}`);
  expect(code).toBe(exit);
  expect(json).toMatchObject({ verdict: 'inconclusive', untestable: 'no_success', pairs: 120 });
  expect((await folder.run('show last')).stdout).toMatch(
    /^Inconclusive: neither side ever succeeded/,
  );
  expect(await reportOf(folder, 'junit')).toContain(`errors="${exit}"`);
  expect(await reportOf(folder, 'junit')).toContain('skipped="1"');
});

test.each([
  ['', 'both sides ignore'],
  ['--fixed', 'both sides ignore'],
  ['base.seedless=false', 'B ignores'],
])('an ignored seed is inconclusive and has no interval: %s', async (words, who) => {
  const folder = project(SOURCE);
  await folder.json(`compare cave seed=1 total=12 seedless base.skill=0 ${words}`);
  const { json } = await folder.json('plan resume last total=20');
  expect(json).toMatchObject({
    verdict: 'inconclusive',
    untestable: 'seed_ignored',
    wins: 20,
    interval: null,
    trace: [],
    b: { interval: null },
    metrics: { skill: { interval: null, p: null } },
  });
  expect(json.p).toBeUndefined();
  expect(json.warnings.filter(({ code }) => code === 'seed_ignored')).toHaveLength(1);
  const { stdout } = await folder.run('show last');
  for (const text of [stdout, await reportOf(folder, 'markdown'), await reportOf(folder, 'html')]) {
    expect(text).toContain(`Inconclusive: ${who} the seed`);
    expect(text).not.toMatch(/ points \(|\d to \+\d/);
  }
});

test('runs that differ only in their inputs do not ignore the seed, nor after a resume', async () => {
  const source = (outcome) =>
    game(`create: () => ({ count: 0 }), bot: ({ random }) => () => [random()],
      status: ({ count }) => (count < 2 ? {} : { outcome: '${outcome}' }),`);
  const folder = project({ 'runback.game.ts': source('won'), 'old.ts': source('lost') });
  const better = { verdict: 'better', pairs: 8, warnings: [] };
  expect((await folder.json('compare --base-game old.ts')).json).toMatchObject(better);
  expect((await folder.json('plan resume last')).json).toMatchObject(better);
});

test("B's only fault is counted, though it lies past the pair that decided", async () => {
  const folder = project(SOURCE);
  const { json } = await folder.json(
    'compare cave seed=1 total=10 --fixed skill=10 base.skill=0 throwEvery=10 base.throwEvery=0',
  );
  // A sequential test would stop at the eighth pair. This is one that was killed with ten played.
  const killed = { ...json, method: 'sequential', state: 'running', total: 500 };
  folder.write({ '.runback/comparisons.jsonl': jsonl([killed]) });
  expect(await folder.json('plan resume last')).toMatchObject({
    code: 1,
    json: { verdict: 'worse', pairs: 10, regressions: [{ seed: 10 }] },
  });
});

test('--plans judges alike, and counts a fault in a run that has no partner', async () => {
  const folder = project(SOURCE);
  const compare = async (a, b) =>
    folder.json(`compare --plans ${await planOf(folder, a)} ${await planOf(folder, b)}`);
  expect(await compare('seed=1 total=10', 'seed=1 total=20 throwEvery=17')).toMatchObject({
    code: 1,
    json: { verdict: 'worse', pairs: 10, faults: 1, regressions: [{ seed: 17 }] },
  });
  expect(await compare('seed=1 total=120 skill=0', 'seed=201 total=120 skill=0')).toMatchObject({
    code: 0,
    json: { verdict: 'inconclusive', untestable: 'no_success' },
  });
  expect(await compare('seed=1 total=9 seedless skill=0', 'seed=1 total=9 seedless')).toMatchObject(
    {
      json: { verdict: 'inconclusive', interval: null, warnings: [{ code: 'seed_ignored' }] },
    },
  );
});

test("no other command's runs count, since the environment may have changed", async () => {
  const source = (extra) =>
    game(
      `status: ({ seed }) => ({ outcome: seed % 10 < SKILL ? 'won' : 'lost' }), ${extra}`,
      'const SKILL = Number(process.env.SKILL ?? 9);',
    );
  const folder = project({ 'old.ts': source(''), 'runback.game.ts': source('tick() {},') });
  const shard = 'plan start total=120 seed=1 --shard 1/1 --game old.ts';
  expect((await folder.json(shard)).json.rate).toBe(0.9);
  const env = { SKILL: '1' };
  const { json } = await folder.json('compare seed=1 --base-game old.ts', { env });
  expect(json).toMatchObject({ verdict: 'equivalent', reused: 0 });
  expect((await folder.json(shard, { env })).json.rate).toBe(0.1);
});

test("a comparison of schema 1 that counted a plan's runs still lists them, and resumes", async () => {
  const folder = project(SOURCE);
  const { json } = await folder.json('compare cave seed=1 total=4 base.skill=2');
  const runs = folder.records().map((run) => ({
    ...run,
    schema: 1,
    planId: run.options.skill === 2 ? 'pearlier00' : run.planId,
  }));
  const { regressions, faults, ...old } = { ...json, schema: 1, played: 4, reused: 4 };
  folder.write({ '.runback/runs.jsonl': jsonl(runs), '.runback/comparisons.jsonl': jsonl([old]) });
  const rows = parse(await reportOf(folder, 'csv'), { columns: true });
  expect(rows.map(({ change }) => change)).toEqual(['same', 'fixed', 'fixed', 'fixed']);
  const resumed = await folder.json(`plan resume ${json.id}`);
  expect(resumed.json).toMatchObject({ pairs: 4, wins: 3, played: 8, reused: 0 });
});

const crash = (reason, site) => ({ verdict: 'crashed', reason, fault: { kind: 'error', site } });
const hang = (reason, site) => ({ verdict: 'hung', reason, fault: { kind: 'hang', site } });

test.each([
  ['its line has moved', crash('no unit 3', 'a.ts:1'), crash('no unit 41', 'a.ts:9'), 0],
  ['it names another thing', crash('Al is lost', 'a.ts:1'), crash('Jo is lost', 'a.ts:1'), 0],
  ['it hung elsewhere', hang('in tick', 'a.ts:1'), hang('in bot', 'a.ts:9'), 0],
  ['it is another error', crash('no unit 3', 'a.ts:1'), crash('no door', 'a.ts:9'), 1],
  ['it has another verdict', crash('stuck', 'a.ts:1'), hang('stuck', 'a.ts:1'), 1],
])("B's fault beside one of A's, where %s", (_, ofA, ofB, regressions) => {
  const tally = new RegressionTally();
  for (const seed of [1, 2]) tally.add(1, { ...ofB, id: `r${seed}`, seed });
  tally.add(0, { ...ofA, id: 'r3', seed: 3 });
  expect(tally.summarize().regressions).toHaveLength(regressions);
});

browserTest('the Deck launches a sample, and shows a new fault and an ignored seed', async () => {
  const folder = project(SOURCE);
  const ids = [];
  for (const words of ['throwEvery=7 base.throwEvery=0', 'seedless base.skill=0']) {
    ids.push((await folder.json(`compare cave seed=1 total=10 ${words}`)).json.id);
  }
  const deck = await startDeck(folder);
  const page = await deck.open(`#/comparison/${ids[0]}`);
  await page.getByRole('heading', { name: /a fault that A never showed, crashed/ }).waitFor();
  expect(await page.getByRole('link', { name: 'Open the run' }).count()).toBe(1);
  await page.goto(`${deck.origin}/#/comparison/${ids[1]}`);
  await page.getByRole('heading', { name: /both sides ignore the seed/ }).waitFor();
  expect(await page.getByText('The interval as the pairs came in').count()).toBe(0);

  await page.goto(`${deck.origin}/#/launch`);
  await page.getByLabel('total', { exact: true }).fill('3');
  await page.getByLabel('sample', { exact: true }).fill('12');
  expect(await page.locator('.command code').textContent()).toContain('total=3 --sample 12');
  await page.getByRole('button', { name: 'Launch the plan' }).click();
  await page.getByRole('link', { name: 'Open plan' }).click();
  await page.getByText('3 of --sample 12').waitFor();
});
