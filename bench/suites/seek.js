// `seek:9000` tries the suite on a shorter game. No goal is met on one.
import assert from 'node:assert/strict';
import { createRandom } from '../../dist/index.js';
import { startDeck } from '../support/deck.js';
import { LONG_TICKS, playLongRun } from '../support/long-run.js';
import { median, timed } from '../support/measure.js';

const SEEKS = 200;
const GOAL_MS = 300;
/** The page asks for the frames of a trail along with the tick's own. */
const TRAIL = { frames: 16, stride: 5 };

async function measure(ticks, hasLoad) {
  const { dir, run } = await playLongRun(ticks, hasLoad);
  const { ask, stop } = await startDeck(dir);
  try {
    const get = (path) => ask(`/view/${run.id}/${path}`);
    const opening = await timed(() => get('overview'));
    assert.equal(opening.result.stateHash, run.stateHash, 'The replay diverged.');
    const state = async (tick) => assert.equal((await get(`state?tick=${tick}`)).state.tick, tick);
    const seek = async (tick) => {
      const behind = Math.min(TRAIL.frames, Math.floor(tick / TRAIL.stride));
      const from = tick - behind * TRAIL.stride;
      const { frames } = await get(
        `reel?from=${from}&count=${behind + 1}&stride=${TRAIL.stride}&trail=true`,
      );
      assert.equal(frames.at(-1).tick, tick);
      if (hasLoad) await state(tick);
    };
    const random = createRandom(1, 'seeks');
    const times = [];
    for (const tick of [ticks, 0, ...Array.from({ length: SEEKS - 2 }, () => random.int(0, ticks))])
      times.push(1000 * (await timed(() => seek(tick))).seconds);
    const worst = Math.max(...times);
    const late = hasLoad ? undefined : await timed(() => state(ticks - 1));
    return {
      work: `${SEEKS} seeks in ${ticks.toLocaleString('en')} ticks of ants, ${hasLoad ? 'with load: world and state' : 'without load: world only'}`,
      beside: `playing it: ${(run.durationMs / 1000).toFixed(1)} s; opening it: ${opening.seconds.toFixed(1)} s${late ? `; a late tick's state: ${late.seconds.toFixed(1)} s` : ''}`,
      measured: `worst ${worst.toFixed(0)} ms, median ${median(times).toFixed(0)} ms`,
      goal: `under ${GOAL_MS} ms`,
      met: worst < GOAL_MS && ticks >= LONG_TICKS,
    };
  } finally {
    stop();
  }
}

export default async function* seekSuite(ticks = LONG_TICKS) {
  for (const hasLoad of [true, false]) yield await measure(Number(ticks), hasLoad);
}
