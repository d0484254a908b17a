import { expect, test } from 'vitest';
import { game, project } from './support/project.js';
import { comparable, playPlan } from './support/runs.js';

const codes = ({ warnings }) => warnings.map(({ code }) => code);

async function importedFrom(folder) {
  const elsewhere = project();
  await elsewhere.run(['import', folder.path('.runback/runs.jsonl')]);
  return elsewhere.plans().at(-1);
}

/** Each game ends in one state at one tick, whatever its seed. */
const ENDING_ALIKE = {
  'start differently': `
    create: ({ seed }) => ({ count: 0, card: createRandom(seed).next() }),
    tick(world) { world.count++; world.card = 0; },`,
  'differ only on their way': `
    create: () => ({ count: 0, card: 0 }),
    tick(world) { world.card = ++world.count < 6 ? Math.random() : 0; },`,
  'differ only in their inputs': `
    create: () => ({ count: 0 }),
    bot: ({ random }) => () => [random()],`,
};

test.each(Object.keys(ENDING_ALIKE))('runs that %s did not ignore the seed', async (name) => {
  const folder = project(game(ENDING_ALIKE[name]));
  const { json, records } = await playPlan(folder, 'total=40 --keep none');
  expect(new Set(records.map(({ stateHash }) => stateHash)).size).toBe(1);
  expect(json).toMatchObject({ warnings: [], interval: [expect.any(Number), 1] });
  // The one new run has no other to differ from.
  expect(codes((await folder.json('plan resume last total=41')).json)).toEqual([]);
  expect(codes(await importedFrom(folder))).toEqual([]);

  await playPlan(folder, 'total=2 --shard 1/2');
  const { json: share } = await playPlan(folder, 'total=2 --shard 2/2');
  expect((await folder.json(`show ${share.id}`)).json).toMatchObject({ finished: 2, warnings: [] });
});

test('runs that are alike throughout ignored the seed, also after a resume, an import or a kill', async () => {
  const folder = project(game('create: () => ({ count: 0 }), bot: () => () => [1],'));
  expect(codes((await playPlan(folder, 'total=40')).json)).toEqual(['seed_ignored']);
  const { json } = await folder.json('plan resume last total=41');
  expect([codes(json), json.interval]).toEqual([['seed_ignored'], null]);
  const ignored = { warnings: [{ code: 'seed_ignored' }], interval: null };
  expect(await importedFrom(folder)).toMatchObject(ignored);
  folder.write({ '.runback/plans.jsonl': `${JSON.stringify(folder.plans()[0])}\n` });
  expect((await folder.json(`show ${json.id}`)).json).toMatchObject(ignored);
});

test("a record's start hash does not depend on whether the run was recorded", async () => {
  const folder = project(game());
  const kept = await playPlan(folder, 'total=20 --keep all');
  const unkept = await playPlan(folder, 'total=20 --keep none');
  expect(new Set(kept.records.map(({ startHash }) => startHash)).size).toBe(20);
  expect(comparable(unkept.records)).toEqual(comparable(kept.records));
});
