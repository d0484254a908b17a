// The game of the pinned tests. Its line numbers appear in the pinned stack sites.

/** Seed 3 crashes and seed 5 breaks an invariant, unless `safe` is set. `stride` alters the rules. */
export const ferry = ({ stride = 1 } = {}) => `import { defineGame } from 'runback';
import * as z from 'zod';
export default defineGame({
  name: 'ferry',
  ticksPerSecond: 2,
  scenarios: {
    river: { title: 'The river', aliases: ['r'], info: { banks: 2 }, milestones: ['buoy', 'shore'] },
    lake: { title: 'The lake', defaults: { safe: true }, limits: { noProgressS: 50 } },
  },
  options: z.object({
    oars: z.number().int().min(0).default(2).describe('How hard the crew rows'),
    safe: z.boolean().default(false),
    flag: z.enum(['red', 'blue']).default('red'),
  }),
  menus: {
    gear: { option: 'oars', title: 'Oars', choices: () => [{ value: 1, label: 'one' }, { value: 3, label: 'three' }] },
  },
  create: ({ seed, options }) => ({ seed, ...options, count: 0, at: 0, cargo: 3, seen: new Set<number>() }),
  bot: ({ random }) => () => [{ pull: random.int(0, 2) }],
  tick(world, inputs, { emit }) {
    const before = world.at;
    world.count++;
    for (const { pull } of inputs) world.at += pull * world.oars * (world.count > 2 ? ${stride} : 1);
    world.seen.add(world.at % 3);
    if (before < 6 && world.at >= 6) emit('milestone', { name: 'buoy' });
    if (before < 16 && world.at >= 16) emit('milestone', { name: 'shore' });
    if (world.count === 2) console.log('under way at', world.at);
    if (world.safe) return;
    if (world.seed === 3 && world.at >= 6) throw new Error('hit a rock');
    if (world.seed === 5 && world.count === 4) world.cargo = -1;
  },
  status: ({ count, at }) =>
    count < 8
      ? { progress: at, state: at < 6 ? 'leaving' : 'crossing' }
      : at >= 16 ? { outcome: 'won' } : { outcome: 'lost', reason: 'adrift at ' + at },
  save: (world) => world,
  load: (saved) => saved,
  agents: ({ at }) => [
    { id: 'boat', x: Math.min(at / 4, 4), y: 0, team: 'crew', task: 'row', work: at, bars: { health: 1 } },
    { id: 'mule', x: 2, y: 1, team: 'cargo', task: 'wait' },
  ],
  terrain: () => ({ width: 5, height: 2, tileAt: (x, y) => (x === 2 && y === 1 ? 'rock' : 'water'), blocked: ['rock'] }),
  metrics: ({ at, cargo }) => ({ at, loaded: cargo > 0 }),
  invariants: { cargoKept: ({ cargo }) => cargo >= 0 },
  diagnostics: ({ at }) => ({ at }),
});
`;
