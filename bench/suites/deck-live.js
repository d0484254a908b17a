// `deck-live:quick` only shows that the suite works: it is too short to meet the goal.
import assert from 'node:assert/strict';
import { availableParallelism } from 'node:os';
import { chromium } from 'playwright-core';
import { deck } from '../../dist/node.js';
import { median, runback, scratch, sizedTo, timed } from '../support/measure.js';

/** Of every Chromium process, and of this one, which serves the Deck. */
async function processorSeconds(session) {
  const { processInfo } = await session.send('SystemInfo.getProcessInfo');
  const { user, system } = process.cpuUsage();
  return processInfo.reduce((sum, { cpuTime }) => sum + cpuTime, (user + system) / 1e6);
}

/** Starting and closing the Deck and its browser is not timed. */
async function withOpenDeck(cwd, work) {
  const server = await deck({ cwd, game: 'dungeon', port: 0 });
  let browser;
  try {
    browser = await chromium.launch({
      executablePath: process.env.CHROMIUM_PATH ?? '/usr/bin/chromium',
      args: ['--disable-gpu'],
    });
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    await page.goto(`${server.url}#/live`);
    await page.getByText('Nothing is live').waitFor();
    // A browser is busy with its own start for a while.
    await page.waitForTimeout(2000);
    const session = await browser.newBrowserCDPSession();
    const before = await processorSeconds(session);
    const played = await work();
    const used = (await processorSeconds(session)) - before;
    // Only a page that saw the plan live lists it as ended.
    await page.getByRole('link', { name: `Open plan ${played.result.id}` }).waitFor();
    return { ...played, share: used / played.seconds / availableParallelism() };
  } finally {
    await browser?.close();
    await server.close();
  }
}

export default async function* deckLive(only) {
  const [rounds, aimS] = only === 'quick' ? [1, 4] : [5, 15];
  const dir = scratch();
  const planOf = (total) =>
    runback(['plan', 'start', 'crypt', `total=${total}`, 'seed=1', '--game', 'dungeon'], dir);
  const { total } = await sizedTo(aimS, planOf);
  const plan = () => timed(() => planOf(total));

  const [open, none] = [[], []];
  const turns = [
    async () => open.push(await withOpenDeck(dir, plan)),
    async () => none.push(await plan()),
  ];
  for (let round = 0; round < rounds; round++) for (const turn of turns.reverse()) await turn();
  assert.deepEqual(open[0].result.verdicts, none[0].result.verdicts, 'The Deck changed the runs.');
  const [watched, alone] = [open, none].map((all) => median(all.map(({ seconds }) => seconds)));
  const slowdown = 100 * (watched / alone - 1);
  yield {
    work: `a plan of ${total} dungeon runs, with Live open in Chromium: ${watched.toFixed(1)} s`,
    beside: `with no Deck: ${alone.toFixed(1)} s`,
    measured: `${Math.abs(slowdown).toFixed(1)}% ${slowdown < 0 ? 'faster' : 'slower'}`,
    goal: 'under 5% slower',
    met: slowdown < 5 && only !== 'quick',
  };
  // Wall time on shared cores moves by more than the goal allows. Processor time hardly does.
  yield {
    work: 'the Deck and Chromium during that plan',
    beside: 'all the cores',
    measured: `${(100 * median(open.map(({ share }) => share))).toFixed(1)}% of their time`,
    goal: 'none',
  };
}
