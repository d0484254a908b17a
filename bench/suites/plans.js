import assert from 'node:assert/strict';
import { join } from 'node:path';
import { inTurns, node, REPO, runback, scratch } from '../support/measure.js';

const example = (name) => ['--game', join(REPO, 'examples', name, 'runback.game.ts')];
/** The words that choose each game. */
const GAMES = {
  'boardgame-io': example('boardgame-io'),
  'rot-js': example('rot-js'),
  'matter-js': example('matter-js'),
  dungeon: ['crypt', '--game', 'dungeon'],
  ants: ['--game', 'ants'],
};
/** The bare loop has no watchdog, so it would play on where one of these ended a run. */
const WATCHDOGS = ['paused_timeout', 'stalled_timeout', 'no_progress'];
/** Enough that every plan lasts 10 s or more. */
const AIM_S = 13;

async function bareLoop(dir, plan) {
  const script = join(dir, '.runback/builds', plan.build, 'game.js');
  const { scenario, options, seed, total, isolate, concurrent: shares } = plan;
  // A limit of 0 is none.
  const ticksOf = (limit) =>
    Math.ceil(plan.limits[limit] * plan.ticksPerSecond) || Number.MAX_SAFE_INTEGER;
  const ends = { wipeTicks: ticksOf('wipeGraceS'), lastTick: ticksOf('overallTimeoutS') };
  const counts = await Promise.all(
    Array.from({ length: shares }, (_, share) => {
      const work = { script, plan: { scenario, options, seed, total, isolate }, share, shares };
      return node([join(REPO, 'bench/support/bare-loop.js'), JSON.stringify({ ...work, ...ends })]);
    }),
  );
  return counts.reduce((sum, count) => sum + Number(count), 0);
}

export default async function* plans(only) {
  for (const name of only ? [only] : Object.keys(GAMES)) {
    const dir = scratch();
    const planOf = (total) =>
      runback(['plan', 'start', `total=${total}`, 'seed=1', ...GAMES[name]], dir);
    let trial = await planOf(100);
    for (const seconds of [3, 5])
      trial = await planOf(Math.ceil((trial.total * seconds * 1000) / trial.durationMs));
    const total = Math.ceil((trial.total * AIM_S * 1000) / trial.durationMs);
    const [plan, bare] = await inTurns(
      3,
      () => planOf(total),
      () => bareLoop(dir, { ...trial, total }),
    );
    assert.equal(bare.result, plan.result.successes, 'The two did not play the same runs.');
    const cutShort = WATCHDOGS.filter((verdict) => plan.result.verdicts[verdict]);
    assert.deepEqual(cutShort, [], 'The bare loop played some runs for longer.');
    const ratio = bare.seconds / plan.seconds;
    yield {
      work: `a plan of ${name}: ${total} runs in ${plan.seconds.toFixed(1)} s`,
      beside: `a bare loop: ${bare.seconds.toFixed(1)} s`,
      measured: `${ratio.toFixed(2)} of its speed`,
      goal: '0.90 or more',
      met: ratio >= 0.9 && plan.seconds >= 10,
    };
  }
}
