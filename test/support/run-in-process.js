import { setImmediate } from 'node:timers/promises';
import { mergeLimits } from '../../src/game/limits.ts';
import { GameClock } from '../../src/play/game-clock.ts';
import { Pulse } from '../../src/play/pulse.ts';
import { Run } from '../../src/play/run.ts';

/** The real tick loop with no process around it, for properties that need hundreds of runs. */
export async function playInProcess(game, { seed = 1, limits, ...spec } = {}) {
  const pulse = new Pulse();
  const clock = new GameClock(pulse, { settle: setImmediate });
  const host = { pulse, clock, explain: () => ({ frames: [] }), tidy: (text) => text };
  const setup = { scenario: 'default', seed, options: {} };
  const run = new Run(game, { setup, limits: mergeLimits(limits), ...spec }, host);
  await run.play();
  return run.outcome();
}
