// What a run's page points at: its marks, its address, the call that failed, and today's code.
import { appendFileSync } from 'node:fs';
import { expect } from 'vitest';
import { browserTest } from './support/browser.js';
import { startDeck } from './support/deck.js';
import { game, project } from './support/project.js';
import { button, drop, picture, region, shows, visit } from './support/run-page.js';

/** Ann moves half a tile a tick, so she is on a whole position at every sample of the overview. */
const pair = ({ task = 'walking', name = 'pair' } = {}) =>
  game(
    `name: '${name}', ticksPerSecond: 20,
    options: z.object({ crashAt: z.int().default(-1) }),
    create: ({ options }) => ({ count: 0, ...options }),
    bot: () => (_, tick) => (tick < 9 ? [{ order: 'order ' + tick }] : []),
    tick(world, _, { tick, emit }) {
      if (tick === 3) for (const name of ['Ann', 'Bob']) emit('death', { name });
      if (tick === world.crashAt) { emit('last', 'words'); throw new Error('boom'); }
      world.count++;
    },
    status: ({ count }) => (count < 2000 ? {} : { outcome: 'won' }),
    agents: ({ count }) => [
      { id: 1, name: 'Ann', x: count / 2, y: 0, zone: 'field', task: '${task}' },
      { id: 2, name: 'Bob', x: count, y: 1, zone: 'cave' },
    ],`,
    "import * as z from 'zod';",
  );

browserTest("a run's page keeps to what was chosen, and to what is true now", async () => {
  const folder = project(pair());
  const { json: run } = await folder.json('start seed=1');
  const deck = await startDeck(folder, '--game runback.game.ts');
  const page = await deck.open(`#/run/${run.id}`);
  const noted = (...patterns) =>
    page.waitForURL(({ hash }) => patterns.every((it) => it.test(hash)));
  await shows(page, 0);
  await page.locator('.page-head .origin').getByText("today's build").waitFor();
  expect((await deck.api(`/view/${run.id}/overview`)).json.onTiles).toBe(false);

  const isChosen = async (name, place) => {
    await page.locator('.caption').getByText(`Death: ${name} (${place} of 2`).waitFor();
    expect(await page.locator('.chosen h2').innerText()).toBe(name);
  };
  for (const [key, name, place] of [
    ['n', 'Ann', 1],
    ['n', 'Bob', 2],
    ['p', 'Ann', 1],
  ]) {
    await page.keyboard.press(key);
    await isChosen(name, place);
  }
  for (const [name, place] of [
    ['Bob', 2],
    ['Ann', 1],
    ['Bob', 2],
  ]) {
    await button(page.locator('.scrubber'), /^Death/).click();
    await isChosen(name, place);
  }

  await noted(/tick=4\b/, /mark=death-4-2/, /agent=2/, /camera=follow/);
  await page.reload();
  await isChosen('Bob', 2);
  expect(await page.locator('.large figcaption').innerText()).toBe('cave');
  await button(page, 'field').click();
  await page.locator('.large canvas').press('d');
  await noted(/zone=field/, /camera=free/, /view=/);
  const before = await picture(page);
  await page.reload();
  await shows(page, 4);
  await expect.poll(() => picture(page)).toBe(before);

  // Space plays after a click, and leaves the clicked button alone.
  await button(page, 'Heat map').click();
  await page.keyboard.press(' ');
  await noted(/tick=\d\d/);
  await button(page, 'Pause').waitFor();
  expect(await button(page, 'Heat map').getAttribute('aria-pressed')).toBe('true');
  // A button that was reached by Tab keeps its Space.
  await button(page, 'Trails').focus();
  await page.keyboard.press('Tab');
  await page.keyboard.press(' ');
  await page.locator('[aria-pressed="false"]', { hasText: 'Heat map' }).waitFor();

  const showsFailedCall = async () => {
    await shows(page, 6);
    await region(page, 'Events').locator('[aria-current="true"]').getByText('words').waitFor();
    await button(page, 'Inputs').click();
    await region(page, 'Inputs').locator('[aria-current="true"]').getByText('order 6').waitFor();
  };
  const { json: crashed } = await folder.json('start seed=1 crashAt=6');
  await visit(page, `#/run/${crashed.id}`);
  await page.locator('.page-head .origin').getByText('crashAt=6').waitFor();
  await showsFailedCall();
  await folder.run('snapshot last --out crash.json');
  await drop(page, 'crash.json', folder.read('crash.json'));
  await page.getByRole('heading', { name: 'crash.json' }).waitFor();
  await showsFailedCall();

  await page.locator('.agent-list').getByText('walking').waitFor();
  folder.write(pair({ task: 'running' }));
  await page.reload();
  await page.locator('.agent-list').getByText('running').waitFor();

  // This file's setup fits the game, so it opens, and its warning is shown once, on this page only.
  const other = { ...JSON.parse(folder.read('crash.json')), game: 'couple', build: undefined };
  folder.write({ 'other.json': JSON.stringify(other) });
  await drop(page, 'other.json', folder.read('other.json'));
  await page.getByRole('heading', { name: 'other.json' }).waitFor();
  await page.getByText('The replay meets the same fault').waitFor();
  await shows(page, 6);
  const both = 'The snapshot was played by "couple", and this game is "pair".';
  expect(await page.locator('.notice.warn').allInnerTexts()).toEqual([
    expect.stringContaining(both),
  ]);
  expect(await folder.run('analyze other.json')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(
      `${both} Open it with \`runback analyze other.json --game ADAPTER\``,
    ),
  });
  appendFileSync(folder.path('.runback/runs.jsonl'), 'not a record\n');
  await visit(page, '#/history');
  await page.locator('.notice.warn').getByText('runs.jsonl').waitFor();
  expect(await page.getByText(both).count()).toBe(0);
});
