import { setImmediate } from 'node:timers/promises';
import { mergeLimits } from '../../src/game/limits.ts';
import { CallState } from '../../src/play/call-state.ts';
import { Run } from '../../src/play/run.ts';
import { GameClock } from '../../src/play/time/game-clock.ts';

/** The real tick loop with no process around it, for properties that need hundreds of runs. */
export async function playInProcess(game, { seed = 1, limits, ...spec } = {}) {
  const calls = new CallState();
  const clock = new GameClock(calls, { settle: setImmediate });
  const host = { calls, clock, explain: () => ({ frames: [] }), tidy: (text) => text };
  const setup = { scenario: 'default', seed, options: {} };
  const run = new Run(game, { setup, limits: mergeLimits(limits), ...spec }, host);
  await run.play();
  return run.outcome();
}
