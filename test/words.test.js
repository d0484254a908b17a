import { expect, test } from 'vitest';
import { expectRefused, played } from './support/expect.js';
import { game, project } from './support/project.js';

const GAME = game(
  `scenarios: {
    crypt: { aliases: ['cr', 'both'], defaults: { level: 20 } },
    Tower: { aliases: ['both'] },
    night: {},
  },
  options: z.object({
    level: z.int().min(1).max(60).default(1),
    speed: z.coerce.number().default(1),
    heroic: z.boolean().default(false),
    night: z.boolean().default(false),
    party: z.array(z.enum(['Mage', 'Priest', 'Rogue'])).default(['Mage']),
    label: z.string().default(''),
  }),
  refuse: ({ scenario, options, given }) =>
    options.label === 'no' ? scenario + ' refuses ' + given.join('+') : undefined,`,
  `import * as z from 'zod';`,
);

test('words take any letter case, aliases, bare booleans and spaces after commas', async () => {
  const words = 'CR HEROIC Party=mage, PRIEST ,rogue LABEL=007 overalltimeouts=50';
  expect(await played(project(GAME), words)).toMatchObject({
    scenario: 'crypt',
    options: {
      level: 20,
      heroic: true,
      night: false,
      party: ['Mage', 'Priest', 'Rogue'],
      label: '007',
    },
    limits: { overallTimeoutS: 50 },
  });
});

test("a quoted list, a word over a scenario's default, and the last seed", async () => {
  const words = [
    'party=Rogue, Mage',
    'level=3',
    'crypt',
    'heroic=No',
    'label=a=b, c',
    'SEED=4294967295',
  ];
  expect((await project(GAME).json(['start', ...words])).json).toMatchObject({
    seed: 4294967295,
    options: { level: 3, heroic: false, party: ['Rogue', 'Mage'], label: 'a=b, c' },
  });
});

test("a scenario's name wins over a bare option, and seed=0 rolls a seed", async () => {
  const { json, stderr } = await project(GAME).json('start night seed=0');
  expect(json).toMatchObject({ scenario: 'night', options: { night: false } });
  expect(json.seed).toBeGreaterThan(0);
  expect(stderr).toContain(`seed=${json.seed}`);
});

test('a mistaken word exits 2 with the nearest valid one, and plays nothing', async () => {
  const folder = project(GAME);
  for (const [args, ...texts] of [
    ['start crpyt', '"crpyt"', 'Did you mean "crypt"?'],
    ['start', 'Name one: crypt, Tower, night'],
    ['start both', 'Name one: crypt, Tower'],
    ['start crypt tower', 'Two scenarios'],
    ['start crypt levle=3', 'Did you mean "level"?'],
    ['start crypt heriic', 'Did you mean "heroic"?'],
    ['start crypt speed', 'speed needs a value'],
    ['start crypt level=61', 'level=61 is refused', '60'],
    ['start crypt level=2 LEVEL=3', 'level is given twice'],
    ['start crypt party=Mage,Preist', 'Did you mean "Priest"?'],
    ['start crypt seed=1.5', 'seed=1.5 is refused', 'Try seed=2'],
    ['start crypt seed=NaN', 'seed=NaN is refused', 'Try seed=1'],
    ['start crypt seed=4294967296', 'Try seed=4294967295'],
    ['start crypt total=5', 'runback plan start'],
    ['start crypt hangTimeoutS=-1', 'a limit is a number'],
    ['plan start crypt', 'total=100'],
    ['plan start crypt total=0', 'total=0 is refused', 'Try total=1'],
    ['plan start crypt total=1,000', 'Try total=1000'],
    ['plan start crypt totl=5', 'Did you mean "total"?'],
    ['plan start cr TOTAL=2 seed=3 heroic label=no', 'crypt refuses total+seed+heroic+label'],
  ]) {
    await expectRefused(folder, args, 2, ...texts);
  }
  expect([folder.records(), folder.plans()]).toEqual([[], []]);
});

test.each([
  ['strat', 'Did you mean "start"?'],
  ['HISTORY', 'Did you mean "history"?'],
  ['plan strat', 'Did you mean "start"?'],
  ['start --jsno', 'Did you mean "--json"?'],
  ['plan start --isolated', 'Did you mean "--isolate"?', 'runback plan start --help'],
  ['plan start --total=5', 'with no dashes: total=5'],
  ['start --keep failure', 'Did you mean "failures"?'],
  ['start --break-at 1.5', 'whole number'],
  ['start --game', '--game <file>'],
  ['replay', "'run'"],
])('runback %s exits 2', async (args, ...texts) => {
  await expectRefused(project(GAME), args, 2, ...texts);
});

test('with --json, a refusal is one document', async () => {
  const { code, json } = await project(GAME).json('strat');
  expect(code).toBe(2);
  expect(json.error).toEqual({ kind: 'usage', message: expect.stringContaining('"start"') });
});
