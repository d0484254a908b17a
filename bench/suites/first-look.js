// The first answers, with nothing prepared. `first-look:history` and `first-look:picture` each give one row.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { startDeck } from '../support/deck.js';
import { LONG_TICKS, playLongRun } from '../support/long-run.js';
import { runback, scratch, timed } from '../support/measure.js';
import { peakMemory } from '../support/peak-memory.js';
import { repeatRuns } from '../support/repeat-runs.js';
import { WALK } from '../support/walk.js';

const RUNS = 1_000_000;
const GOAL_SECONDS = { history: 15, picture: 2 };

const inSeconds = (seconds) => `${seconds.toFixed(1)} s`;
const judged = (seconds, goal) => ({
  measured: inSeconds(seconds),
  goal: `${goal} s or less`,
  met: seconds <= goal,
});

/** The one run that fits is among the oldest, so the search needs the whole store. */
async function history() {
  const dir = scratch();
  writeFileSync(join(dir, 'runback.game.ts'), WALK);
  await runback(['plan', 'start', 'total=2000', 'seed=1'], dir);
  repeatRuns(join(dir, '.runback/runs.jsonl'), RUNS, ({ seed }) => seed !== 7);
  const search = async () => {
    const { runs } = await runback(['history', '--reason', 'fell asleep'], dir);
    assert.deepEqual(
      runs.map(({ seed }) => seed),
      [7],
    );
  };
  let first;
  const peakMb = await peakMemory(async () => {
    first = await timed(search);
  }, 250);
  const again = await timed(search);
  return {
    work: `the first history by a rare reason, after ${RUNS.toLocaleString('en')} new runs: ${Math.round(peakMb)} MB`,
    beside: `the second: ${inSeconds(again.seconds)}`,
    ...judged(first.seconds, GOAL_SECONDS.history),
  };
}

/** The clock starts as a page of the Deck that is already open goes to the run. */
async function picture() {
  const { dir, run } = await playLongRun(LONG_TICKS, false);
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM_PATH ?? '/usr/bin/chromium',
    args: ['--disable-gpu'],
  });
  const { url, stop } = await startDeck(dir);
  try {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    page.setDefaultTimeout(600_000);
    await page.goto(`${url}#/live`);
    await page.getByText('Nothing is live').waitFor();
    const startMs = performance.now();
    const until = async (selector) => {
      await page.waitForFunction((it) => document.querySelector(it), selector, { polling: 50 });
      return (performance.now() - startMs) / 1000;
    };
    await page.evaluate((hash) => location.assign(hash), `#/run/${run.id}?tick=${run.ticks}`);
    const first = await until('.world[data-tick] canvas');
    const last = await until(`.world[data-tick="${run.ticks}"]`);
    const whole = await until('.world[aria-busy="false"]');
    assert.equal(await page.locator('.world [role=alert]').count(), 0, 'The replay diverged.');
    return {
      work: `the first picture of ${run.ticks.toLocaleString('en')} ticks of ants with no load, opened at its end`,
      beside: `its last tick: ${inSeconds(last)}; filled in: ${inSeconds(whole)}`,
      ...judged(first, GOAL_SECONDS.picture),
    };
  } finally {
    stop();
    await browser.close();
  }
}

export default async function* firstLook(only) {
  const rows = Object.entries({ history, picture }).filter(([name]) => !only || name === only);
  assert.ok(rows.length > 0, 'Choose first-look:history or first-look:picture.');
  for (const [, measure] of rows) yield await measure();
}
