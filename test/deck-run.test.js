import { readFileSync, rmSync, truncateSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect } from 'vitest';
import { browserTest } from './support/browser.js';
import { startDeck } from './support/deck.js';
import { expectLayout } from './support/layout.js';
import { game, project } from './support/project.js';
import { button, drop, picture, region, shows, visit } from './support/run-page.js';

const HOSTILE = '<img src=x onerror=alert(1)>';

/** The map is never squeezed, whatever the width. */
const expectRunLayout = (page) =>
  expectLayout(page, {
    async atEach(width) {
      for (const canvas of await page.locator('.large canvas').all()) {
        const box = await canvas.boundingBox();
        expect(Math.min(box.width, box.height), `the map at ${width} px`).toBeGreaterThan(200);
      }
    },
  });

browserTest(
  'a failed dungeon run is scrubbed to a death, and an ant snapshot to its finding',
  async () => {
    const folder = project();
    const { json: run } = await folder.json('start crypt seed=50 --game dungeon');
    expect(run.verdict).toBe('party_wiped');
    const deck = await startDeck(folder, '--game ants');
    const page = await deck.open(`#/run/${run.id}`);
    await shows(page, run.ticks);
    await page.getByText(run.reason).waitFor();
    await page.getByText(`The replay reaches the recorded state at tick ${run.ticks}`).waitFor();

    const { tick, data } = run.events.find(({ type }) => type === 'death');
    await button(
      page.locator('.scrubber'),
      new RegExp(`^Death: ${data.name}.*, at tick ${tick + 1}`),
    ).click();
    await shows(page, tick + 1);
    await page.waitForURL(new RegExp(`#/run/${run.id}\\?tick=${tick + 1}&.*camera=follow`));
    const chosen = page.locator('.chosen');
    expect(await chosen.innerText()).toMatch(new RegExp(`${data.name}\\s+dead`));
    expect(await region(page, 'Events').locator('[aria-current="true"]').innerText()).toContain(
      data.killer,
    );
    await page.keyboard.press('ArrowLeft');
    await shows(page, tick);
    expect(await chosen.innerText()).not.toContain('dead');

    const deaths = page.getByRole('figure', { name: 'deaths' }).locator('strong');
    expect(await deaths.innerText()).toBe('0');
    await page.getByRole('slider').fill(String(run.ticks));
    await shows(page, run.ticks);
    expect(await deaths.innerText()).toBe(String(run.metrics.deaths.last));
    for (const control of ['Whole map', 'Heat map']) {
      const before = await picture(page);
      await button(page, control).click();
      expect(await picture(page), control).not.toBe(before);
    }
    await visit(page, `#/run/${run.id}?tick=${run.ticks - 100}`);
    await shows(page, run.ticks - 100);
    await page.getByLabel('Speed').selectOption('32');
    await button(page, 'Play').click();
    await shows(page, run.ticks);
    await button(page, 'Play').waitFor();
    for (const panel of ['Events', 'State', 'Inputs', 'Log', 'Record']) {
      await button(page, panel).click();
      if (panel === 'State') await page.getByText(`State at tick ${run.ticks}`).waitFor();
      await expectRunLayout(page);
    }

    await folder.run(`snapshot ${run.id} --tick 5 --out crypt.json --game dungeon`);
    const otherGame =
      'The snapshot was played by "dungeon", and this game is "ants". Open it with `runback analyze crypt.json --game dungeon`.';
    expect(await folder.run('analyze crypt.json --game ants')).toMatchObject({
      code: 3,
      stderr: `${otherGame}\n`,
    });
    await drop(page, 'crypt.json', folder.read('crypt.json'));
    await page.getByRole('alert').getByText(otherGame.replaceAll('`', '')).waitFor();

    const { json: ants } = await folder.json('start seed=7 bug=wedge ticks=2000 --game ants');
    await folder.run(`snapshot ${ants.id} --out ants.json --game ants`);
    const { json: analysis } = await folder.json('analyze ants.json --game ants');
    const finding = analysis.findings.find(({ kind }) => kind === 'stationary');
    await page.getByRole('link', { name: 'Analyze' }).click();
    await page.getByText('Drop a snapshot here').waitFor();

    folder.write({ 'cut.json': folder.read('ants.json').slice(0, 200), 'huge.json': '' });
    truncateSync(folder.path('huge.json'), 257 * 2 ** 20);
    for (const [name, why] of [
      ['cut.json', 'the file is malformed JSON'],
      ['huge.json', 'over the size limit of 256 MB'],
    ]) {
      const choosing = page.waitForEvent('filechooser');
      await button(page, 'Choose a file').press('Enter');
      await (await choosing).setFiles(folder.path(name));
      expect(await page.getByRole('alert').filter({ hasText: name }).innerText()).toContain(why);
    }

    await drop(page, HOSTILE, gzipSync(readFileSync(folder.path('ants.json'))));
    await page.getByRole('heading', { name: HOSTILE }).waitFor();
    await page.getByRole('slider').fill('5');
    await shows(page, 5);
    expect(await page.locator('canvas').count()).toBe(3);
    await button(region(page, 'Findings'), /stationary/)
      .first()
      .click();
    await shows(page, analysis.tick);
    expect(await page.locator('.large figcaption').innerText()).toBe(finding.zone);
    expect(await chosen.innerText()).toContain(`${finding.zone} (${finding.tiles[0]})`);
    expect(await chosen.innerText()).toContain(finding.task);

    // At 0:18 the ants have been wedged for 7 s, and the snapshot is shorter than a window.
    await folder.run(`snapshot ${ants.id} --tick 360 --out early.json --game ants`);
    const { stdout } = await folder.run('analyze early.json --game ants');
    expect(stdout).toMatch(
      /stationary +\d agents? +Foraging\/CarryingFood +underground-1 \(24,5\)/,
    );
    await drop(page, 'early.json', folder.read('early.json'));
    await page.getByRole('heading', { name: 'early.json' }).waitFor();
    await chosen.getByText('underground-1 (24,5)').waitFor();
    const said = await page.locator('.postmortem').innerText();
    for (const sentence of [/The replay reaches.*/, /No agent is on.*/, /That is less than.*/])
      expect(said).toContain(stdout.match(sentence)[0]);
    expect(said + stdout).not.toContain('No agent is stuck');
    await expectRunLayout(page);
  },
);

const WALKER = `
  options: z.object({ turn: z.int().default(99), trouble: z.string().default('') }),
  create: ({ options }) => {
    if (options.trouble === 'create') throw new Error('no map');
    return { count: 0, x: 0, notes: new Map([[${JSON.stringify(HOSTILE)}, 'a long note '.repeat(9)]]) };
  },
  bot: ({ options }) => (world, tick) => {
    return [{ step: tick < options.turn ? 1 : -1 }];
  },
  tick(world, [{ step }], { tick, emit }) {
    world.count++;
    world.x += step;
    if (tick === 2) emit('death', { name: ${JSON.stringify(HOSTILE)} });
    console.log('walked to ' + world.x);
  },
  status(world) {
    while (world.x === -3);
    return world.count >= 10 ? { outcome: 'won' } : {};
  },
  metrics: ({ x }) => ({ x }),`;
const walker = (more = '') => game(WALKER + more, "import * as z from 'zod';");
const AGENTS = `agents: ({ x }) => [{ id: 1, x, y: 0, name: ${JSON.stringify(HOSTILE)}, task: 'at ' + x }],`;
const TERRAIN = `terrain: () => ({ width: 12, height: 1, tileAt: (x) => (x < 11 ? 'grass' : 'pond'), colors: { grass: 'green', pond: 'wet' } }),`;

browserTest(
  'runs go side by side, and one with no world or no replay still has a page',
  async () => {
    const folder = project(walker(AGENTS));
    const start = async (words) => (await folder.json(`start seed=1 ${words}`)).json;
    const [a, b] = [await start(''), await start('turn=6')];
    const deck = await startDeck(folder);
    const page = await deck.open(`#/run/${a.id}`);
    await shows(page, 0);
    await page.locator('canvas').click();
    await page.locator('.chosen').getByText('at 0').waitFor();
    await page.keyboard.press('n');
    await page.locator('.caption').getByText(`Death: ${HOSTILE}`).waitFor();
    await button(page, 'State').click();
    await region(page, 'State').getByText('State at tick 3').waitFor();
    await region(page, 'State').locator('summary').click();
    await region(page, 'State').getByText(HOSTILE, { exact: true }).waitFor();
    await button(page, 'Log').click();
    await page.getByRole('searchbox').fill('to 8');
    await button(region(page, "The game's log"), /walked/).click();
    await shows(page, 7);
    expect(await page.locator('main img').count()).toBe(0);

    await page.getByRole('link', { name: 'Side by side' }).click();
    await page.getByRole('link', { name: b.id }).click();
    await page.getByText('The two runs first part at tick 6, in their inputs.').waitFor();
    for (const side of [0, 1]) await shows(page, 6, side);
    await page.getByRole('row', { name: 'inputs.0.step 1 -1' }).waitFor();
    await button(page, 'Step forward').click();
    for (const side of [0, 1]) await shows(page, 7, side);
    expect(await page.getByRole('figure', { name: 'x' }).locator('strong').allInnerTexts()).toEqual(
      ['7', '5'],
    );
    await expectRunLayout(page);

    // It is played up to the call that hung, and that call is not made unasked.
    const hung = await start('turn=0 hangTimeoutS=0.5');
    await visit(page, `#/run/${hung.id}`);
    await shows(page, 2);
    await page.locator('.run-reason').getByText(hung.fault.site, { exact: true }).waitFor();
    await button(page, 'Check the replay').waitFor();

    await visit(page, `#/run/${(await start('trouble=create')).id}`);
    await page
      .getByRole('alert')
      .getByText('It failed in create() before its first tick')
      .waitFor();
    await page.getByText('The replay meets the same fault again').waitFor();
    expect(await button(page, 'Try again').count()).toBe(0);

    folder.write(walker(AGENTS + TERRAIN));
    await visit(page, `#/run/${(await start('')).id}`);
    await page.getByRole('list', { name: 'Tiles' }).waitFor();
    const key = await page
      .getByRole('list', { name: 'Tiles' })
      .getByRole('listitem')
      .evaluateAll((items) =>
        items.map((it) => [it.textContent.trim(), it.firstChild.style.backgroundColor]),
      );
    expect(key).toEqual([
      ['grass', 'green'],
      ['pond', expect.stringMatching(/^rgb/)],
    ]);

    const cleaned = await start('turn=8');
    folder.write(walker());
    await visit(page, `#/run/${(await start('')).id}?tick=4`);
    await region(page, 'State').getByText('State at tick 4').waitFor();
    await page.keyboard.press('ArrowRight');
    await region(page, 'State').getByText('changed from tick 4').waitFor();
    expect(await page.locator('.tree .differs').allInnerTexts()).toEqual(['5', '5']);

    rmSync(folder.path(`.runback/builds/${cleaned.build}`), { recursive: true });
    await visit(page, `#/run/${cleaned.id}`);
    await page.getByRole('alert').getByText('it was cleaned away').waitFor();
    await region(page, 'Events').getByText(HOSTILE).waitFor();
    await page.getByRole('row', { name: /^x 6 0 / }).waitFor();
    expect(await button(page, 'Try again').count()).toBe(0);

    const foreign = {
      schema: 10,
      runId: 'tr-1',
      dungeon: 'sfk',
      durationS: 100,
      result: 'wipe',
      startedAtMs: 1e12,
      bossRoster: ['Warden Halk', 'The Steward'],
      bossTimeline: [{ t: 74, name: 'Warden Halk', via: 'mask' }],
    };
    folder.write({ 'foreign.jsonl': JSON.stringify(foreign) });
    await folder.run('import foreign.jsonl');
    await visit(page, `#/run/${folder.records().at(-1).id}`);
    await page.getByText('This run was imported from').waitFor();
    await page.getByRole('heading', { name: 'sfk' }).waitFor();
    await button(region(page, 'What happened'), 'Milestone: Warden Halk 1:14').waitFor();
    await region(page, 'Events').getByText('Warden Halk').waitFor();
    await page.getByText('Not reached: The Steward.').waitFor();
    expect(await page.getByRole('alert').count()).toBe(0);
    await expectRunLayout(page);
  },
);

browserTest(
  'a diverged replay says so over its state, private fields and large arrays',
  async () => {
    const folder = project(
      game(
        `create: () => ({ count: 0, chest: new Chest(), grid: new Int16Array(100_000).fill(-7) }),
      bot: () => (world) => { world.chest.fill(); return []; },`,
        `class Chest { #gold = 0; #note = 'x'.repeat(60); fill() { this.#gold++; } }`,
      ),
    );
    const { json: run } = await folder.json('start seed=1');
    const deck = await startDeck(folder);
    expect((await deck.api(`/view/${run.id}/state?tick=11`)).status).toBe(400);
    const page = await deck.open(`#/run/${run.id}`);
    await page
      .locator('.world-panel')
      .getByText('differs from what was recorded by tick')
      .waitFor();
    const state = page.locator('.world-panel .state-view');
    await state.getByText('#gold', { exact: true }).waitFor();
    await state.getByText('100000 Int16Array items').click();
    await state.getByText('Show more of 100000').waitFor();
    expect(await state.getByText('-7', { exact: true }).count()).toBe(100);
  },
);
