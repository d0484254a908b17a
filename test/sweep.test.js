import fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import { parseVary } from '../src/jobs/sweep/vary.ts';
import { expectRefused } from './support/expect.js';
import { BLOCK, game, project } from './support/project.js';
import { check } from './support/seeded.js';

/** Of ten seeds in a row, `level + ilvl` win, and one fewer in heroic. */
const ladder = (hooks = '', prelude = '') =>
  game(
    `scenarios: { crypt: {}, mines: { defaults: { level: 7 } } },
    options: z.object({ level: z.number().default(2), ilvl: z.number().default(0), heroic: z.boolean().default(false) }),
    refuse: ({ scenario, options }) => (scenario === 'mines' && options.heroic ? 'mines has no heroic mode.' : undefined),
    menus: { gear: { option: 'ilvl', title: 'Gear',
      choices: ({ options }) => (options.heroic ? [2, 4] : [0, 1]).map((value) => ({ value, label: '' })) } },
    create: ({ seed, options }) => ({ seed, count: 0, power: options.level + options.ilvl - options.heroic }),
    status: (world) => (world.count < 10 ? {} : { outcome: world.seed % 10 < world.power ? 'won' : 'lost' }),
    ${hooks}`,
    `import * as z from 'zod';\n${prelude}`,
  );

describe('sweep', () => {
  it('plays each cell as a plan, on the same seeds and workers', async () => {
    const folder = project(ladder('diagnostics: () => process.pid,'));
    const { json, code, stderr } = await folder.json(
      'sweep crypt heroic seed=1 total=10 concurrent=2 --vary ILVL=@gear --vary level=1..5:2',
    );
    expect(code).toBe(0);
    expect(stderr).toContain('6 cells of 10 runs, 60 runs in all');
    expect(json.vary).toEqual([
      { option: 'ilvl', values: [2, 4] },
      { option: 'level', values: [1, 3, 5] },
    ]);
    expect(json.cells.map(({ successes }) => successes)).toEqual([2, 4, 6, 4, 6, 8]);
    const records = folder.records();
    for (const { planId, values } of json.cells) {
      const own = records.filter((run) => run.planId === planId);
      expect(own.map(({ seed }) => seed - json.seed).sort()).toEqual([...Array(10).keys()]);
      expect(own[0].options).toEqual({ ...values, heroic: true });
    }
    expect(new Set(records.map((run) => run.diagnostics)).size).toBeLessThanOrEqual(2);
    expect(folder.plans().slice(0, 6)).toMatchObject(
      json.cells.map(({ planId }) => ({ id: planId, state: 'running', sweepId: json.id })),
    );

    const { stdout } = await folder.run('show last');
    expect(stdout).toMatch(/ilvl=4 +40.0% \(16.8–68.7%\) +60.0% \(31.3–83.2%\) +80.0%/);
    const history = await folder.run('history');
    expect(history.stdout).toMatch(/crypt +6 +60 +completed +varies ilvl × level/);
    expect(history.stdout).not.toContain('Latest plans');
  });

  it("varies booleans and limits, keeps one cell's module state from the next, and fails on a fault", async () => {
    const folder = project(
      ladder(
        `create: ({ seed, options }) => {
          first ??= options;
          if (first.heroic) throw new Error('too hard');
          return { seed, count: 0, power: 10 };
        },`,
        'let first;',
      ),
    );
    const { json, code } = await folder.json(
      'sweep crypt total=3 concurrent=1 --vary overallTimeoutS=5,20 --vary heroic',
    );
    expect(json.cells.map(({ values, verdicts }) => [values, verdicts])).toEqual([
      [{ overallTimeoutS: 5, heroic: false }, { overall_timeout: 3 }],
      [{ overallTimeoutS: 5, heroic: true }, { setup_failed: 3 }],
      [{ overallTimeoutS: 20, heroic: false }, { success: 3 }],
      [{ overallTimeoutS: 20, heroic: true }, { setup_failed: 3 }],
    ]);
    expect(code).toBe(1);
  });

  it('refuses before anything plays', async () => {
    const folder = project({
      'runback.game.ts': ladder(),
      'runback.config.ts': 'export default { maxTotal: 25 };',
    });
    for (const [words, text] of [
      ['sweep crypt level=2 --vary level=1,2', 'level is both given and varied'],
      ['sweep crypt --vary levle=1,2', 'Did you mean "level"?'],
      ['sweep crypt --vary level=@gear', 'Write --vary ilvl=@gear'],
      ['sweep crypt --vary heroic=on,true', 'has true twice'],
      ['sweep mines --vary heroic', 'The cell heroic=true cannot be played. mines has no'],
      ['sweep crypt --vary level=1..3', '3 cells may take 30 runs, which is over maxTotal'],
      ['plan start all heroic', 'mines cannot be played. mines has no heroic'],
    ]) {
      await expectRefused(folder, `${words} total=10`, 2, text);
    }
    await expectRefused(folder, 'plan start all total=13', 2, '2 scenarios may take 26 runs');
    expect([folder.plans(), folder.records()]).toEqual([[], []]);
  });

  it.each([
    ['SIGINT', 130],
    ['SIGKILL', null],
  ])('keeps what finished before %s', async (signal, exit) => {
    const folder = project(
      ladder(
        'tick: async (world) => { world.count++; if (world.power === 5) block(5000); },',
        BLOCK,
      ),
    );
    const { child, done } = folder.launch(
      'sweep crypt seed=1 total=10 concurrent=1 --vary level=3,5,7',
    );
    await vi.waitFor(() => expect(folder.plans().at(-1)?.state).toBe('completed'), 30_000);
    child.kill(signal);
    expect((await done).code).toBe(exit);
    const { json } = await folder.json('show last');
    expect(json.state).toBe('interrupted');
    expect(json.cells.map(({ rate }) => rate)).toEqual([0.3, null, null]);
  });
});

describe('--vary', () => {
  const itemsOf = (text) => parseVary([`x=${text}`])[0].items;

  it('counts a decimal range exactly', () => {
    const hundredths = fc.integer({ min: -500, max: 500 });
    const small = fc.integer({ min: 1, max: 40 });
    check(
      fc.property(hundredths, small, small, (first, step, length) => {
        const values = Array.from({ length }, (_, index) => (first + index * step) / 100);
        expect(itemsOf(`${values[0]}..${values.at(-1)}:${step / 100}`)).toEqual(
          values.map((value) => ({ text: String(value) })),
        );
      }),
    );
  });

  it('reads mixed lists and JSON', () => {
    expect(itemsOf('1, 4..7:2,../a').map(({ text }) => text)).toEqual(['1', '4', '6', '../a']);
    expect(itemsOf('["A","B"],["C"]')).toEqual([{ value: ['A', 'B'] }, { value: ['C'] }]);
  });

  it.each([
    [['x=5..1'], 'runs backward'],
    [['x=1..5:0'], 'step must be over 0'],
    [['x=1..5:-1'], 'step must be over 0'],
    [['x=1..999999999999'], 'up to 1000 cells'],
    [['x=1..100', 'y=1..11'], '100 × 11'],
    [['x=1...5'], 'FROM..TO'],
    [['x=1..'], 'FROM..TO'],
    [['x='], 'needs a name and values'],
    [[], 'needs something to vary'],
  ])('refuses %j', (vary, text) => expect(() => parseVary(vary)).toThrow(text));
});

describe('plan start over several scenarios', () => {
  it('plays one plan each on the same seeds, and judges each by the gates', async () => {
    const folder = project(ladder());
    const { json, code } = await folder.json('plan start mines,crypt seed=1 total=10');
    expect(code).toBe(0);
    expect(json.plans).toMatchObject([
      { scenario: 'mines', rate: 0.7 },
      { scenario: 'crypt', rate: 0.2, seed: json.plans[0].seed },
    ]);
    const gated = await folder.run('plan start all seed=1 total=10 --require rate>=0.5');
    expect(gated.stdout).toMatch(
      /crypt +2\/10 +20.0%.* missed rate>=0.5\n +mines +7\/10 .* passed/,
    );
    expect(gated.code).toBe(1);
  });
});
