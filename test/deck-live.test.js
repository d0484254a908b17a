import { expect } from 'vitest';
import { browserTest } from './support/browser.js';
import { startDeck } from './support/deck.js';
import { game, project } from './support/project.js';

const HOSTILE = `<img src=x onerror="throw 1">`;

const ENDLESS = game(`
  ticksPerSecond: 10,
  status: ({ count }) => ({ state: count < 2 ? 'waking' : ${JSON.stringify(HOSTILE)} }),
  agents: () => [{ id: 1, x: 0, y: 0, name: ${JSON.stringify(HOSTILE)}, bars: { air: 0.25 } }],
`);

browserTest('launches a dungeon plan, sees it live beside other runs, and stops them', async () => {
  const folder = project({ 'endless.ts': ENDLESS });
  const deck = await startDeck(folder, '--game dungeon');
  const page = await deck.open();
  const button = (name) => page.getByRole('button', { name });

  await page.getByRole('radio', { name: 'Hollowmere Crypt' }).check();
  for (const [name, text] of Object.entries({ total: '5000', concurrent: '1', pace: '2000' }))
    await page.getByLabel(name, { exact: true }).fill(text);
  await button('Launch the plan').click();
  await page.getByLabel('The interval over time').waitFor();
  expect(await page.locator('.live-plan .stack').innerText()).toMatch(
    /Runs\s+\d+ of 5000\s+Time left\s+\d+:\d\d[\s\S]+% to .+%/,
  );
  await page.getByRole('img', { name: 'health' }).first().waitFor();
  await button('Stop plan').click();
  const ended = page.getByRole('link', { name: 'Open plan' });
  const address = await ended.getAttribute('href');
  const plan = folder.plans().at(-1);
  expect([address, plan.state]).toEqual([`#/plan/${plan.id}`, 'interrupted']);
  expect(await ended.innerText()).toContain(`${plan.successes} of ${plan.finished} runs`);

  const [first, second] = [1, 2].map((seed) =>
    folder.launch(`start seed=${seed} --game endless.ts --pace 1 --json`),
  );
  const card = (seed) => page.locator('.live-runs .card', { hasText: `seed ${seed}` });
  await card(1).getByRole('img', { name: 'air: 25.0%' }).waitFor();
  await card(1)
    .getByRole('listitem', { name: `0:00 ${HOSTILE}` })
    .waitFor();
  expect(await card(1).getByLabel('Agents').innerText()).toContain(HOSTILE);
  await card(2).waitFor();
  await card(1).getByRole('button', { name: 'Stop run' }).click();
  const stopped = JSON.parse((await first.done).stdout);
  expect(stopped.verdict).toBe('aborted');
  await page.getByRole('link', { name: `Open run ${stopped.id}` }).waitFor();

  // A new Deck has a new token, which the page gets once its address is opened anywhere.
  deck.child.kill('SIGINT');
  await deck.done;
  const lost = page.getByText('The connection to the Deck is lost');
  await lost.waitFor();
  const next = await startDeck(folder, `--game dungeon --port ${new URL(deck.url).port}`);
  await page.request.get(next.url);
  await lost.waitFor({ state: 'detached' });
  expect(second.child.exitCode).toBe(null);
  await button('Stop all').click();
  expect(JSON.parse((await second.done).stdout).verdict).toBe('aborted');
  await page.getByText('Nothing is live').waitFor();
});
