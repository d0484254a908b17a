import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { seedsOf, shardFinder } from '../src/jobs/plan/shard.ts';
import { expectRefused } from './support/expect.js';
import { holdFrom, mixed, summaryOf } from './support/held.js';
import { game, project } from './support/project.js';
import { comparable, playPlan } from './support/runs.js';

/** Each on a machine of its own. */
function playShards(source, words, shards) {
  return Promise.all(
    shards.map(async (shard) => {
      const folder = project(source);
      return {
        ...(await playPlan(folder, `${words} --shard ${shard}`)),
        file: folder.path('.runback/runs.jsonl'),
      };
    }),
  );
}

test('imported shards make the plan of one machine, and a missing one is named', async () => {
  const shards = await playShards(mixed(), 'cave total=50', ['1/3', '2/3', '3/3', '3/3']);
  const single = await playPlan(project(mixed()), 'cave total=50 --require rate>=0.1');
  const [first, second, third, repeated] = shards.map(({ file }) => file);
  const { id } = shards[0].json;
  expect(shards.map(({ json }) => [json.id, json.finished])).toEqual(
    [16, 17, 17, 17].map((runs) => [id, runs]),
  );
  expect(shards[1].records[0].shard).toMatchObject({ index: 2, count: 3, total: 50 });
  const records = shards.slice(0, 3).flatMap((shard) => shard.records);
  expect(comparable(records.map(({ shard, ...run }) => run))).toEqual(comparable(single.records));

  const folder = project();
  const partial = await folder.json(['import', third, first, '--require', 'rate>=0.1']);
  expect(partial.code).toBe(1);
  expect(partial.stderr).toContain('is missing shard 2/3');
  expect((await folder.json(`show ${id}`)).json).toMatchObject({
    state: 'interrupted',
    total: 50,
    finished: 33,
    shards: { missing: [2] },
  });

  const whole = await folder.json(['import', second, repeated, '--require', 'rate>=0.1']);
  expect([whole.code, whole.stderr]).toEqual([0, '']);
  expect(summaryOf((await folder.json(`show ${id}`)).json)).toEqual(summaryOf(single.json));
});

test('a shard that never came can be played where the rest were imported', async () => {
  const [{ file }] = await playShards(mixed(), 'cave total=20', ['2/2']);
  const folder = project(mixed());
  await folder.json(['import', file]);
  await expectRefused(folder, 'plan resume last total=30', 2, 'split into shards');
  const { json } = await folder.json('plan resume last');
  expect(json.shards.missing).toEqual([]);
  const elsewhere = await project().json(['import', folder.path('.runback/runs.jsonl')]);
  expect(summaryOf(elsewhere.json.joined[0])).toEqual(summaryOf(json));
  expect(summaryOf(json)).toEqual(summaryOf((await playPlan(folder, 'cave total=20')).json));
});

test('shards that share a results folder join by themselves, and count no seed twice', async () => {
  const folder = project(mixed());
  const play = (shard) => playPlan(folder, `cave total=20 --require rate>=0.1 --shard ${shard}`);
  await Promise.all([play('1/2'), play('2/2')]);
  await play('1/2');
  expect(folder.records()).toHaveLength(30);
  const { json } = await folder.json('show last');
  const single = await playPlan(folder, 'cave total=20 --require rate>=0.1');
  expect(summaryOf(json)).toEqual(summaryOf(single.json));
});

test.each([
  ['bot: ({ random }) => () => [random()],', []],
  ['', ['seed_ignored']],
])('joined shards see whether the seed was ignored: %s', async (bot, codes) => {
  const shards = await playShards(game(`create: () => ({ count: 0 }), ${bot}`), 'total=2', [
    '1/2',
    '2/2',
  ]);
  const { json } = await project().json(['import', ...shards.map(({ file }) => file)]);
  expect(json.joined[0].warnings.map(({ code }) => code)).toEqual(codes);
});

test('the id follows from the setup, and a bad share is refused', async () => {
  const folder = project(mixed());
  const ids = [];
  for (const words of ['total=4', 'total=5', 'total=4 skill=3', 'total=4 wipeGraceS=1'])
    ids.push((await playPlan(folder, `cave ${words} --shard 1/2`)).json.id);
  expect(new Set(ids).size).toBe(4);
  await expectRefused(folder, 'plan start cave total=4 --shard 1/2', 2, 'needs a seed');
  await expectRefused(folder, 'plan start cave total=4 seed=1 --shard 0/2', 2, 'K from 1 to N');
  await expectRefused(folder, 'plan start cave total=4 seed=1 --shard 5/5', 2, 'cannot fill 5');
});

test('a shard that is under way among others counts only its own runs', async () => {
  const folder = project(mixed());
  await playPlan(folder, 'cave total=4 --shard 1/2');
  const hold = holdFrom(folder, 3);
  folder.launch('plan start cave seed=1 total=4 --shard 2/2', hold);
  await hold.reached();
  expect((await folder.json('history')).json.plans).toMatchObject([{ total: 2, finished: 0 }]);
});

test('a leak that a shard found is in the joined plan, and shards that do not fit are explained', async () => {
  const leaky = (start) =>
    game(
      'isolate: false, create: ({ seed }) => ({ seed, count: 0, id: ids++ }),',
      `let ids = ${start};`,
    );
  const [first, last] = await playShards(leaky(0), 'total=12', ['1/2', '3/3']);
  const [other] = await playShards(leaky(1), 'total=12', ['2/2']);
  const folder = project({
    'edited.jsonl': readFileSync(first.file, 'utf8').replaceAll('"total":12', '"total":6'),
  });
  await expectRefused(folder, 'import edited.jsonl', 3, '"shard" that does not fit');
  const unlike = await folder.json(['import', first.file, other.file]);
  expect(unlike.stderr).toContain(`${first.json.id} and ${other.json.id} differ in build,`);
  const { json, stderr } = await folder.json(['import', last.file]);
  expect(stderr).toContain('split in more than one way (N of 2, 3)');
  expect(json.joined[0]).toMatchObject({
    finished: 10,
    isolate: true,
    warnings: [{ code: 'missing_shard' }, { code: 'module_state' }],
  });
});

test('every seed belongs to the share that lists it', () => {
  for (let total = 1; total <= 40; total++) {
    for (let count = 1; count <= total; count++) {
      const whole = { seed: 7, total, count };
      const listed = Array.from({ length: count }, (_, at) =>
        Array(seedsOf({ ...whole, index: at + 1 }).total).fill(at + 1),
      );
      expect(Array.from({ length: total }, (_, at) => shardFinder(whole)(7 + at))).toEqual(
        listed.flat(),
      );
    }
  }
});
