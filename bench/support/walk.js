// A 20-tick game with zod options, for stores of many runs.
// Seed 7 is the oldest failure, and the only one of its kind: finding it searches the whole store.
export const WALK = `import { createRandom, defineGame } from 'runback';
import * as z from 'zod';
export default defineGame({
  name: 'walk',
  scenarios: { walk: { milestones: ['halfway'] } },
  options: z.object({ goal: z.number().int().min(1).default(10), lucky: z.boolean().default(false) }),
  create: ({ seed, options }) => ({ seed, goal: options.goal, count: 0, at: 0, luck: createRandom(seed, 'luck').next() }),
  bot: ({ random }) => () => [random() < 0.5],
  tick(world, [steps], { emit }) {
    world.count++;
    if (steps && ++world.at === 8) emit('milestone', { name: 'halfway' });
  },
  status({ seed, goal, count, at }) {
    if (count < 20) return {};
    if (seed === 7) return { outcome: 'draw', reason: 'fell asleep' };
    return at >= goal ? { outcome: 'won' } : { outcome: 'lost', reason: 'stopped at ' + at };
  },
  save: (world) => world,
  metrics: ({ at, luck }) => ({ at, luck }),
});
`;
