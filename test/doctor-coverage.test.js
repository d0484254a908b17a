// What the doctor reaches within its budget, and what it says of the rest.
import { describe, expect, it } from 'vitest';
import { LOAD, lasting, PAUSE, runDoctor } from './support/doctor.js';
import { game, project } from './support/project.js';

it('does not pass a game whose checks it had no time to run', async () => {
  const p = project(
    game(`create: ({ seed }) => (pause(2500), { seed, count: 0 }), load: () => ({}),`, PAUSE),
  );
  const [text, { json, code }] = await Promise.all([
    p.run('doctor --budget 0'),
    p.json('doctor --budget 0'),
  ]);
  expect([text.code, code]).toEqual([1, 1]);
  expect(text.stdout).not.toMatch(/no faults/i);
  expect(text.stdout.trim().split('\n').slice(-3).join('\n')).toMatch(
    /NOT CHECKED: time ran out before \d+ of 12 checks.*\n.*0 of a run's 10 ticks \(0\.0%\)/,
  );
  expect(text.stdout).toMatch(/since time ran out: .*save_incomplete/);
  expect(json).toMatchObject({ outOfTime: true, coverage: { furthest: { ticks: 0, share: 0 } } });
  expect(json.coverage.checks).toEqual(
    expect.arrayContaining([
      { check: 'save_incomplete', status: 'out_of_time', seeds: 0 },
      { check: 'bot_changes_world', status: 'no_hook', seeds: 0 },
    ]),
  );
});

it('says which checks a fault kept from running', async () => {
  const { coverage, outOfTime } = await runDoctor(
    game(`tick(w) { w.count++; w.id = crypto.randomUUID(); }, ${LOAD}`),
  );
  expect(outOfTime).toBe(false);
  expect(coverage.checks).toContainEqual({ check: 'save_incomplete', status: 'blocked', seeds: 0 });
});

it('gives the share of an endless run that it checked', async () => {
  const p = project(game(`status: () => ({}), tick(w) { w.count++; pause(2); }, ${LOAD}`, PAUSE));
  const [{ stdout }, { json }] = await Promise.all([
    p.run('doctor --budget 3'),
    p.json('doctor --budget 3'),
  ]);
  const { furthest, cutShort } = json.coverage;
  expect(furthest).toMatchObject({ ended: false, limitTicks: 3600, share: furthest.ticks / 3600 });
  expect(furthest.ticks).toBeLessThanOrEqual(furthest.runTicks);
  expect(cutShort).toBeGreaterThan(0);
  expect(stdout.trim().split('\n').at(-1)).toMatch(
    /\d+ ticks? \([\d.]+% of the 3600 that overallTimeoutS allows\) of a run that was still going/,
  );
});

// Each process stalls once, at tick 100, so the first checks stop there and the test stays quick.
describe('follows one seed to its end', () => {
  const longRun = (late, hooks = '', heavy = false) =>
    runDoctor(
      game(
        `create: ({ seed }) => ({ seed, count: 0, gold: 0, shop: null }), ${lasting(500)}
        bot: ({ random }) => () => [random()], metrics: (w) => ({ gold: w.gold }), ${LOAD}
        tick(w) {
          if (w.count === 100 && !process.stalled) process.stalled = pause(250) ?? true;
          if (++w.count === 400) w.shop = { price: 2 };
          if (w.count === 480) { ${late} }
        }, ${hooks}`,
        PAUSE,
      ),
      'seed=5 total=1',
      { budgetS: 25, heavy },
    );

  it('of a sound game', async () => {
    const { faults, warnings, coverage } = await longRun(
      'w.gold = Math.round(Math.sin(w.count) * 9);',
    );
    expect([...faults, ...warnings]).toEqual([]);
    expect(coverage.furthest).toMatchObject({ ticks: 500, ended: true, share: 1, stoppedAt: {} });
    expect(coverage.checks.filter(({ status }) => status !== 'ran')).toEqual([]);
  });

  it.each([
    [
      'a load that loses a late field',
      ['w.gold = w.shop.price;', 'save: (w) => ({ ...w, shop: w.shop && {} }),'],
      { kind: 'save_incomplete', path: 'shop.price', damage: { path: 'gold' } },
    ],
    [
      'with --heavy a field that is live for one tick',
      [
        '',
        `tick(w) {
          if (w.count === 100 && !process.stalled) process.stalled = pause(250) ?? true;
          if (w.due) w.gold++;
          w.due = ++w.count === 433;
        },
        save: ({ due, ...rest }) => rest, load: (saved) => (pause(1), saved),`,
        true,
      ],
      { kind: 'save_incomplete', loadedAt: 433, path: 'due' },
    ],
    ['late chance', ['w.id = crypto.randomUUID();'], { kind: 'unseeded', tick: 480, path: 'id' }],
    ['a late crash', ['throw new Error();'], { kind: 'crashed', tick: 479 }],
    [
      'a bot that edits the world late',
      ['', 'bot: () => (w, tick) => { if (tick === 450) w.gold++; return []; },'],
      { kind: 'bot_changes_world', tick: 451, path: 'gold' },
    ],
    [
      'an observer that edits the world late',
      ['', 'agents(w) { if (w.shop) w.shop.price = 3; return []; },'],
      { kind: 'observer_changes_world', hook: 'agents', path: 'shop.price' },
    ],
  ])('and finds %s', async (_, parts, found) => {
    expect((await longRun(...parts)).faults).toMatchObject([found]);
  });

  it('and finds late warnings of two kinds', async () => {
    const { warnings, coverage } = await longRun('w.gold = Math.tan(w.count); w.day = Date.now();');
    expect(warnings).toMatchObject([
      { kind: 'ambient_clock', tick: 480 },
      { kind: 'engine_dependent', call: 'Math.tan', tick: 480 },
    ]);
    expect(coverage.furthest.share).toBe(1);
  });

  it('before it says that the seed is ignored', async () => {
    const unseededStart = 'create: () => ({ count: 0, gold: 0 }), bot: () => () => [],';
    const { faults } = await longRun('w.gold = Math.random();', unseededStart);
    expect(faults).toEqual([]);
  });
});

it('rolls a sample and prints it, and plays the same seeds for the same sample', async () => {
  const p = project(game(`invariants: { never: () => false },`));
  const rolled = await p.run('doctor total=1');
  const [, sample] = /1 seed of --sample (\d+)/.exec(rolled.stdout);
  const [again, both] = await Promise.all([
    p.json(`doctor total=1 --sample ${sample}`),
    p.run('doctor seed=1 --sample 1'),
  ]);
  expect(again.json.coverage.sample).toBe(Number(sample));
  expect(rolled.stdout).toContain(`invariant_failed: seed ${again.json.faults[0].seed},`);
  expect(both).toMatchObject({ code: 2, stderr: expect.stringContaining('both choose the seeds') });
});
