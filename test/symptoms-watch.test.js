import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { allowPatternOf } from '../src/formats/symptom.ts';
import { checkGame } from '../src/game/check-game.ts';
import { createRandom } from '../src/game/random.ts';
import { isAllowed } from '../src/play/symptoms/allow.ts';
import { symptoms } from '../src/play/symptoms/watch.ts';
import { playInProcess } from './support/run-in-process.js';
import { check } from './support/seeded.js';

/** `step` gets the tick that its call leads to. The game wins at `winsAt`, and else times out. */
async function watch(create, step, { winsAt, limits, ...hooks } = {}) {
  const game = {
    name: 'watched',
    create,
    tick: (world, inputs, { tick }) => step(world, tick + 1, inputs),
    status: (_, tick) => (tick >= winsAt ? { outcome: 'won' } : {}),
    save: (world) => world,
    ...hooks,
  };
  const observer = symptoms(true, undefined, { gameLog: {} });
  const outcome = await playInProcess(game, { limits, observers: [observer] });
  let plays = 0;
  await observer.review((atTick, closer) => {
    plays++;
    return playInProcess(game, { limits, stop: { atTick }, observers: [closer] });
  });
  return { found: observer.result(), outcome, plays };
}

describe('nan', () => {
  test('the tick is exact, whatever the size of the state and the length of the run', () =>
    check(
      fc.asyncProperty(
        fc.nat(3000),
        fc.nat(300),
        fc.constantFrom(1, 400_000),
        async (at, more, size) => {
          const create = () => ({ heat: new Float32Array(size).fill(at ? 0 : Number.NaN, -1) });
          const step = ({ heat }, tick) => tick === at && heat.fill(Number.NaN, -1);
          const { found } = await watch(create, step, { winsAt: at + more });
          expect(found).toEqual([
            { kind: 'nan', tick: at, path: `heat.${size - 1}`, pathPattern: 'heat.*' },
          ]);
        },
      ),
      15,
    ));

  test('ids are grouped, and Infinity and ignored and allowed paths raise nothing', async () => {
    const create = () => ({
      ...{ far: Infinity, debug: Number.NaN, aim: [{ at: Number.NaN }] },
      ...{ named: new Map(['ann', 'bo'].map((name) => [name, { hp: 1 }])), byId: { e1: 1, e2: 1 } },
    });
    const step = (world, tick) => {
      if (tick === 5) for (const unit of world.named.values()) unit.hp = Number.NaN;
      if (tick === 7) world.byId.e2 = Number.NaN;
    };
    const { found } = await watch(create, step, {
      winsAt: 9,
      ignore: ['debug'],
      allow: ['nan:aim.*.at'],
    });
    expect(found.map((it) => [it.tick, it.path, allowPatternOf(it)])).toEqual([
      [5, 'named.ann.hp', 'nan:named.*.hp'],
      [7, 'byId.e2', 'nan:byId.*'],
    ]);
  });

  test('an agent and a metric have their exact ticks, and a ratio may begin as 0/0', async () => {
    const { found, outcome } = await watch(
      () => ({ n: 0 }),
      (world) => world.n++,
      {
        winsAt: 50,
        ticksPerSecond: 10,
        agents: ({ n }) => [{ id: 'a', x: n < 13 ? 0 : Number.NaN, y: 0 }],
        metrics: ({ n }) => ({
          ratio: n / n,
          gold: n < 27 ? n : Number.NaN,
          far: n < 9 ? n : Infinity,
        }),
      },
    );
    expect(found.map(({ path, tick }) => [path, tick])).toEqual([
      ['agents.a.x', 13],
      ['metrics.gold', 27],
    ]);
    expect(outcome).toMatchObject({
      verdict: 'success',
      metrics: {
        ratio: { last: 1 },
        gold: { last: null, endedAs: 'NaN', max: 20 },
        far: { last: null, endedAs: 'Infinity' },
      },
    });
  });

  test('a game that does not repeat keeps the tick of the look', async () => {
    let worlds = 0;
    const step = (world, tick) =>
      Object.assign(world, tick === 70 && world.first && { hp: Number.NaN });
    const { found } = await watch(() => ({ first: worlds++ === 0, hp: 1 }), step, { winsAt: 200 });
    expect(found).toEqual([{ kind: 'nan', tick: 128, path: 'hp', approximate: true }]);
  });

  test('a save that fails in a look is no fault, and a clean run is played once', async () => {
    const save = (world) => (world.n === 64 ? world.missing.key : world);
    const watched = await watch(
      () => ({ n: 0 }),
      (world) => world.n++,
      { winsAt: 99, save },
    );
    expect(watched).toMatchObject({ found: [], plays: 0, outcome: { verdict: 'success' } });
  });
});

describe('growth', () => {
  const sized = async (sizeAt, winsAt = 3000) => {
    const step = ({ list }, tick) =>
      Object.assign(list, { length: Math.floor(sizeAt(tick)) }).fill(0);
    return (await watch(() => ({ list: [] }), step, { winsAt })).found;
  };

  test.each([
    ['a slow leak', (tick) => tick / 30],
    ['a leak that speeds up', (tick) => tick ** 2 / 9000],
    ['a leak in a list that began long', (tick) => 500 + tick / 10],
  ])('%s is growth', async (_, sizeAt) => {
    const [{ kind, path, sizes }] = await sized(sizeAt);
    expect([kind, path, sizes.at(-1)]).toEqual([
      'growth',
      'list',
      { tick: 3000, size: sizeAt(3000) },
    ]);
  });

  test.each([
    ['a log that fills early', (tick) => Math.min(tick, 500)],
    ['a log that fills late', (tick) => Math.min(tick, 2600)],
    ['a colony that levels off', (tick) => 400 / (1 + Math.exp(4 - tick / 400))],
    ['a list that is emptied', (tick) => tick % 1100],
    ['a list that grows once', (tick) => (tick < 2900 ? 20 : 900)],
    ['a short run', (tick) => tick, 900],
  ])('%s is not', async (_, sizeAt, winsAt) => expect(await sized(sizeAt, winsAt)).toEqual([]));

  test('a Map and an object that gain keys are growth, unless allowed', async () => {
    const step = (world, tick) => {
      world.seen.set(tick, 0);
      world.byId[`e${tick}`] = 0;
      world.history.push(tick);
    };
    const create = () => ({ seen: new Map(), byId: {}, history: [] });
    const { found } = await watch(create, step, { winsAt: 1500, allow: ['growth:history'] });
    expect(found.map(({ path }) => path)).toEqual(['seen', 'byId']);
  });
});

describe('frozen', () => {
  const limits = { overallTimeoutS: 1000 };

  test('the tick and period are exact, apart from clocks and generators', () =>
    check(
      fc.asyncProperty(
        fc.integer({ min: 1, max: 600 }),
        fc.integer({ min: 1, max: 23 }),
        fc.constantFrom(0, 200_000),
        async (at, period, size) => {
          const create = () => ({
            n: 0,
            elapsedMs: 0,
            dice: createRandom(1),
            cell: -1,
            grid: new Uint8Array(size),
          });
          const step = (world, tick) => {
            world.n++;
            world.elapsedMs += 16.6;
            world.dice.next();
            world.cell = tick < at ? -1 - tick : (tick % period) * 3;
          };
          const { found } = await watch(create, step, { limits, bot: () => (_, tick) => [tick] });
          expect(found).toMatchObject([
            { kind: 'frozen', tick: at, period, lastInput: { tick: at - 1, input: at - 1 } },
          ]);
          expect(found[0].clocks).toContain('elapsedMs');
        },
      ),
      12,
    ));

  test('whose turn it is makes a period, and is no clock', async () => {
    const step = (world, tick) => Object.assign(world, { turn: tick % 2 });
    const { found } = await watch(() => ({ turn: 0 }), step, { limits });
    expect(found).toEqual([{ kind: 'frozen', tick: 0, period: 2, clocks: [], lastInput: null }]);
  });

  test.each([
    ['walks on', (world) => world.x++, 0],
    ['gathers', (world) => Object.assign(world, { gold: world.gold + 3 }), 0],
    ['acts seldom', (world, tick) => tick % 150 === 0 && world.gold++, 2],
  ])('a game that %s is not frozen', async (_, step, plays) => {
    const watched = await watch(() => ({ x: 0, gold: 0 }), step, { limits });
    expect(watched).toMatchObject({ found: [], plays, outcome: { verdict: 'overall_timeout' } });
  });

  test('a short stall at the end of a long run is found', async () => {
    const step = (world, tick) => Object.assign(world, { x: Math.min(tick, 500) });
    const status = ({ x }) => ({ stalled: x === 500 && 'no path' });
    const { found } = await watch(() => ({ x: 0 }), step, { status, limits: { stallGraceS: 10 } });
    expect(found).toMatchObject([{ kind: 'frozen', tick: 500, period: 1 }]);
  });

  test('a game that does not repeat is frozen by a tick', async () => {
    let worlds = 0;
    const { found } = await watch(
      () => ({ id: worlds++ }),
      () => {},
      { limits },
    );
    expect(found).toEqual([{ kind: 'frozen', tick: 904, approximate: true }]);
  });
});

describe('allow', () => {
  test("a symptom's own pattern quiets it", () =>
    check(
      fc.property(fc.string({ minLength: 1 }), fc.integer(), (text, number) => {
        const message = `${text} ${number}`;
        const line = allowPatternOf({ kind: 'logged_error', message });
        expect(isAllowed([line], 'logged_error', message)).toBe(true);
      }),
    ));

  test.each([
    ['nan:units', 'nan', 'units.3.hp', true],
    ['nan:units', 'nan', 'unitsLost', false],
    ['nan:units.*.hp', 'nan', 'units.3.mana', false],
    ['nan:units', 'growth', 'units', false],
    ['growth', 'growth', 'any', true],
    ['logged_error:*old*', 'logged_error', 'an old call', true],
    ['logged_error:old', 'logged_error', 'an old call', false],
    ['logged_error:ab*ba', 'logged_error', 'aba', false],
  ])('%s, for %s at %s: %s', (line, kind, subject, quiet) =>
    expect(isAllowed([line], kind, subject)).toBe(quiet),
  );

  test.each([
    ['nan', 'allow must be a list of text'],
    [['grwth:log'], 'Did you mean "growth"?'],
    [['nan:'], 'needs a path'],
    [['frozen:3'], 'takes no pattern'],
  ])('%j is refused', (allow, message) => {
    const hook = () => ({});
    const game = { name: 'g', create: hook, tick: hook, status: hook, save: hook, allow };
    expect(() => checkGame(game)).toThrow(message);
  });
});
