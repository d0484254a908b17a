import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect } from 'vitest';
import { browserTest, openPage } from './support/browser.js';
import { project, REPO } from './support/project.js';

const PAGE = pathToFileURL(join(REPO, 'dist/ants.html')).href;
const TILES_ACROSS = { nest: 40, surface: 72 };

/** Presses on the first tile and lets go on the last. */
async function stroke(page, view, from, to = from) {
  const box = await page.locator(`#${view}`).boundingBox();
  const size = box.width / TILES_ACROSS[view];
  const moveTo = ([x, y]) => page.mouse.move(box.x + (x + 0.5) * size, box.y + (y + 0.5) * size);
  await moveTo(from);
  await page.mouse.down();
  await moveTo(to);
  await page.mouse.up();
}

async function download(page, folder, trigger) {
  const [file] = await Promise.all([page.waitForEvent('download'), trigger()]);
  const name = file.suggestedFilename();
  await file.saveAs(folder.path(name));
  const report = await folder.run(['analyze', name, '--game', 'ants']);
  expect(report).toMatchObject({ code: 0, stdout: expect.stringContaining('PASS') });
  return { name, report: report.stdout, ...JSON.parse(folder.read(name)) };
}

const commandsOf = ({ inputLog }, colony) =>
  inputLog.map(({ input }) => input).filter((input) => input.colony === colony);

browserTest('a match played on the ant page replays from its snapshots', async () => {
  const folder = project();
  const page = await openPage();
  const requests = [];
  page.on('request', (request) => requests.push(request.url()));

  await page.goto(`${PAGE}?bug=<b>moth</b>&<i>speed</i>=2`);
  expect(await page.innerText('body')).toMatch(/^Correct the address.*"<i>speed<\/i>".*"wedge"/s);

  const address = `${PAGE}?seed=7&workers=20&fighters=40&bug=eddy`;
  await page.goto(address);
  await page.waitForSelector('#ours td');
  await stroke(page, 'nest', [20, 10], [20, 13]);
  await stroke(page, 'nest', [3, 20]);
  await stroke(page, 'nest', [3, 20]);
  await stroke(page, 'surface', [30, 12]);
  await page.selectOption('#speed', '16');
  await page.waitForFunction(() => !/^0:[0-2]/.test(document.getElementById('clock').textContent));
  await page.getByRole('button', { name: 'Pause' }).click();

  const played = await download(page, folder, () => page.keyboard.press('F9'));
  expect(played).toMatchObject({
    name: `ants-seed7-tick${played.tick}.json`,
    seed: 7,
    options: { workers: 20, bug: 'eddy' },
  });
  expect(commandsOf(played, 1)).toEqual(
    [
      { type: 'SetFighters', percent: 40 },
      ...[10, 11, 12, 13].map((y) => ({ type: 'MarkDig', x: 20, y })),
      { type: 'MarkDig', x: 3, y: 20 },
      { type: 'CancelDig', x: 3, y: 20 },
      { type: 'SetRally', x: 30, y: 12 },
    ].map((command) => ({ ...command, colony: 1 })),
  );
  expect(commandsOf(played, 2)).toContainEqual({ type: 'SetFighters', colony: 2, percent: 30 });
  expect(played.snapshot.colonies[0].rally).toEqual({ x: 30, y: 12 });
  expect(played.checkpoints.length).toBeGreaterThan(0);
  expect(played.report).not.toMatch(/[1-9]\d* pending/);

  // While it is paused, no tick drains the queue.
  await page.getByRole('button', { name: 'Clear rally point' }).click();
  await stroke(page, 'nest', [5, 5]);
  const waiting = await download(page, folder, () => page.click('#snapshot'));
  expect(waiting.inputLog).toEqual(played.inputLog);
  expect(waiting.snapshot.commandQueue.map(({ type }) => type)).toEqual(['ClearRally', 'MarkDig']);
  expect(waiting.report).toMatch(/PASS.*2 pending in commandQueue/);

  expect(requests.filter((url) => !url.startsWith(`${PAGE}?`))).toEqual([]);
});
