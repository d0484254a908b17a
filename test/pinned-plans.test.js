import { test } from 'vitest';
import { pinnedProject } from './support/pinned.js';
import { ferry } from './support/pinned-game.js';

/** A comparison that stops early may have played some runs past its last pair. */
const STOPPED_EARLY = {
  text: (text) => text.replace(/\d+ runs played/, '<number> runs played'),
  json: (json) => ({ ...json, played: typeof json.played }),
};

/** A plan's CSV has each run's duration, symptoms and tick cost as its last columns. */
const withoutDurations = (text) =>
  text.includes(',durationMs')
    ? text.replace(/,[\d.]+,(\w+),[\d.e-]*(?=\r?$)/gm, ',<number>,$1,<number>')
    : text;

test('the commands on many runs print and store what is pinned', { timeout: 600_000 }, async () => {
  const folder = pinnedProject(ferry());
  const { text, json, both, value, pin } = folder;

  const plan = await both('plan start river seed=1 total=6 concurrent=1');
  const planRuns = folder.read('.runback/runs.jsonl');
  await both(
    'plan start lake total=4 concurrent=1 --sample 7 --motion --window 2 --require rate>=0.99 --require at.max>=1',
  );
  await pin('plan-start');

  await text('plan resume last total=5 concurrent=1');
  await json('plan resume last total=6 concurrent=1');
  await pin('plan-resume');

  const sweep = await both('sweep lake seed=1 total=3 concurrent=1 --vary oars=@gear');
  await pin('sweep');

  await both('compare lake seed=1 total=40 concurrent=1 oars=4 base.oars=1', STOPPED_EARLY);
  await both(
    'compare lake seed=1 total=40 concurrent=1 base.flag=blue --margin 0.3',
    STOPPED_EARLY,
  );
  const faulty = await both('compare river seed=1 total=6 concurrent=1 base.safe=true');
  await both(`compare --plans ${sweep.cells.map(({ planId }) => planId).join(' ')}`);
  await pin('compare');

  await both(`show ${plan.id}`);
  await text(`show ${sweep.id}`);
  await text(`show ${faulty.id}`);
  await pin('show-plans');

  for (const format of ['markdown', 'junit', 'csv', 'html']) {
    for (const { id } of [plan, faulty, sweep])
      await text(`report ${id} --format ${format}`, withoutDurations);
    await pin(`report-${format}`);
  }
  await both(`report ${plan.id} --out report.md`);
  await pin('report-file');

  value('runs.jsonl', folder.stored('runs')[0]);
  for (const [table, { id }] of Object.entries({ plans: plan, comparisons: faulty, sweeps: sweep }))
    value(
      `${table}.jsonl`,
      folder.stored(table).filter((line) => line.id === id),
    );
  await pin('stored-plans');

  await both(`retry ${plan.id} concurrent=1`);
  await pin('retry');

  // The retried runs are now the latest. A comparison stores its runs in no fixed order.
  await text('history --limit 3');
  await json('history --limit 1');
  await pin('history');

  folder.write({ 'elsewhere.jsonl': `${planRuns}not a record\n` });
  await text('import elsewhere.jsonl --results first');
  await json('import elsewhere.jsonl --results second');
  await text('import elsewhere.jsonl --results first');
  await pin('import');
});
