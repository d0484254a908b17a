import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { browserTest } from './support/browser.js';
import { startDeck } from './support/deck.js';
import { BIN, game, project, USER_ENV } from './support/project.js';
import { comparable, eventually } from './support/runs.js';

const HOSTILE = `<img src=x onerror="throw 1">`;

const options = (more = '') =>
  game(
    `scenarios: { cave: {}, mine: { title: ${JSON.stringify(HOSTILE)}, defaults: { depth: 7 } } },
  options: z.object({
    depth: z.number().int().min(1).max(9).default(2),
    lit: z.boolean().default(true),
    mood: z.enum(['calm', 'wild']).default('calm'),
    crew: z.array(z.string()).default([]),
    map: z.object({ note: z.string() }).optional(),
    ${more}
  }),
  menus: { crews: { option: 'crew', title: 'Crews', choices: ({ scenario, options }) =>
    [{ label: scenario + ' crew of ' + options.depth, value: ['Smith, Jo', 'Al'] }] } },`,
    "import * as z from 'zod';",
  );

browserTest('the form launches what its command line does, and keeps presets', async () => {
  const folder = project(options());
  const page = await (await startDeck(folder)).open('#/launch');
  const button = (name) => page.getByRole('button', { name });
  const field = (name) => page.getByLabel(name, { exact: true });

  await page.getByRole('radio', { name: HOSTILE }).check();
  expect(await field('depth').getAttribute('placeholder')).toBe('7');
  await page.getByRole('radio', { name: 'Run' }).check();
  await field('depth').fill('12');
  await field('depth').press('Enter');
  expect(await page.getByRole('alert').innerText()).toContain('depth cannot be "12"');

  await field('depth').fill('3');
  await button('mine crew of 3').click();
  await field('lit').uncheck();
  await field('mood').selectOption('wild');
  const map = { note: `it's "$HOME" \`x\`` };
  await field('map').fill(JSON.stringify(map, null, 1));
  await field('seed').fill('5');
  await page.getByText('Limits').click();
  await field('stallGraceS').fill('9');
  const command = await page.locator('.command code').textContent();

  await field('Preset name').fill(HOSTILE);
  await button('Save').click();
  await button('Reset the form').click();
  expect(await field('depth').inputValue()).toBe('');
  await button(HOSTILE).click();
  expect(await page.locator('.command code').textContent()).toBe(command);
  await button('Delete').click();
  await button(HOSTILE).waitFor({ state: 'detached' });

  await button('Launch the run').click();
  const ended = await page.getByRole('link', { name: 'Open run' }).getAttribute('href');
  const script = `runback() { "$NODE" "$BIN" "$@"; }; ${command}`;
  const env = { ...USER_ENV, NODE: process.execPath, BIN };
  execFileSync('sh', ['-c', script], { cwd: folder.dir, env });
  const [launched, typed] = folder.records();
  expect(ended).toBe(`#/run/${launched.id}`);
  expect(launched).toMatchObject({ scenario: 'mine', seed: 5, limits: { stallGraceS: 9 } });
  const crew = ['Smith, Jo', 'Al'];
  expect(launched.options).toEqual({ depth: 3, lit: false, mood: 'wild', crew, map });
  expect(comparable([typed])).toEqual(comparable([launched]));

  folder.write(options('rope: z.number().default(1),'));
  await page.getByRole('link', { name: 'Launch', exact: true }).click();
  await page.getByRole('radio', { name: 'Sweep' }).check();
  await field('total').fill('1');
  await field('concurrent').fill('1');
  await button('Vary: rope').click();
  await field('Values of rope').fill('4..5');
  await button('Launch the sweep').click();
  await page.getByRole('link', { name: 'Open sweep' }).waitFor();
  expect(folder.records().slice(2)).toMatchObject([
    { options: { rope: 4, depth: 3 } },
    { options: { rope: 5, depth: 3 } },
  ]);
});

test('plays again on the same build or on the edited one, and compares', async () => {
  const folder = project(options());
  const { api } = await startDeck(folder);
  const play = async (path, body) => {
    const { json, status } = await api(path, body);
    expect(status, json.error?.message).toBe(200);
    return eventually(async () => {
      const shown = await api(`/show/${json.id}`);
      expect([shown.status, shown.json.state === 'running']).toEqual([200, false]);
      return shown.json;
    });
  };
  const words = ['cave', 'total=1', 'seed=3', 'depth=4'];
  const plan = await play('/launch', { kind: 'plan', words, flags: { require: ['rate>=1'] } });
  const [run] = folder.records();
  const compared = await play('/launch', {
    kind: 'comparison',
    words: [...words, 'concurrent=1', 'base.depth=5'],
    flags: { alpha: '0.1', by: 'lost' },
  });
  expect(compared).toMatchObject({
    by: 'lost',
    pairs: 1,
    alpha: 0.1,
    a: { options: { depth: 5 } },
  });

  folder.write(options().replace("'won'", "'lost'"));
  const same = await play('/again', { id: run.id });
  expect(same.id).not.toBe(run.id);
  expect(comparable([same])).toEqual(comparable([run]));
  const today = await play('/again', { id: plan.id, current: true });
  expect(today.build).not.toBe(plan.build);
  expect(today).toMatchObject({
    seed: 3,
    options: plan.options,
    verdicts: { lost: 1 },
    gates: [{ expression: 'rate>=1', passed: false }],
  });
});

test('refuses what does not fit, and never writes over presets that it cannot read', async () => {
  const folder = project(game());
  const { api } = await startDeck(folder);
  for (const [kind, flags, message] of [
    ['comparison', { baseGame: 'other.ts' }, 'baseGame'],
    ['comparison', { base: 'HEAD:runback.game.ts' }, 'Name a branch, a tag or a commit'],
    ['run', { vary: ['depth=1,2'] }, 'vary has no use in a run'],
    ['run', { pace: 'fast' }, 'pace is "fast"'],
  ]) {
    const { status, json } = await api('/launch', { kind, flags });
    expect([status, json.error.message]).toEqual([400, expect.stringContaining(message)]);
  }

  const preset = { game: 'a', name: 'party', launch: { kind: 'run', words: [], flags: {} } };
  await api('/presets', preset);
  const text = folder.read('.runback/presets.json');
  folder.write({ '.runback/presets.json': `\uFEFF${text.replaceAll('\n', '\r\n')}` });
  const other = { ...preset, game: 'b' };
  expect((await api('/presets', other)).json).toEqual([preset, other]);
  folder.write({ '.runback/presets.json': text.slice(0, -5) });
  expect((await api('/presets', other)).json.error.message).toContain('Mend the file');
  expect(folder.read('.runback/presets.json')).toBe(text.slice(0, -5));
});
