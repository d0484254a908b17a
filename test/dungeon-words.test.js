import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { dungeonProject, PARTY } from './support/dungeon.js';
import { expectRefused } from './support/expect.js';
import { project, REPO } from './support/project.js';

test('list gives each token with its map, level and heroic level', async () => {
  const { scenarios } = await dungeonProject().json('list');
  expect(Object.fromEntries(scenarios.map(({ name, info }) => [name, info]))).toEqual({
    mines: { map: 36, level: 15 },
    crypt: { map: 33, level: 20 },
    'abbey-library': { map: 189, level: 34 },
    'abbey-chapel': { map: 189, level: 40 },
    foundry: { map: 230, level: 52 },
    reef: { map: 547, level: 62, heroic: 70 },
    spire: { map: 553, level: 70, heroic: 70 },
  });
});

test('gear gives steps round a level, and raid tiers at the cap; a map id names a dungeon', async () => {
  const { json } = dungeonProject();
  const steps = await json('gear 33');
  expect(steps).toMatchObject({ scenario: 'crypt', option: 'ilvl' });
  expect(steps.choices.map(({ value }) => value)).toEqual([22, 25, 28]);
  const tiers = (await json('gear reef heroic')).choices;
  expect(tiers.map(({ value }) => value)).toEqual([115, 120, 125, 133, 141, 156, 164]);
  expect(tiers[1].label).toContain('Tower of Hours');
});

// test/dungeon-rules.test.js has the other refusals.
test.each([
  ['189', 'abbey-library', 'abbey-chapel'],
  ['crypt heroic', 'crypt has no heroic mode', 'reef, spire'],
  ['crypt ilvl=401', '1 to 400, or none'],
  ['crypt ilvl=high', 'a whole number or none'],
  [`crypt ${PARTY} seed=3`, 'seed= cannot go with party=', 'a seed rolls the party'],
])('start %s is refused', async (words, ...texts) => {
  await expectRefused(project(), `start ${words} --game dungeon`, 2, ...texts);
});

test('a tank with no template fails the setup, by name', async () => {
  const record = await dungeonProject().start(`crypt ${PARTY.replace('Brannoc', 'Grimwald')}`);
  expect(record.verdict).toBe('setup_failed');
  expect(record.reason).toContain('No template for the tank, Grimwald: gladiator warrior');
});

test('a named party plays as the roster has it, and a wrong role is recorded', async () => {
  const { runs } = await dungeonProject().plan(
    'crypt party=fennick,Ysolde,Brannoc,Maelis,Sable',
    1,
  );
  expect(runs[0].ticks).toBeGreaterThan(0);
  const { party } = runs[0].diagnostics;
  expect(
    party.map((it) => [it.name, it.role, it.level, it.ilvl, it.roleMismatch, it.specRole]),
  ).toEqual([
    ['Fennick', 'tank', 21, 24, true, 'dps'],
    ['Ysolde', 'healer', 20, 25, undefined, undefined],
    ['Brannoc', 'dps', 20, 25, true, 'tank'],
    ['Maelis', 'dps', 20, 26, undefined, undefined],
    ['Sable', 'dps', 70, 133, undefined, undefined],
  ]);
});

test("the manual's dungeon plays in a copy of the game, and a slip in it is named", async () => {
  const manual = readFileSync(join(REPO, 'docs/dungeon.md'), 'utf8');
  const [cellar, index] = [...manual.matchAll(/```ts\r?\n(.*?)```/gs)].map((match) => match[1]);
  const folder = project();
  cpSync(join(REPO, 'games/dungeon'), folder.dir, { recursive: true });
  folder.write({ 'dungeons/cellar.ts': cellar, 'dungeons/index.ts': index });
  const { json } = await folder.json('start cellar seed=1');
  expect(json).toMatchObject({ verdict: 'success', milestones: [{ name: 'The Cooper' }] });

  folder.write({ 'dungeons/cellar.ts': cellar.replace('@.', '@?') });
  const broken = (await folder.json('start cellar seed=1')).json;
  expect(broken.verdict).toBe('setup_failed');
  expect(broken.reason).toContain('The Cellar: "?" is on the map, and not in the legend');
});
