import { expect } from 'vitest';
import { browserTest } from './support/browser.js';
import { startDeck } from './support/deck.js';
import { expectLayout } from './support/layout.js';
import { game, project } from './support/project.js';

const CRYPT = game(
  `ticksPerSecond: 10,
  options: z.object({ difficulty: z.number().default(0), endless: z.boolean().default(false) }),
  create: ({ seed, options }) => ({ seed, ...options, count: 0 }),
  tick(world) {
    world.count++;
    if (world.difficulty > 8) throw new Error('fell');
  },
  agents: () => [{ id: 1, x: 0, y: 0, name: 'A very long name for scout 1234567', task: 'walking to room 1200', bars: { air: 1 } }],
  status: ({ count, seed, difficulty, endless }) =>
    endless ? { progress: count } : count < 2 ? {} : seed % 2 > difficulty ? { outcome: 'won' }
      : { outcome: 'lost', reason: 'the whole party was wiped out by Lord Ashgrave after 1234.5 seconds' },`,
  `import * as z from 'zod';`,
);

const eventually = (read) => expect.poll(read, { timeout: 30_000 });

browserTest(
  'History and Live say what each result is, keep their place, and fit any width',
  async () => {
    const p = project({ 'runback.game.ts': CRYPT, 'runback.config.ts': 'export default {};' });
    const { json: gated } = await p.json(
      'plan start total=90 seed=1 concurrent=1 --require rate>0.9',
    );
    await p.run('compare base.difficulty=1 total=2 seed=1 concurrent=1 --fixed');
    const deck = await startDeck(p);
    const page = await deck.open('#/live');
    await page.getByText('Nothing is live').waitFor();
    const launch = async (kind, words, flags = {}) =>
      (await deck.api('/launch', { kind, words: words.split(' '), flags })).json.id;
    const ended = (id) => page.locator('.ended li', { has: page.locator('code', { hasText: id }) });
    const says = (locator, text) => eventually(() => locator.innerText()).toMatch(text);

    const crashed = await launch('plan', 'total=2 seed=1 concurrent=1 difficulty=9');
    await says(ended(crashed).locator('.badge.bad'), /^2 faults$/);
    const { id: again } = (await deck.api('/again', { id: crashed })).json;
    await says(ended(again), `today's build · difficulty=9 · repeats plan ${crashed}`);
    const sweep = await launch('sweep', 'total=2 seed=1 concurrent=1', {
      vary: ['difficulty=0,1'],
    });
    await says(ended(sweep), /0\.0%.*difficulty=1.*50\.0%.*difficulty=0/);

    const live = p.launch(
      'sweep total=1000 seed=1 concurrent=1 endless --pace 1 --vary difficulty=0,1',
    );
    await says(
      page.locator('.live-runs .card'),
      /today's build · endless=true · cell difficulty=0 of sweep[\s\S]*scout/,
    );
    await expectLayout(page);
    p.write({ 'runback.config.ts': 'export default {' });
    await page.reload();
    await page.getByRole('button', { name: 'Stop sweep' }).click();
    await live.done;
    await says(page.locator('.ended li').first(), /interrupted[\s\S]*0 of 2 cells/);
    p.write({ 'runback.config.ts': 'export default {};' });

    await page.goto(`${deck.origin}/#/history`);
    await says(
      page.locator('tr', { hasText: gated.id }).first().locator('.badge.bad'),
      '1 gate missed',
    );
    await expectLayout(page);

    await page.goto(`${deck.origin}/#/history?kind=runs`);
    const row = page.locator('tbody tr', { hasText: 'Ashgrave' }).nth(15);
    await row.scrollIntoViewIfNeeded();
    const scrolled = () => page.evaluate(() => scrollY);
    const place = await scrolled();
    expect(place).toBeGreaterThan(500);
    await row.locator('.started').click();
    await page.waitForURL(/#\/run\//);
    await row.waitFor({ state: 'detached' });
    await page.goBack();
    await row.waitFor();
    await eventually(scrolled).toBe(place);

    await page.getByLabel('Reason').fill('lord ASHgrave');
    const first = page.locator('tbody .id a').first();
    const id = await first.innerText();
    await first.click({ delay: 150 });
    await page.waitForURL(new RegExp(`#/run/${id}`));
    await page.goBack();
    await eventually(() => page.locator('tbody .status').allInnerTexts()).toEqual(
      Array(50).fill('lost'),
    );
    await expectLayout(page);

    await page.context().clearCookies();
    for (const address of ['live', 'history', 'launch', 'analyze', `run/${id}`]) {
      await page.goto(`${deck.origin}/#/${address}`);
      await page.reload();
      await says(
        page.locator('main'),
        /^This browser has no token for this Deck\s+Open the address/,
      );
    }
    await page.goto(`${deck.origin}/#/live`);
    await page.request.get(deck.url);
    await page.getByText('Nothing is live').waitFor();
  },
);
