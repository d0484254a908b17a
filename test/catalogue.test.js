import { existsSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { expectRefused } from './support/expect.js';
import { game, project } from './support/project.js';

const GAME = game(
  `ticksPerSecond: 20,
  scenarios: {
    crypt: { title: 'The Crypt', aliases: ['cr'], info: { bosses: 3 }, defaults: { level: 20 }, milestones: ['gate'] },
    tower: { limits: { noProgressS: 5 } },
  },
  options: z.object({
    level: z.int().min(1).max(60).default(1).describe('Party level'),
    gear: z.enum(['rags', 'mail']).default('rags'),
    note: z.string().optional(),
  }),
  menus: {
    gear: { option: 'gear', title: 'Gear',
      choices: ({ scenario, options }) => [{ value: 'mail', label: scenario + ' at ' + options.level }] },
    broken: { option: 'gear', title: 'Broken', choices: () => ['mail'] },
  },`,
  `import { z } from 'zod';`,
);

describe('list', () => {
  test('shows scenarios, options and menus', async () => {
    const { stdout, code } = await project(GAME).run('list');
    expect(code).toBe(0);
    expect(stdout).toContain('counter, 20 ticks a second');
    expect(stdout).toMatch(/crypt +The Crypt +3 +cr\n/);
    expect(stdout).toMatch(/level +1 to 60 +by scenario +Party level\n/);
    expect(stdout).toMatch(/gear +rags \| mail +rags\n/);
    expect(stdout).toMatch(/note +text\n/);
    expect(stdout).toMatch(/gear +gear= +Gear\n/);
  });

  test('gives one scenario as data, and refuses a mistyped one', async () => {
    const folder = project(GAME);
    const { json } = await folder.json('list CR');
    expect(json.scenarios).toMatchObject([
      {
        name: 'crypt',
        defaults: { level: 20, gear: 'rags' },
        milestones: ['gate'],
        limits: { noProgressS: 600 },
      },
    ]);
    expect(json.options.level).toMatchObject({ type: 'integer', minimum: 1, maximum: 60 });
    await expectRefused(folder, 'list towr', 2, 'Did you mean "tower"?');
  });

  test('a game with no scenarios has one, named default', async () => {
    const { json } = await project(game()).json('list');
    expect(json).toMatchObject({
      ticksPerSecond: null,
      scenarios: [{ name: 'default' }],
      menus: [],
    });
  });
});

describe('menu', () => {
  test('passes the scenario and its words to the game, and gear is short for it', async () => {
    const folder = project(GAME);
    expect((await folder.json('menu GEAR cr')).json.choices).toEqual([
      { value: 'mail', label: 'crypt at 20' },
    ]);
    expect((await folder.run('gear tower level=7')).stdout).toMatch(/gear=mail +tower at 7/);
  });

  test('refuses a mistyped name, and choices of the wrong shape', async () => {
    const folder = project(GAME);
    await expectRefused(folder, 'menu gaer crypt', 2, 'Did you mean "gear"?');
    await expectRefused(folder, 'menu broken crypt', 3, 'menus.broken.choices()');
  });
});

describe('init', () => {
  test('writes a game that wins some runs and loses others, with nothing installed', async () => {
    const folder = project();
    expect((await folder.json('init')).json).toEqual({ file: folder.path('runback.game.ts') });
    const { code, json } = await folder.json('plan start total=40 seed=1');
    expect(code).toBe(0);
    expect(Object.keys(json.verdicts).sort()).toEqual(['lost', 'success']);
    expect(json.warnings).toEqual([]);
  });

  test('writes plain JavaScript where --game says', async () => {
    const folder = project();
    expect((await folder.run('init --game sim/play.js')).stdout).toContain(
      'start --game sim/play.js',
    );
    expect((await folder.json('list --game sim/play.js')).json.game).toBe('my-game');
    await expectRefused(folder, 'init --game notes.txt', 2, 'must end in .ts or .js');
  });

  test.each(['runback.game.ts', 'runback.game.js'])(
    'neither overwrites nor hides %s',
    async (name) => {
      const folder = project({ [name]: 'mine' });
      await expectRefused(folder, 'init', 2, `${name} already exists`);
      expect(folder.read(name)).toBe('mine');
      expect(existsSync(folder.path('runback.game.ts'))).toBe(name.endsWith('.ts'));
    },
  );
});
