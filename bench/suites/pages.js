// The Phaser example in Chromium. Both sides load the page anew for each run, in a warm browser.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { build } from 'esbuild';
import { chromium } from 'playwright-core';
import { tsImport } from 'tsx/esm/api';
import { median, REPO, runback, scratch } from '../support/measure.js';

const GAME = join(REPO, 'examples/phaser');
const RUNS = 5;

const sum = (runs, key) => runs.reduce((total, run) => total + run[key], 0);
const realTimes = (runs) => sum(runs, 'ticks') / 60 / (sum(runs, 'durationMs') / 1000);

/** Gives the records of a plan, less the first that each worker stored, which warms its browser. */
async function warmRuns(dir, workers, ...more) {
  const words = ['seed=1', `total=${(RUNS + 1) * workers}`, `concurrent=${workers}`, ...more];
  const { id } = await runback(['plan', 'start', ...words, '--game', GAME], dir);
  return readFileSync(join(dir, '.runback/runs.jsonl'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
    .filter(({ planId }) => planId === id)
    .slice(workers);
}

/** A run of one tick is all start and end, and that much is taken off each whole run. */
async function measure(dir, workers) {
  const starts = await warmRuns(dir, workers, 'overallTimeoutS=0.01');
  const startMs = median(starts.map(({ durationMs }) => durationMs));
  const whole = await warmRuns(dir, workers);
  assert.ok(whole.every(({ verdict }) => verdict === 'success' || verdict === 'lost'));
  const played = whole.map((run) => ({ ...run, durationMs: run.durationMs - startMs }));
  return { startMs, whole, played };
}

async function bareRuns({ options }) {
  const { findChromium } = await tsImport(
    '../../src/runtimes/page/find-chromium.ts',
    import.meta.url,
  );
  const { outputFiles } = await build({
    entryPoints: [join(REPO, 'bench/support/bare-page.js'), join(GAME, 'main.ts')],
    alias: { runback: join(REPO, 'src/index.ts') },
    bundle: true,
    write: false,
    outdir: 'unused',
  });
  const args = [
    '--disable-gpu',
    '--enable-unsafe-swiftshader',
    '--host-resolver-rules=MAP * ~NOTFOUND',
  ];
  const browser = await chromium.launch({ executablePath: findChromium().path, args });
  try {
    const page = await browser.newPage({ viewport: { width: 640, height: 480 } });
    const runs = [];
    for (let seed = 1; seed <= RUNS + 1; seed++) {
      await page.goto('about:blank');
      for (const { text } of outputFiles) await page.addScriptTag({ content: text });
      runs.push(await page.evaluate((setup) => window.playBare(setup), { seed, options }));
    }
    return runs.slice(1);
  } finally {
    await browser.close();
  }
}

export default async function* pages() {
  const [dir, cores] = [scratch(), availableParallelism()];
  const alone = await measure(dir, 1);
  const bare = realTimes(await bareRuns(alone.whole[0]));
  const ours = realTimes(alone.played);
  yield {
    work: `the Phaser example's ticks, on one worker: ${ours.toFixed(0)} times real time`,
    beside: `a bare loop in the page: ${bare.toFixed(0)} times`,
    measured: `${(ours / bare).toFixed(2)} of its speed`,
    goal: '0.80 or more',
    met: ours / bare >= 0.8,
  };
  yield {
    work: 'a run of one tick, in a warm browser',
    beside: '',
    measured: `${(alone.startMs / 1000).toFixed(2)} s`,
    goal: 'under 0.5 s',
    met: alone.startMs < 500,
  };
  const { whole, played } = await measure(dir, cores);
  const gameSeconds = sum(whole, 'ticks') / whole.length / 60;
  yield {
    work: `its ticks, on ${cores} workers at once`,
    beside: `with the start of each ${gameSeconds.toFixed(0)} s game: ${realTimes(whole).toFixed(0)} times`,
    measured: `${realTimes(played).toFixed(0)} times real time on each core`,
    goal: '50 or more',
    met: realTimes(played) >= 50,
  };
}
