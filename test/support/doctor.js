// Runs the doctor through its job, which costs less than a command.
import { doctor } from '../../dist/node.js';
import { project } from './project.js';

export const LOAD = 'load: (saved) => saved,';

export const lasting = (ticks) => `status: (w) => (w.count >= ${ticks} ? { outcome: 'won' } : {}),`;

/** A prelude whose `pause(ms)` takes real time, and no processor. */
export const PAUSE = `const cell = new Int32Array(new SharedArrayBuffer(4));
const pause = (ms) => void Atomics.wait(cell, 0, 0, ms);`;

export function runDoctor(source, words = 'seed=5 total=1', options = {}) {
  const p = project(source);
  return doctor({
    game: p.path('runback.game.ts'),
    results: p.path('.runback'),
    words: words.split(' ').filter(Boolean),
    ...options,
  });
}
