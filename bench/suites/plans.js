import assert from 'node:assert/strict';
import { join } from 'node:path';
import { GAMES } from '../support/games.js';
import {
  atLeast,
  inTurns,
  LONG_ROUNDS,
  node,
  QUICK,
  REPO,
  runback,
  scratch,
  sizedTo,
  timed,
} from '../support/measure.js';

/** Enough that every plan lasts 10 s or more. */
const AIM_S = 15;

/** A script has no fresh modules, and this engine keeps ids in its own, so a script plays other runs. */
const KEEPS_MODULE_STATE = 'matter-js';

const support = (name) => join(REPO, 'bench/support', name);

function workOf({ scenario, options, seed, total, isolate, limits, ticksPerSecond }) {
  // A limit of 0 is none.
  const ticksOf = (limit) =>
    Math.ceil(limits[limit] * (ticksPerSecond ?? 1)) || Number.MAX_SAFE_INTEGER;
  return {
    plan: { scenario, options, seed, total, isolate },
    wipeTicks: ticksOf('wipeGraceS'),
    lastTick: ticksOf('overallTimeoutS'),
    progressTicks: ticksOf('noProgressS'),
  };
}

async function bareLoop(dir, plan) {
  const script = join(dir, '.runback/builds', plan.build, 'game.js');
  const shares = plan.concurrent;
  const counts = await Promise.all(
    Array.from({ length: shares }, (_, share) =>
      node([support('bare-loop.js'), JSON.stringify({ ...workOf(plan), script, share, shares })]),
    ),
  );
  return counts.reduce((sum, count) => sum + Number(count), 0);
}

/** Once only, since it is the longest by far. */
async function serialRow(script, beside, source, plan, work) {
  const given = JSON.stringify({ ...workOf(plan.result), source });
  const serial = await timed(() => node(['--import', 'tsx', support(script), given], REPO));
  const playsTheSame = !source.includes(KEEPS_MODULE_STATE);
  if (playsTheSame) assert.equal(Number(serial.result), plan.result.successes);
  const ratio = serial.seconds / plan.seconds;
  return {
    work,
    beside: `${beside}: ${serial.seconds.toFixed(1)} s`,
    measured: `${ratio.toFixed(2)} times its speed`,
    ...(playsTheSame ? atLeast(1.7, ratio, plan.seconds) : { goal: 'none: it plays other runs' }),
  };
}

export default async function* plans(only) {
  for (const name of only ? [only] : Object.keys(GAMES)) {
    const dir = scratch();
    const [folder, ...words] = GAMES[name];
    const source = join(REPO, folder, 'runback.game.ts');
    const planOf = (total) =>
      runback(['plan', 'start', `total=${total}`, 'seed=1', ...words, '--game', source], dir);
    const { trial, total } = await sizedTo(AIM_S, planOf);
    const [plan, bare] = await inTurns(
      LONG_ROUNDS,
      () => planOf(total),
      () => bareLoop(dir, { ...trial, total }),
    );
    assert.equal(bare.result, plan.result.successes, 'The two did not play the same runs.');
    const { paused_timeout, stalled_timeout } = plan.result.verdicts;
    assert.ok(!paused_timeout && !stalled_timeout, 'The bare loop played some runs for longer.');
    const ratio = bare.seconds / plan.seconds;
    const work = `a plan of ${name}: ${total} runs in ${plan.seconds.toFixed(1)} s`;
    yield {
      work,
      beside: `a bare loop: ${bare.seconds.toFixed(1)} s`,
      measured: `${ratio.toFixed(2)} of its speed`,
      ...atLeast(0.95, ratio, plan.seconds),
    };
    if (!QUICK || name !== KEEPS_MODULE_STATE)
      yield serialRow('by-hand.js', 'a serial tsx script', source, plan, work);
    if (!QUICK && name === 'boardgame-io')
      yield serialRow('simulate.js', 'its own `Simulate` in a loop', source, plan, work);
  }
}
