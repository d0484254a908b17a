// A run's page while the run is still being played through.
import { rmSync } from 'node:fs';
import { expect } from 'vitest';
import { browserTest } from './support/browser.js';
import { startDeck } from './support/deck.js';
import { expectLayout } from './support/layout.js';
import { game, project } from './support/project.js';
import { button, shows, visit } from './support/run-page.js';

/**
 * Only the play that fills in reads the agents at ticks 20 and 31. While the file `hold` is there, it
 * is slow at the first, so that it reports, and stands still at the second. `drift` makes a replay differ.
 */
const walk = (folder) =>
  game(
    `ticksPerSecond: 20,
    tick(world) { world.count++; if (world.count === 400 && has('drift')) world.drift = 1; },
    status: ({ count }) => (count < 400 ? {} : { outcome: 'lost', reason: 'tired' }),
    agents({ count }) {
      if (count === 20 && has('hold')) sleep(350);
      while (count === 31 && has('hold')) sleep(20);
      return [{ id: 1, x: count, y: 0 }];
    },`,
    `import { existsSync } from 'node:fs';
    const has = (name) => existsSync(${JSON.stringify(folder.dir)} + '/' + name);
    const sleep = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);`,
  );

browserTest('a run is shown and sought in before it has filled in, and checked after', async () => {
  const folder = project(game());
  folder.write(walk(folder));
  const { json: run } = await folder.json('start seed=1 hangTimeoutS=200');
  folder.write({ hold: '', drift: '' });
  const deck = await startDeck(folder);
  const page = await deck.open(`#/run/${run.id}?tick=10`);
  const showsEarly = (tick) => page.locator(`.world[data-tick="${tick}"] .filling`).waitFor();
  await showsEarly(10);
  expect(await page.locator('.filling').innerText()).toMatch(/tick \d+ of 400.*not yet checked/);
  expect(await button(page, 'Heat map').isDisabled()).toBe(true);
  await expectLayout(page);

  // The play that fills in stands still, so another must reach these.
  await visit(page, `#/run/${run.id}?tick=300`);
  await showsEarly(300);
  const early = async (path) => (await deck.api(`/view/${run.id}/${path}&early=true`)).json;
  expect((await early('reel?from=350&count=1')).frames[0].agents).toMatchObject([{ x: 350 }]);
  expect((await early('state?tick=360')).state.count).toBe(360);
  expect((await early('state?tick=401')).error.message).toContain('no tick 401');
  expect(await page.locator('.world [role=alert]').count()).toBe(0);

  rmSync(folder.path('hold'));
  await shows(page, 300);
  expect(await page.locator('.world [role=alert]').innerText()).toContain('differs from what');
  expect(await page.locator('.filling').count()).toBe(0);
  const { frames } = (await deck.api(`/view/${run.id}/reel?from=0&count=240`)).json;
  expect(frames.map(({ agents }) => agents[0].x)).toEqual([...Array(240).keys()]);
});
