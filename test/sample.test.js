// Every command that plays many seeds follows a sample.
import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { again, planStart } from '../dist/node.js';
import { chooseSeeds, seedOrder } from '../src/game/sample.ts';
import { expectRefused } from './support/expect.js';
import { summaryOf } from './support/held.js';
import { game, project } from './support/project.js';
import { skilled } from './support/skilled.js';

const sorted = (seeds) => seeds.toSorted((a, b) => a - b);
const playedBy = (folder, { id }) =>
  sorted(folder.records().flatMap(({ planId, seed }) => (planId === id ? seed : [])));

function seedsOf(sample, length) {
  const { seedAt } = seedOrder(chooseSeeds({ sample }, length));
  return Array.from({ length }, (_, position) => seedAt(position));
}

/** Leaves the files as a kill would have, with these seeds unplayed. */
function cutShort(folder, table, lost) {
  const kept = folder.records().filter(({ seed }) => !lost.includes(seed));
  const [firstLine] = folder.read(`.runback/${table}.jsonl`).split('\n');
  folder.write({
    '.runback/runs.jsonl': kept.map((run) => `${JSON.stringify(run)}\n`).join(''),
    [`.runback/${table}.jsonl`]: `${firstLine}\n`,
  });
}

test('a game whose neighbouring seeds play alike gets its true rate', async () => {
  // The first draw of this generator barely moves from seed to seed. Half of all seeds win.
  const folder = project(
    game(`create: ({ seed }) => ({ draw: (seed * 48271) % 2147483647 }),
      status: ({ draw }) => ({ outcome: draw < 2 ** 30 ? 'won' : 'lost' }),`),
  );
  const rateOf = async (words) => (await folder.json(`plan start total=400 ${words}`)).json.rate;
  expect(await rateOf('seed=1')).toBe(1);
  for (const sample of [1, 2]) {
    expect(Math.abs((await rateOf(`--sample ${sample}`)) - 0.5)).toBeLessThan(0.075);
  }
});

test('a rolled sample is printed, and its flag, a higher total and "again" all play it', async () => {
  const folder = project(skilled());
  const { json: rolled, stderr } = await folder.json('plan start easy total=6');
  const [, flag] = /Rolled sample \d+\. .* add (--sample \d+)/.exec(stderr);
  const seeds = seedsOf(rolled.sample, 9);
  expect([rolled.seed, playedBy(folder, rolled)]).toEqual([seeds[0], sorted(seeds.slice(0, 6))]);
  expect((await folder.run('show last')).stdout).toContain(`6 seeds of ${flag}`);
  expect((await folder.run('report last')).stdout).toContain(`6 of ${flag}`);

  const longer = await folder.json(`plan start easy total=9 ${flag}`);
  expect(longer.stderr).not.toContain('Rolled');
  expect(playedBy(folder, longer.json)).toEqual(sorted(seeds));
  const raised = await folder.json(`plan resume ${rolled.id} total=9`);
  expect(summaryOf(raised.json)).toEqual(summaryOf(longer.json));
  const repeated = await again({ cwd: folder.dir, id: rolled.id });
  expect([repeated.sample, playedBy(folder, repeated)]).toEqual([rolled.sample, sorted(seeds)]);
});

test('a killed plan shows its runs so far, and resumes with just those that it lacks', async () => {
  const folder = project(skilled());
  const { json: whole } = await folder.json('plan start easy total=12 --sample 3');
  const seeds = seedsOf(3, 12);
  cutShort(folder, 'plans', [seeds[4], seeds[7], seeds[11]]);
  expect((await folder.json('show last')).json).toMatchObject({
    state: 'interrupted',
    finished: 9,
  });

  const { json: other } = await folder.json('plan start easy total=12 skill=9 --sample 3');
  const { json: compared } = await folder.json(`compare --plans ${whole.id} ${other.id}`);
  expect(compared).toMatchObject({ method: 'paired', pairs: 4, sample: 3 });

  expect(summaryOf((await folder.json(`plan resume ${whole.id}`)).json)).toEqual(summaryOf(whole));
  expect(playedBy(folder, whole)).toEqual(sorted(seeds));
  const { stdout } = await folder.run(`report ${compared.id} --format csv`);
  expect(parse(stdout, { columns: true }).map(({ seed }) => +seed)).toEqual(seeds.slice(0, 4));
});

test('shards of a sample join into the plan of one machine', async () => {
  const words = 'plan start easy total=10 --sample 5';
  const files = [];
  for (const shard of ['1/3', '3/3']) {
    const machine = project(skilled());
    await machine.json(`${words} --shard ${shard}`);
    files.push(machine.path('.runback/runs.jsonl'));
  }
  const folder = project(skilled());
  const [joined] = (await folder.json(['import', ...files])).json.joined;
  expect(joined).toMatchObject({ sample: 5, finished: 7, shards: { missing: [2] } });
  const { json } = await folder.json('plan resume last');
  expect(playedBy(folder, json)).toEqual(sorted(seedsOf(5, 10)));
  expect(summaryOf(json)).toEqual(summaryOf((await folder.json(words)).json));
});

test('an imported plan keeps its sample, and can be run again', async () => {
  const source = project(skilled());
  const { json } = await source.json('plan start easy total=4 --sample 8');
  const folder = project(skilled());
  await folder.json(['import', source.path('.runback/runs.jsonl')]);
  const repeated = await again({ cwd: folder.dir, id: json.id, current: true });
  expect([repeated.sample, playedBy(folder, repeated)]).toEqual([8, sorted(seedsOf(8, 4))]);
});

test("a comparison counts pairs in the sample's order, and resumes with its own runs", async () => {
  const folder = project(skilled());
  const { json } = await folder.json('compare easy skill=9 base.skill=5 --sample 1');
  const seeds = seedsOf(1, json.pairs);
  const flipped = seeds.filter((seed) => seed % 10 >= 5 && seed % 10 < 9);
  expect(json).toMatchObject({ sample: 1, verdict: 'better', wins: 8 });
  expect(json.fixed.map(({ seed }) => seed)).toEqual(flipped);
  const { stdout } = await folder.run('report last --format csv');
  expect(parse(stdout, { columns: true }).map(({ seed }) => +seed)).toEqual(seeds);

  cutShort(folder, 'comparisons', [seeds[2]]);
  const resumed = await folder.json('plan resume last');
  expect(resumed.json).toMatchObject({ pairs: json.pairs, interval: json.interval });
  expect(playedBy(folder, json).filter((seed) => seeds.includes(seed))).toEqual(
    sorted([...seeds, ...seeds]),
  );
});

test('the scenarios of a comparison, and the cells of a sweep, share one rolled sample', async () => {
  const folder = project(skilled());
  const compared = await folder.json('compare all total=2 base.skill=1');
  const [, rolled] = /add --sample (\d+)/.exec(compared.stderr);
  expect(compared.json.comparisons.map(({ sample }) => sample)).toEqual([+rolled, +rolled]);

  const swept = await folder.json('sweep easy total=3 --vary skill=1,9');
  expect(swept.stderr).toContain(`add --sample ${swept.json.sample}`);
  await folder.json('plan resume last total=5');
  for (const { planId: id } of swept.json.cells) {
    expect(playedBy(folder, { id })).toEqual(sorted(seedsOf(swept.json.sample, 5)));
  }
});

test('plans that share a seed only by chance are compared as two groups', async () => {
  const folder = project(skilled());
  const [seed] = seedsOf(1, 1);
  const a = await planStart({ cwd: folder.dir, scenario: 'easy', total: 20, sample: 1 });
  const b = await planStart({ cwd: folder.dir, scenario: 'easy', total: 20, seed });
  expect((await folder.json(`compare --plans ${a.id} ${b.id}`)).json).toMatchObject({
    method: 'unpaired',
    a: { finished: 20 },
    b: { finished: 20 },
  });
});

test.each([
  ['plan start easy total=2 seed=3 --sample 1', 'both choose the seeds'],
  ['compare easy base.skill=1 seed=3 --sample 1', 'both choose the seeds'],
  ['sweep easy total=2 --vary skill=1,2 seed=3 --sample 1', 'both choose the seeds'],
  ['plan start easy total=2 --sample 0', 'a whole number from 1 to 4294967295'],
  ['plan start easy total=2 --sample 4294967296', 'a whole number from 1 to 4294967295'],
  ['compare --plans a b --sample 1', "cannot be used with option '--sample"],
])('%s is refused', async (args, text) => {
  await expectRefused(project(skilled()), args, 2, text);
});
