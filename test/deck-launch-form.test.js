import { expect, test } from 'vitest';
import { z } from 'zod';
import { readOptionValue } from '../src/game/options.ts';
import { browserTest } from './support/browser.js';
import { startDeck } from './support/deck.js';
import { expectLayout } from './support/layout.js';
import { game, project } from './support/project.js';

const source = (
  more = 'scenarios: { cave: {}, mine: {} },',
  rope = 'rope: z.number().default(1)',
) =>
  game(
    `${more} options: z.object({ depth: z.int().min(1).max(9).default(2), ${rope} }),
  refuse: ({ options }) => (options.depth === 7 ? 'depth= is flooded at 7.' : undefined),`,
    "import * as z from 'zod';",
  );

const COMMAND_LINE_TERMS = /--[a-z]|shell|quotes|Too (big|small)|Invalid|expected|✖/;

test.each([
  [z.int().max(9), '12', 'It takes a number of at most 9.'],
  [z.number().positive(), '0', 'It takes a number above 0.'],
  [z.int(), '1.5', 'It takes a whole number'],
  [z.union([z.boolean(), z.number()]), 'x', 'It takes true or false, or a number.'],
  [z.array(z.string()).length(2), 'a', 'It takes exactly 2 items.'],
  [z.array(z.number()), '1,b', 'For item 2, it takes a number.'],
  [z.object({ note: z.string() }), '{"note":1}', 'For note, it takes a text.'],
  [z.object({ note: z.string() }), '{note', 'It takes a JSON object.'],
  [z.string().startsWith('a'), 'b', 'It takes a text that starts with "a".'],
  [z.number().refine(() => false), '1', 'It takes no such value.'],
  [z.number().max(70, 'It takes 1 to 70'), '99', 'It takes 1 to 70.'],
  [z.number().max(1, 'Too deep for the rope'), '2', 'Too deep for the rope.'],
])('option %# is refused in a plain sentence', (schema, text, why) => {
  expect(() => readOptionValue('x', text, schema)).toThrow(`x=${text} is refused. ${why}`);
});

browserTest('the form keeps its work, and explains each refusal where it is seen', async () => {
  const folder = project(source());
  const deck = await startDeck(folder);
  const page = await deck.open('#/launch');
  const button = (name) => page.getByRole('button', { name, exact: true });
  const field = (name) => page.getByLabel(name, { exact: true });
  const kind = (name) => page.getByRole('radio', { name }).check();
  const visit = (name) => page.getByRole('link', { name, exact: true }).click();
  const command = () => page.locator('.command code').textContent();
  const submit = () => page.getByRole('button', { name: 'Launch the' }).click();

  // Every refusal of the jobs names its field, in the form's terms.
  for (const [kind, words, flags, field, text] of [
    ['plan', [], {}, 'total', 'the number of runs'],
    ['plan', ['total=1,000'], {}, 'total', 'Try 1000.'],
    ['plan', ['total=1'], { require: ['rate'] }, '--require', 'needs a comparison'],
    ['plan', ['total=1'], { motion: true }, '--motion', 'switch motion off'],
    ['plan', ['total=1', 'seed=1'], { sample: '1' }, 'seed', 'Empty one'],
    ['run', ['depth=7'], {}, 'depth', 'depth is flooded'],
    ['run', [], { pace: '0' }, '--pace', 'a number above 0'],
    ['comparison', [], {}, '--base', 'set an option for A alone'],
    ['comparison', ['base.depth=0'], {}, 'base.depth', 'at least 1'],
    ['sweep', ['total=1'], {}, '--vary', 'Pick an option'],
    ['sweep', ['total=1'], { vary: ['depth='] }, 'depth', 'needs values'],
    ['sweep', ['total=1'], { vary: ['depth=9,10'] }, 'depth', 'cannot be "10"'],
  ]) {
    const { json } = await deck.api('/launch', { kind, words: ['cave', ...words], flags });
    expect(json.error.form).toEqual({ field, message: expect.stringContaining(text) });
    expect(json.error.form.message).not.toMatch(COMMAND_LINE_TERMS);
  }
  const { json } = await deck.api('/history?limit=many');
  expect(json.error.message).toContain('limit is refused. It takes a number.');

  // Each kind's fields outlast the other kinds, another page and a reload.
  await field('total').fill('40');
  await field('rope').fill('3');
  await expectLayout(page);
  await kind('Comparison');
  await button('Set for A alone: depth').click();
  const comparison = await command();
  expect(comparison).toContain('total=40 rope=3 base.depth=2');
  await expectLayout(page);
  await kind('Sweep');
  await button('Vary: rope').click();
  await field('Values of rope').fill('4..5');
  const sweep = await command();
  await expectLayout(page);
  await kind('Run');
  await expectLayout(page);
  await visit('Live');
  await page.reload();
  await visit('Launch');
  await kind('Sweep');
  expect(await command()).toBe(sweep);
  await kind('Comparison');
  expect(await command()).toBe(comparison);

  // A preset shows as loaded only while the form matches it, and its changes can be undone.
  const stored = async () => (await deck.api('/presets')).json.map(({ launch }) => launch.words[1]);
  const said = (text) => page.getByText(text).waitFor();
  await field('Preset name').fill('deep');
  await button('Save').click();
  expect(await button('deep').getAttribute('aria-pressed')).toBe('true');
  await field('total').fill('41');
  expect(await button('deep').getAttribute('aria-pressed')).toBe('false');
  await button('Replace').click();
  await said('Replaced "deep".');
  await button('Delete').click();
  await said('Deleted "deep".');
  expect(await stored()).toEqual([]);
  await page.reload();
  await button('Undo').click();
  await said('Replaced "deep".');
  expect(await stored()).toEqual(['total=41']);
  await button('Undo').click();
  await said('Saved "deep".');
  expect(await stored()).toEqual(['total=40']);
  const anothers = { kind: 'plan', words: ['cave', 'total=9'], flags: {} };
  await deck.api('/presets', { game: 'counter', name: 'deep', launch: anothers });
  await button('Undo').click();
  await said('Deleted "deep".');
  await button('Undo').click();
  await button('Undo').waitFor({ state: 'detached' });
  expect(await stored()).toEqual(['total=9']);

  // A refusal comes into view at each width, even from a closed section.
  const seen = () =>
    page.waitForFunction(() => {
      const alerts = [...document.querySelectorAll('[role=alert]')];
      const box = alerts.find((it) => it.checkVisibility())?.getBoundingClientRect();
      return box && box.top >= 52 && box.bottom <= innerHeight;
    });
  await kind('Run');
  await page.getByText('Limits').click();
  await field('stallGraceS').fill('soon');
  await expectLayout(page, {
    async atEach() {
      await page.getByText('Limits').click();
      const answered = page.waitForResponse('**/api/launch');
      await submit();
      await answered;
      await seen();
    },
  });
  const beside = page.locator('.field', { has: field('stallGraceS') }).getByRole('alert');
  expect(await beside.innerText()).toContain('stallGraceS cannot be "soon".');
  expect(await page.getByRole('alert').count()).toBe(1);
  await field('stallGraceS').fill('');
  await page.setViewportSize({ width: 390, height: 500 });
  folder.write('export default {');
  await field('depth').press('Enter');
  await seen();

  // What the game has lost can be cleared, even where no scenario is left to choose.
  folder.write(source('', ''));
  await submit();
  await button('Clear it').click();
  await button('Remove rope').click();
  expect(await command()).toMatch(/start default$/);

  // A launch that answers after the user has left does not move them.
  let answer;
  const held = new Promise((resolve) => {
    answer = resolve;
  });
  await page.route('**/api/launch', (route) => held.then(() => route.continue()));
  await submit();
  await visit('History');
  await button('Starting…').waitFor({ state: 'detached' });
  await visit('Launch');
  await button('Starting…').waitFor();
  answer();
  await said('It has started.');
  expect(new URL(page.url()).hash).toBe('#/launch');
});
