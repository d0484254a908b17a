import { appendFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { history } from '../dist/node.js';
import { histograms } from '../src/jobs/history/charts.ts';
import { metricDistributions } from '../src/jobs/history/distribution.ts';
import { game, project } from './support/project.js';

const CAVES = game(`
  tick(world, _, { emit }) {
    if (++world.count === 1 && world.seed > 2) emit('milestone', { name: 'door' });
  },
  metrics: ({ seed }) => ({ gold: seed - 3 }),
  status: ({ count, seed }) =>
    count < 2 ? {} : seed % 2 ? { outcome: 'won' } : { outcome: 'lost', reason: seed < 6 ? 'eaten by ' + seed : '' },`);

const jsonl = (entries) => entries.map((entry) => `${JSON.stringify(entry)}\n`).join('');
const ids = (runs) => runs.map(({ id }) => id);

test('the command filters by kind, reason, milestone and metric, and refuses what cannot fit', async () => {
  const p = project(CAVES);
  const { json: plan } = await p.json('plan start total=6 seed=1 concurrent=1');
  const seeds = async (words) => (await p.json(words)).json.runs.map(({ seed }) => seed);
  expect(await seeds(['history', '--reason', 'eaten by 99', '--site', '(none)'])).toEqual([4, 2]);
  expect(await seeds('history --milestone door --verdict lost --reason (none)')).toEqual([6]);
  expect(await seeds('history --metric gold --min -1 --below 2 --max 9')).toEqual([4, 3, 2]);
  expect((await p.json('history --kind Plans')).json).toMatchObject({
    runs: [],
    plans: [plan],
    more: false,
  });
  expect((await p.run('history --kind sweeps')).stdout).toBe('No sweeps to list.\n');
  const refusals = {
    'Did you mean "plans"': { kind: 'plan' },
    'Only the scenario filters plans': { kind: 'plans', milestone: 'door' },
    'Name the metric': { min: 1 },
    'It takes a number': { metric: 'gold', max: Number.NaN },
    'Did you mean "jam"': { finding: 'jamm' },
    'Name the finding': { task: 'dig' },
    'It takes a text': { reason: true },
  };
  for (const [text, filters] of Object.entries(refusals))
    await expect(history({ cwd: p.dir, ...filters })).rejects.toThrow(text);
});

test('a reason or a milestone matches by any part, in any case', async () => {
  const p = project(CAVES);
  const { json: run } = await p.json('start seed=2');
  const texts = [
    'wiped on Lord Ashgrave',
    'Straße in ΟΔΟΣ Öl',
    '50% of a_b',
    'boss Nef',
    'boss 12',
  ];
  const runOf = (reason, at) => ({
    ...run,
    id: `r${at}`,
    reason,
    milestones: [{ name: reason, tick: 1 }],
  });
  const foreign = {
    ...runOf('wiped (last standing: Zed)', 5),
    imported: { from: 'other', key: 'k', milestones: [] },
  };
  p.write({ '.runback/runs.jsonl': jsonl([...texts.map(runOf), foreign]) });
  const found = async (filter) =>
    ids((await history({ cwd: p.dir, ...filter })).runs)
      .sort()
      .join();
  const both = {
    ' lord ASHGRAVE': 'r0',
    STRASSE: 'r1',
    οδοσ: 'r1',
    öL: 'r1',
    '%': 'r2',
    _: 'r2',
    L_rd: '',
    BOSS: 'r3,r4',
    zed: 'r5',
  };
  for (const [text, expected] of Object.entries(both)) {
    const results = [await found({ reason: text }), await found({ milestone: text })];
    expect([text, ...results]).toEqual([text, expected, expected]);
  }
  expect(await found({ reason: 'boss 7' })).toBe('r4');
  expect(await found({ reason: 'boss N', exact: true })).toBe('r4');
  expect(await found({ reason: 'wiped', exact: true })).toBe('r5');
  expect(await found({ milestone: 'boss 7' })).toBe('');
});

test('the index agrees with a search of every run, as the file grows, repeats a run and is cut', async () => {
  const p = project(CAVES);
  const { json: plan } = await p.json('plan start total=1 seed=1');
  const [template] = p.records();
  const job = { cwd: p.dir };
  const names = fc.constantFrom('a', 'A', 'a\0b', 'b', '"\ud800');
  const value = fc.oneof(
    fc.integer({ min: -2, max: 2 }),
    fc.double({ noNaN: true, noDefaultInfinity: true }),
  );
  const verdict = fc.constantFrom('success', 'lost', 'aborted');
  const run = fc.record({
    planId: fc.constantFrom(plan.id, plan.id, null),
    verdict,
    // Imported runs lie in the file after newer ones.
    startedAt: fc.nat(9).map((day) => new Date(day * 864e5).toISOString()),
    reason: names,
    milestones: fc.uniqueArray(names).map((all) => all.map((name) => ({ name, tick: 1 }))),
    metrics: fc.record(
      { a: fc.record({ last: fc.integer() }), b: fc.record({ last: value }) },
      { requiredKeys: [] },
    ),
  });
  const filter = fc.record(
    {
      plan: fc.constant(plan.id),
      verdict,
      reason: names,
      milestone: names,
      exact: fc.boolean(),
      min: value,
      below: value,
      offset: fc.nat(4),
    },
    { requiredKeys: [] },
  );
  const has = (text, part, exact) =>
    exact ? text === part : text.toUpperCase().includes(part.toUpperCase());
  const fits =
    ({ exact, plan, verdict, reason, milestone, metric, min = -Infinity, below = Infinity }) =>
    (run) =>
      (!plan || run.planId === plan) &&
      (!verdict || run.verdict === verdict) &&
      (!(reason || milestone || metric) || run.verdict !== 'aborted') &&
      (!reason || (run.verdict === 'lost' && has(run.reason, reason, exact))) &&
      (!milestone || run.milestones.some(({ name }) => has(name, milestone, exact))) &&
      (!metric || (run.metrics.b?.last >= min && run.metrics.b.last < below));

  const round = fc.tuple(
    fc.array(run, { minLength: 25, maxLength: 25 }),
    fc.array(filter, { minLength: 20, maxLength: 20 }),
  );
  const drawn = fc.sample(round, { seed: 20_250_101, numRuns: 4 });
  let stored = [template];
  for (const [at, [runs, filters]] of drawn.entries()) {
    // The third round gives its runs the ids of the first.
    const fresh = runs.map((it, index) => ({
      ...template,
      ...it,
      id: `r${at % 2}-${index}`,
      seed: 2 + at * 25 + index,
    }));
    // Enough to begin a new block of the index in every other round.
    fresh[9].diagnostics = 'x'.repeat(4.3e6);
    if (at === 3) {
      stored = stored.slice(-30);
      p.write({ '.runback/runs.jsonl': jsonl(stored) });
    }
    appendFileSync(p.path('.runback/runs.jsonl'), jsonl(fresh));
    stored = [
      ...stored.filter(({ id }) => !ids(fresh).includes(id)),
      ...JSON.parse(JSON.stringify(fresh)),
    ];
    for (const given of filters) {
      const asked = { ...given, ...(('min' in given || 'below' in given) && { metric: 'b' }) };
      const expected = stored
        .filter(fits(asked))
        .reverse()
        .sort((a, b) => Date.parse(b.startedAt) - Date.parse(a.startedAt))
        .slice(asked.offset);
      const found = await history({ ...job, ...asked, kind: 'runs', limit: 7 });
      expect([asked, ids(found.runs), found.more]).toEqual([
        asked,
        ids(expected.slice(0, 7)),
        expected.length > 7,
      ]);
    }
    const ofPlan = () => stored.filter(({ planId }) => planId === plan.id);
    expect(await histograms({ ...job, id: plan.id })).toEqual(
      Object.fromEntries(metricDistributions(ofPlan)),
    );
  }
});

test("a killed plan is listed with its runs' counts, less an aborted run whose seed was played again", async () => {
  const p = project(CAVES);
  const { json: plan } = await p.json('plan start total=3 seed=1 concurrent=1');
  const [first, second, third] = p.records();
  const aborted = (run) => ({ ...run, id: `r-cut-${run.seed}`, verdict: 'aborted' });
  p.write({
    '.runback/plans.jsonl': jsonl(p.plans().slice(0, 1)),
    '.runback/runs.jsonl': jsonl([first, aborted(second), second, aborted(third)]),
  });
  expect((await history({ cwd: p.dir })).plans).toMatchObject([
    { state: 'interrupted', finished: 2, rate: 0.5, verdicts: { success: 1, lost: 1, aborted: 1 } },
  ]);
  expect(ids((await history({ cwd: p.dir, plan: plan.id, verdict: 'aborted' })).runs)).toEqual([
    'r-cut-3',
  ]);
});

test("each of a plan's groups of findings is a filter that gives as many runs", async () => {
  const p = project(
    game(`ticksPerSecond: 10,
    agents: ({ seed, count }) => seed > 3 ? [] : [{ id: 1, x: count % 2, y: 0, task: seed > 1 ? 'dig' : undefined }],
    status: ({ count }) => (count >= 900 ? { outcome: 'won' } : {}),`),
  );
  const { json: plan } = await p.json('plan start total=4 seed=1 concurrent=1 --motion');
  const seeds = async (filters) =>
    (await history({ cwd: p.dir, ...filters })).runs.map(({ seed }) => seed);
  expect(plan.scan.findings).toMatchObject([
    { kind: 'oscillating', task: 'dig', runs: 2 },
    { kind: 'oscillating', task: null, runs: 1 },
  ]);
  expect(await seeds({ finding: 'oscillating' })).toEqual([3, 2, 1]);
  expect(await seeds({ finding: 'oscillating', task: 'dig' })).toEqual([3, 2]);
  expect(await seeds({ finding: 'oscillating', task: '(none)' })).toEqual([1]);
  expect(await seeds({ finding: 'jam' })).toEqual([]);
});

test('a long backlog is indexed with progress, and gives what a search of every run does', async () => {
  const p = project(CAVES);
  const { json: plan } = await p.json('plan start total=1 seed=2');
  const [template] = p.records();
  // The runs fill four blocks, each with several packs of a metric.
  const runs = Array.from({ length: 5000 }, (_, at) => ({
    ...template,
    id: `r${at}`,
    seed: 3 + at,
    metrics: { gold: { last: (at * 37) % 1001 } },
    diagnostics: 'x'.repeat(5000),
  }));
  const torn = `${jsonl(runs.slice(0, 4000))}{"torn\n${jsonl(runs.slice(4000))}`;
  appendFileSync(p.path('.runback/runs.jsonl'), torn);
  const [progress, warnings] = [[], []];
  const listeners = {
    onIndexing: ({ done, total }) => progress.push(done / total),
    onWarning: ({ message }) => warnings.push(message),
  };
  for (const [min, max] of [
    [300, 340],
    [1000, 2000],
  ]) {
    const found = await history({ cwd: p.dir, ...listeners, metric: 'gold', min, max, limit: 999 });
    const fits = ({ metrics: { gold } }) => gold.last >= min && gold.last <= max;
    expect(ids(found.runs)).toEqual(ids(runs.filter(fits).reverse()));
  }
  expect(progress.map((share) => Math.floor(4 * share))).toEqual([0, 1, 2, 3, 4]);
  expect(warnings).toEqual([expect.stringMatching(/^Line 4002 of .* is torn/)]);
  expect(await histograms({ cwd: p.dir, id: plan.id })).toEqual(
    Object.fromEntries(metricDistributions(() => [template, ...runs])),
  );

  // The thread that reads ahead meets this line first.
  const newer = `${jsonl(runs)}${jsonl([{ ...template, schema: 99 }])}`;
  appendFileSync(p.path('.runback/runs.jsonl'), newer);
  await expect(history({ cwd: p.dir })).rejects.toThrow('holds schema 99');
});
