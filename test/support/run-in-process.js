import { mergeLimits } from '../../src/game/limits.ts';
import { CallState } from '../../src/play/call-state.ts';
import { Run } from '../../src/play/run.ts';
import { GameClock } from '../../src/play/time/game-clock.ts';
import { HookSession } from '../../src/runtimes/node/hook-session.ts';

/** A session of a game with no process around it. */
export function sessionOf(game) {
  const calls = new CallState();
  const clock = new GameClock(calls, { settle: () => new Promise(setImmediate) });
  const faults = { explain: () => ({ frames: [] }), relativize: (text) => text };
  return new HookSession(game, { calls, clock, setSeed() {}, ...faults });
}

/** The real tick loop, for properties that need hundreds of runs. */
export async function playInProcess(game, given = {}) {
  const { seed = 1, scenario = 'default', options = {}, limits, ...rest } = given;
  const { observers, session = sessionOf(game), ...request } = rest;
  const setup = { scenario, options, limits: mergeLimits(limits) };
  const run = new Run(session, { setup, ...request }, seed, observers);
  await run.play();
  return run.outcome();
}
