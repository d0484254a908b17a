import { expect, vi } from 'vitest';
import { browserTest } from './support/browser.js';
import { startDeck } from './support/deck.js';
import { game, project } from './support/project.js';

const HOSTILE = '<img src=x onerror=alert()> & "?#%+';
const PITS = game(
  `scenarios: { pit: { milestones: [HOSTILE] } },
  options: z.object({ skill: z.number().default(0), luck: z.number().default(0) }),
  create: ({ seed, options }) => ({ seed, ...options, count: 0 }),
  tick(world, _, { emit }) {
    if (++world.count === 1 && world.seed > 3) emit('milestone', { name: HOSTILE });
    if (world.seed === 11) throw new Error('fell');
    if (world.seed === 12) throw new Error('fell');
  },
  metrics: ({ seed }) => ({ [HOSTILE]: (seed % 4) / 10, gold: seed % 2 ? -1 : 60 }),
  status: ({ count, seed, skill }) =>
    count < 2 ? {} : seed % 3 < skill || seed % 3 === 0 ? { outcome: 'won' }
      : { outcome: 'lost', reason: seed % 3 === 1 ? HOSTILE + ' by ' + seed : '' },`,
  `import { z } from ${JSON.stringify(import.meta.dirname.replace(/test$/, 'node_modules/zod/index.js'))};
  const HOSTILE = ${JSON.stringify(HOSTILE)};`,
);

const column = (page, index) =>
  page.locator(`.data-table tbody td:nth-child(${index})`).allInnerTexts();
const eventually = (read) => expect.poll(read, { timeout: 30_000 });

browserTest(
  'History filters and pages, and every bar of a plan leads to just its runs',
  async () => {
    const p = project(PITS);
    const deck = await startDeck(p);
    const page = await deck.open('#/history');
    await page.getByText('No results yet').waitFor();
    const { json: plan } = await p.json(
      'plan start total=12 seed=1 concurrent=1 --require rate>0.9',
    );
    const seeds = async () => (await column(page, 3)).map(Number).sort((a, b) => a - b);
    await page.getByRole('link', { name: 'Plans' }).click();
    await page.getByRole('link', { name: plan.id }).click();
    await page.locator('.histogram').first().waitFor();
    const text = await page.locator('main').innerText();
    for (const part of [
      '25.0%',
      '3 of 12',
      'rate>0.9',
      'missed',
      `${HOSTILE} by N`,
      'Run again on',
    ])
      expect(text).toContain(part);
    expect(await page.locator('main img').count()).toBe(0);

    const bars = page.locator('a.share, .histogram a');
    const led = [];
    for (let index = 0, all = await bars.count(); index < all; index++) {
      const bar = bars.nth(index);
      const counted = await bar.evaluate((it) =>
        Number(it.querySelector('b')?.textContent ?? it.dataset.tip.match(/(\d+) runs?$/)[1]),
      );
      await (index % 2 ? bar.click() : bar.press('Enter'));
      await page.getByText(`1 to ${counted} of ${counted}`).waitFor();
      led.push(await seeds());
      await page.goBack();
    }
    expect(led).toEqual([
      ...[
        [1, 2, 4, 5, 7, 8, 10],
        [3, 6, 9],
        [11, 12],
      ],
      [4, 5, 6, 7, 8, 9, 10, 11, 12],
      // The two faults share verdict and reason, and differ in their site.
      ...[[1, 4, 7, 10], [2, 5, 8], [11], [12]],
      ...[
        [4, 8, 12],
        [1, 5, 9],
        [2, 6, 10],
        [3, 7, 11],
      ],
      ...[
        [1, 3, 5, 7, 9, 11],
        [2, 4, 6, 8, 10, 12],
      ],
    ]);

    await page.goto(`${deck.origin}/#/history?kind=runs&limit=5`);
    await page.getByRole('link', { name: 'Older' }).press('Enter');
    await eventually(seeds).toEqual([3, 4, 5, 6, 7]);
    await page.keyboard.press('Enter');
    await eventually(seeds).toEqual([1, 2]);
    await page.getByRole('combobox', { name: 'Verdict' }).selectOption('success');
    await eventually(seeds).toEqual([3, 6, 9]);
    await page.getByLabel('Reached').fill(HOSTILE);
    await page.keyboard.press('Enter');
    await eventually(seeds).toEqual([6, 9]);
    await page.reload();
    await eventually(seeds).toEqual([6, 9]);
    await page.getByRole('link', { name: 'Remove the filter: verdict success' }).click();
    await eventually(seeds).toEqual([8, 9, 10, 11, 12]);

    await page.goto(`${deck.origin}/#/history?verdict=lots`);
    expect(await page.getByRole('alert').innerText()).toContain('Did you mean "lost"?');
    for (const query of ['results=elsewhere', 'metric=gold&min=x', 'limit=201'])
      expect((await deck.api(`/history?${query}`)).status).toBe(400);
  },
);

browserTest('a comparison, a sweep, an imported plan and a live one each lead on', async () => {
  const imported = [1, 2].map((compSeed) =>
    JSON.stringify({
      ...{
        schema: 10,
        runId: `tr-${compSeed}`,
        planId: 'tp-1',
        dungeon: 'sfk',
        compSeed,
        startedAtMs: 1e12,
        durationS: 9,
      },
      ...{ result: 'wipe', failReason: `wiped (last standing: ${'AB'[compSeed - 1]})` },
    }),
  );
  const p = project({ 'runback.game.ts': PITS, 'dc.jsonl': imported.join('\n') });
  const { json: comparison } = await p.json(
    'compare skill=2 base.skill=0 total=9 seed=1 concurrent=1 --fixed',
  );
  const { json: sweep } = await p.json(
    'sweep total=3 seed=1 concurrent=1 --vary luck=0,1 --vary skill=0,3',
  );
  await p.run('import dc.jsonl');
  const deck = await startDeck(p, '--results .runback');
  const page = await deck.open('#/history');
  const follow = (name) => page.getByRole('link', { name }).first().click();

  await follow(comparison.id);
  await page.getByText('Inconclusive: the success rate changes by').waitFor();
  await page.getByLabel(/points after 9 pairs/).waitFor();
  const { json: trace } = await deck.api(`/trace/${comparison.id}`);
  expect(trace.map(({ pairs }) => pairs)).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9]);
  expect(trace[8].interval[0] + trace[8].interval[1]).toBeGreaterThan(0);
  const flips = page.getByRole('link', { name: 'Side by side' });
  expect(comparison.fixed.map(({ seed }) => seed)).toEqual([1, 4, 7]);
  expect(await flips.evaluateAll((all) => all.map(({ hash }) => hash))).toEqual(
    comparison.fixed.map(({ a, b }) => `#/diff?a=${a.id}&b=${b.id}`),
  );

  await follow('History');
  await follow(sweep.id);
  const cells = page.locator('.tile strong');
  await eventually(() => cells.allInnerTexts()).toEqual(['33.3%', '100.0%', '33.3%', '100.0%']);
  await cells.nth(3).click();
  await page.getByText('skill=3 luck=1', { exact: true }).waitFor();
  expect(page.url()).toContain(`#/plan/${sweep.cells[3].planId}`);

  await follow('History');
  await follow('tp-1');
  await page.locator('section:has-text("Failure reasons") .share').click();
  await eventually(() => column(page, 1)).toEqual(['tr-2', 'tr-1']);

  const live = p.launch('plan start total=5 seed=1 concurrent=1 --pace 0.01');
  const running = await vi.waitFor(async () => {
    const { json } = await deck.api('/history?kind=plans');
    expect(json.plans[0].state).toBe('running');
    return json.plans[0];
  }, 30_000);
  await page.goto(`${deck.origin}/#/plan/${running.id}`);
  expect(await page.getByRole('link', { name: 'See it live' }).getAttribute('href')).toBe('#/live');
  live.child.kill('SIGINT');
  await live.done;
  await page.getByText('Interrupted: 0 of 5 runs finished').waitFor();
  await page.getByText(`runback plan resume ${running.id} --results .runback`).waitFor();
});
