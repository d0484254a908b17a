// Makes the pictures of docs/images anew, or writes them to the folder that is given.
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { chromium } from 'playwright-core';
import { deck, planStart } from '../dist/node.js';
import { CHROMIUM_FLAGS, CHROMIUM_NAMES, findProgram } from '../src/runtimes/page/chromium.ts';

const REPO = join(import.meta.dirname, '..');
const out = resolve(process.argv[2] ?? join(REPO, 'docs/images'));
const scratch = mkdtempSync(join(tmpdir(), 'runback-pictures-'));
const job = { game: 'dungeon', cwd: scratch };

/** The live plan is shown after this many runs, when its interval has visibly narrowed. */
const LIVE_RUNS = 30;
const TICKS_BEFORE_DEATH = 30;

function launchBrowser() {
  const { path, why } = findProgram(...CHROMIUM_NAMES);
  if (!path) throw new Error(`The pictures need Chromium, and ${why}.`);
  return chromium.launch({ executablePath: path, args: CHROMIUM_FLAGS });
}

function storedRuns() {
  const lines = readFileSync(join(scratch, '.runback/runs.jsonl'), 'utf8').trim().split('\n');
  return lines.map((line) => JSON.parse(line)).sort((a, b) => a.seed - b.seed);
}

async function open(browser, address, colorScheme, height) {
  const viewport = { width: 1280, height };
  const page = await browser.newPage({ viewport, colorScheme, locale: 'en-US', timezoneId: 'UTC' });
  await page.goto(address);
  return page;
}

async function save(page, name) {
  await page.waitForFunction(() => !document.querySelector('.spinner'));
  const text = await page.locator('body').innerText();
  const path = [scratch, REPO, `${homedir()}/`].find((it) => text.includes(it));
  if (path) throw new Error(`${name} would show the path ${path}.`);
  await page.screenshot({ path: join(out, name) });
  await page.close();
  console.log(join(out, name));
}

async function planPicture(browser, url) {
  const plan = await planStart({ ...job, words: ['crypt', 'total=300', 'seed=1'] });
  const page = await open(browser, `${url}#/plan/${plan.id}`, 'light', 860);
  await page.getByText('Lord Ashgrave').first().waitFor();
  await save(page, 'plan.png');
}

async function runPicture(browser, url) {
  const run = storedRuns().find(({ reason }) => reason?.includes('wiped on The Drowned Bride'));
  const death = run.events.find(({ type, data }) => type === 'death' && data.onBoss);
  const address = `${url}#/run/${run.id}?tick=${death.tick - TICKS_BEFORE_DEATH}`;
  const page = await open(browser, address, 'dark', 1180);
  await page
    .getByRole('button', { name: /tanking|attacking/ })
    .first()
    .click();
  await page.getByRole('button', { name: 'Follow', exact: true }).click();
  await page.getByText('The replay reaches').waitFor();
  await save(page, 'run.png');
}

async function livePicture(browser, url) {
  const page = await open(browser, `${url}#/live`, 'dark', 860);
  const stop = new AbortController();
  const words = ['reef', 'total=400', 'seed=1', 'concurrent=3'];
  let playing;
  await new Promise((resolve, reject) => {
    const onProgress = ({ finished }) => finished >= LIVE_RUNS && resolve();
    playing = planStart({ ...job, words, pace: 900, signal: stop.signal, onProgress });
    playing.catch(reject);
  });
  try {
    await page.getByRole('button', { name: 'Stop run' }).nth(2).waitFor();
    await save(page, 'live.png');
  } finally {
    stop.abort();
    await playing;
  }
}

mkdirSync(out, { recursive: true });
const browser = await launchBrowser();
const server = await deck({ ...job, port: 0 });
try {
  for (const picture of [planPicture, runPicture, livePicture]) await picture(browser, server.url);
} finally {
  await browser.close();
  await server.close();
  rmSync(scratch, { recursive: true, force: true });
}
