// A game for comparisons, whose result on every seed is known.
import { game } from './project.js';

/** Runs whose seed's last digit is below `skill` are won. The scenario `hard` ignores skill. */
export function skilled({ skill = 5 } = {}) {
  return game(
    `scenarios: { easy: {}, hard: {} },
     options: z.object({ skill: z.number().default(${skill}) }),
     create: ({ seed, scenario, options }) => ({ seed, count: 0, skill: scenario === 'hard' ? 5 : options.skill }),
     status: ({ count, seed, skill }) => (count < 1 ? {} : { outcome: seed % 10 < skill ? 'won' : 'lost' }),
     metrics: ({ seed, skill }) => ({ score: skill * (1 + (seed % 2)) }),`,
    `import * as z from 'zod';`,
  );
}
