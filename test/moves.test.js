import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createMovesBot } from '../src/game/moves-bot.ts';
import { createRandom } from '../src/game/random.ts';
import { game, project } from './support/project.js';

test('the built-in bot gives at most one move, and only one that is on offer', () => {
  const offers = fc.array(fc.subarray([{ go: 1 }, { go: 2 }, 'jump', 0, null]), { minLength: 50 });
  fc.assert(
    fc.property(fc.nat(), offers, (seed, ticks) => {
      const bot = createMovesBot((moves) => moves, createRandom(seed));
      for (const moves of ticks)
        expect([[], ...moves.map((it) => [it])]).toContainEqual(bot(moves));
    }),
    { seed: 1, numRuns: 20 },
  );
});

test('the built-in bot tries every move and none, for short and long times', () => {
  const bot = createMovesBot(() => ['a', 'b'], createRandom(1));
  const played = Array.from({ length: 3000 }, () => bot()[0] ?? '-').join('');
  for (const choice of 'ab-') {
    expect(played).toMatch(new RegExp(`[^${choice}]${choice}[^${choice}]`));
    expect(played).toContain(choice.repeat(20));
  }
});

test('a game with moves and no bot is played and replayed, and a bad list is named', async () => {
  const hooks = `moves: (world) => (world.seed === 2 ? 'up' : ['up']),
    tick: (world, inputs) => { world.count += inputs.length; },`;
  const { json, run } = project(game(hooks));
  const won = await json('start seed=1');
  expect(won.json.verdict).toBe('success');
  expect((await run('replay last')).code).toBe(0);
  expect((await run('start seed=2')).stdout).toContain('moves() returned "up", not a list');
});
