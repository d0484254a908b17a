import fc from 'fast-check';
import { expect, test } from 'vitest';
import { nextFloat } from '../src/game/random.ts';
import { createRandom } from '../src/index.ts';
import { game, project } from './support/project.js';
import { check } from './support/seeded.js';

const draw = (random, count) => Array.from({ length: count }, random.next);

test('the generator gives the published outputs of xoshiro128** for the state 1, 2, 3, 4', () => {
  const state = [1, 2, 3, 4];
  const words = Array.from({ length: 4 }, () => nextFloat(state) * 2 ** 32);
  expect(words).toEqual([11520, 0, 5927040, 70819200]);
});

test("a seed's draws never change, since stored recordings depend on them", () => {
  const random = createRandom(1, 'world');
  expect([
    random.int(1, 1000),
    random.pick([...'abcdef']),
    random.shuffle([1, 2, 3, 4, 5]).join(''),
  ]).toMatchInlineSnapshot(`
    [
      136,
      "e",
      "25314",
    ]
  `);
});

test('a stream goes on from a state that was saved as JSON', () =>
  check(
    fc.property(fc.integer({ min: 1 }), fc.nat(20), (seed, skipped) => {
      const random = createRandom(seed, 'a');
      draw(random, skipped);
      const restored = Object.assign(createRandom(0), JSON.parse(JSON.stringify(random)));
      expect(draw(restored, 5)).toEqual(draw(random, 5));
    }),
  ));

test('first draws are even over neighbouring seeds, and unrelated between labels', () => {
  const cells = Array(16).fill(0);
  for (let seed = 1; seed <= 8000; seed++) {
    cells[createRandom(seed, 'a').int(0, 3) * 4 + createRandom(seed, 'b').int(0, 3)]++;
  }
  const chiSquare = cells.reduce((sum, count) => sum + (count - 500) ** 2 / 500, 0);
  // The 99.9th percentile for 15 degrees of freedom.
  expect(chiSquare).toBeLessThan(37.7);
});

test('int includes both ends, and shuffle reaches every order', () => {
  const random = createRandom(7, 'ends');
  expect(new Set(Array.from({ length: 200 }, () => random.int(-1, 1)))).toEqual(
    new Set([-1, 0, 1]),
  );
  expect(new Set(Array.from({ length: 200 }, () => random.shuffle([1, 2, 3]).join())).size).toBe(6);
  expect(() => random.int(2, 1)).toThrow(/min <= max/);
  expect(() => random.pick([])).toThrow(/at least one/);
});

test("the bot's random is a stream that can also be called, and recorded bots keep their draws", async () => {
  const draws = (call) => `[${call}, random.int(1, 6), random.next(), random.pick([...'abc']),
    random.shuffle([1, 2, 3]), (random.state = [1, 2, 3, 4], ${call}), [...random.state]]`;
  const folder = project(
    game(`
      bot: ({ random }) => () => [${draws('random()')}],
      tick: (world, [input], { emit }) => { world.count++; emit('drew', input); },
    `),
  );
  const { json } = await folder.json('start seed=7');
  const expected = new Function('random', `return ${draws('random.next()')}`);
  expect(json.events[0].data).toEqual(expected(createRandom(7, 'runback:bot')));
});
