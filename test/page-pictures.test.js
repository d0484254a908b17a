// Pictures of pages. One page has a patch for each way of drawing, and the tests read its colours.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { ScreenshotBudget } from '../src/play/observers/screenshot.ts';
import { findProgram } from '../src/runtimes/page/chromium.ts';
import { findChromium } from '../src/runtimes/page/find-chromium.ts';
import { browserTest } from './support/browser.js';
import { startDeck } from './support/deck.js';
import { expectLayout } from './support/layout.js';
import { game, project } from './support/project.js';
import { redisTest, startRedis, startWorker } from './support/redis.js';

// From the left: drawn once, never cleared, the DOM, and WebGL that stops drawing at tick 30.
const PAGE = `<body style="margin:0;display:flex">
<canvas id="once" width="80" height="80"></canvas><canvas id="trail" width="80" height="80"></canvas>
<div id="box" style="width:80px"></div><canvas id="webgl" width="80" height="80"></canvas>
<script>
  const paint = (canvas, fillStyle, ...box) => Object.assign(canvas.getContext('2d'), { fillStyle }).fillRect(...box);
  const gl = webgl.getContext('webgl');
  paint(once, 'red', 0, 0, 80, 80);
  var tick = -1, seed = 0, keys = 0;
  addEventListener('keydown', () => keys++);
  requestAnimationFrame(function frame() {
    requestAnimationFrame(frame);
    if (tick < 0) return;
    if (++tick === 61 && seed === 1) throw new Error('boom');
    while (tick === 61 && seed === 2);
    paint(trail, 'blue', tick, 0, 1, 80);
    box.style.background = tick < 50 ? 'black' : 'yellow';
    gl.clearColor(0, 1, tick < 30 ? 0 : 1, 1);
    if (tick <= 30) gl.clear(gl.COLOR_BUFFER_BIT);
  });
</script>`;
const FILES = {
  'index.html': PAGE,
  'runback.game.ts': `import { definePage } from 'runback';
    export default definePage({
      name: 'patches', page: 'index.html', viewport: { width: 320, height: 80 },
      limits: { hangTimeoutS: 1 },
      create: ({ seed }) => Object.assign(window, { seed, tick: 0 }),
      status: (_, tick) => (tick === 70 ? { outcome: 'lost' } : {}),
      save: ({ tick, keys }) => ({ tick, keys }),
      bot: () => () => [],
    });`,
};
const steady = ({ id, planId, plan, startedAt, durationMs, cost, origin, ...rest }) => rest;

/** Gives the colours at five points of a canvas or an image, with a digit for each channel. */
function coloursOf(source) {
  const context = new OffscreenCanvas(320, 80).getContext('2d');
  context.drawImage(source, 0, 0);
  const at = (x) => [...context.getImageData(x, 40, 1, 1).data.slice(0, 3)];
  return [40, 88, 130, 200, 280]
    .map((x) =>
      at(x)
        .map((it) => +(it > 127))
        .join(''),
    )
    .join(' ');
}
const EARLY = '100 001 111 000 010';
const LATE = '100 001 001 110 011';

browserTest(
  'failures have their last frame, and the Deck draws any tick',
  async () => {
    const folder = project(FILES);
    const { json: plan } = await folder.json('plan start total=3 seed=1 concurrent=1');
    const runs = folder.records();
    expect(runs.map(({ verdict }) => verdict)).toEqual(['crashed', 'hung', 'lost']);
    const lost = runs[2];
    const { json: unseen } = await folder.json('start seed=3 --keep none');
    expect(steady(unseen)).toEqual(steady(lost));
    const [file] = /\S+\.jpg/.exec((await folder.run(`show ${lost.id}`)).stdout);
    expect((await folder.json(`show ${lost.id}`)).json.screenshot).toBe(file);
    expect(existsSync(file)).toBe(true);

    const deck = await startDeck(folder);
    expect((await deck.api(`/screenshot/${unseen.id}`)).json).toEqual({ frame: {} });
    const page = await deck.open(`#/run/${lost.id}?tick=25`);
    const expectPicture = async (tick, colours) => {
      const canvas = page.locator(`[data-picture="${tick}"] canvas`);
      await expect.poll(() => canvas.evaluate(coloursOf), { timeout: 60_000 }).toBe(colours);
    };
    await expectPicture(25, EARLY);
    const asked = await page.evaluate(() => performance.getEntries().map(({ name }) => name));
    expect(asked.flatMap((url) => /picture\?.*/.exec(url) ?? [])).toEqual(['picture?tick=25']);
    for (const [tick, colours] of [
      [65, LATE],
      [20, EARLY],
    ]) {
      await page.evaluate(
        (hash) => Object.assign(location, { hash }).hash,
        `#/run/${lost.id}?tick=${tick}`,
      );
      await expectPicture(tick, colours);
    }
    await page.keyboard.press('Space');
    await expectPicture(70, LATE);
    expect(await page.locator('.zone-canvas').count()).toBe(0);
    await expectLayout(page);

    await folder.run(`report ${plan.id} --out report.html`);
    expect((await folder.run(`show ${lost.id}`)).stdout).toContain("today's build");
    await page.goto('about:blank');
    await page.setContent(readFileSync(folder.path('report.html'), 'utf8'));
    const images = await page.locator('.pictures img').all();
    expect(await Promise.all(images.map((it) => it.evaluate(coloursOf)))).toEqual([
      LATE,
      LATE,
      LATE,
    ]);

    await folder.run('clean --all');
    expect(existsSync(file)).toBe(false);
  },
  240_000,
);

const queueTest = findChromium().path ? redisTest : browserTest;

queueTest('a screenshot comes through the queue, of a page that failed to load too', async () => {
  const folder = project({ 'index.html': '<h1>Loading</h1><script>null.start()</script>' });
  const { url } = await startRedis();
  await startWorker(url, 'far');
  await folder.run(`plan start total=1 seed=1 --queue ${url}`);
  const [{ id, planId, verdict }] = folder.records();
  expect(verdict).toBe('setup_failed');
  const jpeg = readFileSync(folder.path(`.runback/recordings/${planId}.screenshots/${id}.jpg`));
  expect(jpeg.toString('hex', 0, 3)).toBe('ffd8ff');
});

test('a plan with many failures pictures few, and the shortest of each kind', () => {
  const budget = new ScreenshotBudget();
  const admitted = (kind, lengths) => lengths.filter((ticks) => budget.admits(kind, ticks));
  expect(admitted('lost', [5, 6, 7, 8, 9, 10, 5, 4, 11])).toEqual([5, 6, 7, 8, 9, 4]);
  expect(admitted('crashed', [90, 91])).toEqual([90]);
  expect(
    admitted(
      'hung',
      Array.from({ length: 500 }, (_, at) => 500 - at),
    ),
  ).toHaveLength(33);
});

test('--headed refuses a game in Node', async () => {
  const folder = project(game());
  await folder.run('start seed=1');
  expect((await folder.run('replay last --headed')).stderr).toContain('--headed is for pages');
});

const xvfb = findProgram('Xvfb').path;

browserTest(
  '--headed needs a display, and passes in a window where there is Xvfb',
  async ({ skip }) => {
    const folder = project(FILES);
    await folder.run('start seed=3 --keep none');
    const headed = (DISPLAY) =>
      folder.run('replay last --headed', { env: { DISPLAY, WAYLAND_DISPLAY: '' } });
    if (process.platform === 'linux')
      expect((await headed('')).stderr).toContain('needs a display');
    if (!xvfb) skip('Xvfb is not on PATH');
    const server = spawn(xvfb, ['-displayfd', '1', '-nolisten', 'tcp']);
    onTestFinished(() => server.kill());
    const [number] = await once(server.stdout, 'data');
    const { code, stderr } = await headed(`:${String(number).trim()}`);
    expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  },
);
