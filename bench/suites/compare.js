import assert from 'node:assert/strict';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  atLeast,
  inTurns,
  LONG_ROUNDS,
  QUICK,
  REPO,
  runback,
  scratch,
  sizedTo,
} from '../support/measure.js';

/** Each game's adapter, and its words. */
const GAMES = {
  dungeon: ['games/dungeon/runback.game.ts', 'crypt'],
  'rot-js': ['examples/rot-js/runback.game.ts'],
};
/** Enough that every comparison lasts 10 s or more. */
const AIM_S = 15;
/** A margin this small keeps the sequential test going until `total`. */
const METHODS = { sequential: ['--margin', '0.000001'], ...(!QUICK && { fixed: ['--fixed'] }) };

export default async function* compare(only) {
  for (const name of only ? [only] : Object.keys(GAMES)) {
    const [adapter, ...words] = GAMES[name];
    const file = join(REPO, adapter);
    // Another build that plays the same runs. With every pair a tie, the sequential test is always
    // 8 pairs from a verdict, so its batches are at their smallest.
    const dir = scratch();
    const base = join(dir, 'base.game.ts');
    writeFileSync(
      base,
      `import game from ${JSON.stringify(file)};\nexport default { ...game, name: 'base' };`,
    );
    // An empty folder each time, so that every command builds the game.
    const play = (...args) =>
      runback([...args, ...words, 'seed=1', '--game', file], mkdtempSync(join(dir, 'run-')));
    const planOf = (total) => play('plan', 'start', `total=${total}`);
    const pairs = Math.ceil((await sizedTo(AIM_S, planOf)).total / 2);
    const [plan, ...comparisons] = await inTurns(
      LONG_ROUNDS,
      () => planOf(2 * pairs),
      ...Object.values(METHODS).map(
        (flags) => () => play('compare', `total=${pairs}`, '--base-game', base, ...flags),
      ),
    );
    for (const [index, method] of Object.keys(METHODS).entries()) {
      const { seconds, result } = comparisons[index];
      assert.notEqual(result.a.build, result.b.build);
      assert.deepEqual([result.pairs, result.reused], [pairs, 0], 'It did not play every pair.');
      const ratio = plan.seconds / seconds;
      yield {
        work: `a ${method} comparison of ${name}: ${2 * pairs} runs in ${seconds.toFixed(1)} s`,
        beside: `a plan of as many: ${plan.seconds.toFixed(1)} s`,
        measured: `${ratio.toFixed(2)} of its speed`,
        ...atLeast(0.92, ratio, seconds),
      };
    }
  }
}
