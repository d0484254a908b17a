import { mergeLimits } from '../../src/game/limits.ts';
import { Pulse } from '../../src/play/pulse.ts';
import { Run } from '../../src/play/run.ts';

/** The real tick loop with no process around it, for properties that need hundreds of runs. */
export async function playInProcess(game, { seed = 1, limits, ...spec } = {}) {
  const host = { pulse: new Pulse(), explain: () => ({ frames: [] }), tidy: (text) => text };
  const setup = { scenario: 'default', seed, options: {} };
  const run = new Run(game, { setup, limits: mergeLimits(limits), ...spec }, host);
  await run.play();
  return run.outcome();
}
