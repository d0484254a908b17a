// The doctor's checks that take many seeds: whether they start alike, and whether one leaks into the next.
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { createRandom } from '../src/game/random.ts';
import { judgeStarts } from '../src/jobs/doctor/similar-seeds.ts';
import { LOAD, runDoctor } from './support/doctor.js';
import { game, project } from './support/project.js';
import { check } from './support/seeded.js';

describe('neighbouring seeds', () => {
  const drawing = (start) =>
    game(
      `create({ seed }) { const w = { seed, count: 0, at: seed % 2147483647 || 1 }; ${start}; return w; },`,
      'const draw = (w) => (w.at = (w.at * 48271) % 2147483647) / 2147483647;',
    );

  it.each([
    ['side', `w.side = draw(w) < 0.5 ? 'left' : 'right'`],
    ['x', 'w.x = draw(w) * 80'],
  ])('get a warning where they share the first draw, in %s', async (path, start) => {
    const { faults, warnings } = await runDoctor(drawing(start));
    expect(faults).toEqual([]);
    expect(warnings).toMatchObject([{ kind: 'similar_seeds', path }]);
  });

  it.each([
    ['a generator that is warmed up', 'draw(w); draw(w); w.x = draw(w); w.side = draw(w) < 0.5'],
    ['copies of the seed', 'w.high = seed >>> 16; w.scaled = seed / 2 ** 32'],
  ])('get none for %s', async (_, start) => {
    expect((await runDoctor(drawing(start))).warnings).toEqual([]);
  });

  it('get none for any number of independent fields, however lopsided', () => {
    check(
      fc.property(fc.nat(), fc.integer({ min: 12, max: 64 }), (seed, pairs) => {
        const random = createRandom(seed);
        const starts = Array.from({ length: 2 * pairs }, (_, at) => ({
          seed: at + 1,
          values: { ...Array.from({ length: 50 }, (_, odds) => random.int(0, odds) === 0) },
        }));
        expect(judgeStarts(starts).path).toBeUndefined();
      }),
    );
  });
});

it('does not call a seed ignored where runs start differently and end alike', async () => {
  const { faults } = await runDoctor(
    game(
      `create: ({ seed }) => ({ count: 0, side: seed % 2 }), tick(w) { w.count++; w.side = 0; },`,
    ),
  );
  expect(faults).toEqual([]);
});

describe('module state', () => {
  // One seed in 150 leaves a boost in the module.
  const leaky = (hooks, boost = 'boost++') =>
    game(
      `tick(w) { if (++w.count === 9 && w.seed % 150 === 0) ${boost}; if (w.count === 2) w.power = boost; }, ${hooks}`,
      'let boost = 0;',
    );

  it('is a fault in a game that opts out, though few seeds cause it, and its command shows it again', async () => {
    const p = project(leaky('isolate: false,'));
    const { stdout, code } = await p.run('doctor seed=5 total=1');
    expect(code).toBe(1);
    expect(stdout).toContain('fault module_state: seed 151, played after seed 150, at tick 2');
    const [, words] = /See it again: runback (.*)/.exec(stdout);
    expect((await p.json(words)).json.faults).toMatchObject([{ seed: 151, path: 'power' }]);
  });

  it('is no fault in any other game, which is told not to opt out', async () => {
    const { faults, isolation } = await runDoctor(leaky(''), 'seed=150 total=1');
    expect(faults).toEqual([]);
    expect(isolation).toMatchObject({
      optedOut: false,
      optOutAdvised: false,
      leak: { seed: 151, path: 'power' },
    });
  });

  it('still breaks a load', async () => {
    const { faults } = await runDoctor(
      game(`tick(w) { w.count++; w.id = ids++; }, ${LOAD}`, 'let ids = 0;'),
    );
    expect(faults).toMatchObject([{ kind: 'save_incomplete', path: 'id', lostIn: 'module' }]);
  });

  it('that is only a cache is timed, and opting out is advised unless it has been done', async () => {
    const cached = (hooks) =>
      game(
        `tick(w) { w.count++; w.sum = table ??= slowSum(); }, ${hooks}`,
        `let table;
        function slowSum() { let sum = 0; for (let i = 0; i < 2e5; i++) sum = (sum * 31 + i) % 9973; return sum; }`,
      );
    const [usual, optedOut] = await Promise.all(
      ['', 'isolate: false,'].map((hooks) =>
        runDoctor(cached(hooks), 'seed=5 total=1', { budgetS: 600 }),
      ),
    );
    expect([...usual.faults, ...optedOut.faults]).toEqual([]);
    expect(usual.isolation).toMatchObject({ optedOut: false, optOutAdvised: true });
    expect(usual.isolation.cost.usedMs).toBeLessThan(usual.isolation.cost.freshMs);
    expect(optedOut.isolation).toMatchObject({ optedOut: true, optOutAdvised: false });
  });
});
