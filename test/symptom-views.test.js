import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SymptomTally } from '../src/jobs/summary/symptom-tally.ts';
import { planSymptoms } from '../src/views/symptom-sections.ts';
import { browserTest } from './support/browser.js';
import { startDeck } from './support/deck.js';
import { game, project } from './support/project.js';

const SICK = game(`
  create: ({ seed }) => ({ seed, count: 0, hp: 1 }),
  tick: (world) => {
    if (++world.count === 4 && world.seed % 2 === 0) world.hp = Number.NaN;
    if (world.count === 7 && world.seed === 3) console.error('no path for unit 12');
  },`);

const summarize = (records) => {
  const tally = new SymptomTally();
  for (const record of records) tally.add(record);
  return tally.summarize();
};

test('a summary counts each run once in a group, in any order of runs', () => {
  const symptom = fc.record({
    kind: fc.constantFrom('nan', 'growth'),
    path: fc.constantFrom('a', 'b'),
    tick: fc.nat(2),
  });
  const runs = fc.array(fc.option(fc.array(symptom), { nil: undefined }));
  const property = fc.property(runs, (lists) => {
    const records = lists.map((symptoms, seed) => ({ id: `r${seed}`, seed, symptoms }));
    const summary = summarize(records);
    expect(summarize(records.toReversed())).toEqual(summary);
    const having = (fits) => lists.filter((list) => list?.some(fits)).length;
    for (const { kind, path, runs: counted } of summary.symptoms ?? []) {
      expect(counted).toBe(having((it) => it.kind === kind && it.path === path));
      expect(summary.symptomRuns.byKind[kind]).toBe(having((it) => it.kind === kind));
    }
  });
  fc.assert(property, { seed: 1 });
});

test('runs that were not watched are never called clean', () => {
  const noteOn = (...lists) =>
    planSymptoms({ finished: lists.length, ...summarize(lists.map((symptoms) => ({ symptoms }))) })
      .note;
  expect(noteOn([], [])).toBe('None in 2 runs.');
  expect(noteOn(undefined)).toMatch(/^Not looked for in 1 run/);
  expect(noteOn([], undefined, undefined)).toMatch(/^None in 1 run\. Not looked for in 2 runs/);
});

browserTest('symptoms show wherever their runs do', async () => {
  const folder = project(SICK);
  const text = async (words) => (await folder.run(words)).stdout;
  const { json: plan, code } = await folder.json('plan start seed=1 total=4');
  expect([code, plan.successes]).toEqual([0, 4]);
  expect(plan.symptoms).toMatchObject([
    { kind: 'nan', path: 'hp', runs: 2, seed: 2, tick: 4, allow: 'nan:hp' },
    { kind: 'logged_error', runs: 1, seed: 3 },
  ]);
  const [{ run }, { allow, site }] = plan.symptoms;
  const shown = await text(`show ${plan.id}`);
  expect(shown).toContain('completed, with symptoms');
  expect(shown).toMatch(
    new RegExp(
      `nan +2 +hp is NaN +seed 2, tick 4 +runback query ${run} --path hp --tick 4 --writes`,
    ),
  );
  expect(shown).toContain('allow: ["nan:hp", "logged_error:no path for unit *"]');
  // Markdown's escapes put an invisible character after each colon, which would spoil the paste.
  expect(await text(`report ${plan.id} --format markdown`)).toContain(
    '```ts\nallow: ["nan:hp", "logged_error:no path for unit *"]\n```',
  );

  await text(`snapshot ${run} --out sick.json`);
  for (const words of [`show ${run}`, `analyze ${run}`, 'analyze sick.json'])
    expect(await text(words)).toMatch(/nan +tick 4 +hp is NaN/);
  expect(await text(`report ${plan.id} --format junit`)).toMatch(
    /failures="0"[\s\S]*Symptom nan, tick 4/,
  );
  expect(await text(`report ${plan.id} --format csv`)).toMatch(/^1,.*,none,.*\r?\n2,.*,nan,/m);
  const seedsBy = async (...words) =>
    (await folder.json(['history', '--symptom', ...words])).json.runs
      .map(({ seed }) => seed)
      .sort();
  expect([await seedsBy('NaN'), await seedsBy(allow, '--site', site)]).toEqual([[2, 4], [3]]);

  const [record] = folder.records();
  folder.write({
    'bad.jsonl': `${JSON.stringify({ ...record, id: 'rbad', symptoms: [{ kind: 'x', tick: 1 }] })}\n`,
  });
  expect((await folder.run('import bad.jsonl')).stderr).toContain('no valid "symptoms"');

  const deck = await startDeck(folder);
  const page = await deck.open(`#/plan/${plan.id}`);
  await page
    .locator('tr', { hasText: 'hp is NaN' })
    .getByRole('link', { name: 'Open the run' })
    .click();
  await page.getByRole('button', { name: 'Symptom: nan, hp is NaN, at tick 4' }).waitFor();
});
