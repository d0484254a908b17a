import { createRandom, defineGame } from 'runback';
import * as z from 'zod';
import { free, HALL, isFloor, newGame, STEPS_PER_SECOND, step, type World } from './crossing.js';

const arrivals = ({ walkers }: World) => walkers.filter(({ arrived }) => arrived).length;

export default defineGame({
  name: 'crossing',
  ticksPerSecond: STEPS_PER_SECOND,
  options: z.object({
    door: z.int().min(2).max(HALL.height).default(2).describe('Width of the door, in metres'),
  }),
  // Long enough for a jam to fill the 30 s that `analyze` looks at.
  limits: { noProgressS: 45, overallTimeoutS: 90 },

  create: ({ seed, options }) => newGame(options.door, createRandom(seed, 'crowds').shuffle),
  tick: step,

  status(world) {
    const progress = arrivals(world);
    return progress === world.walkers.length ? { outcome: 'won' } : { progress };
  },

  dispose: free,

  // There is no `load`: recast-navigation cannot restore the paths that a crowd has planned.
  save: ({ walkers }) => ({
    walkers: walkers.map(({ body, arrived }) => ({
      position: body.position(),
      velocity: body.velocity(),
      arrived,
    })),
  }),

  agents: ({ walkers }) =>
    walkers.map(({ body, heading, arrived }, id) => {
      const { x, z } = body.position();
      return { id, x, y: z, team: heading, task: arrived ? 'Arrived' : 'Crossing', still: arrived };
    }),

  terrain: ({ door }) => ({
    ...HALL,
    tileAt: (x, y) => (isFloor(door, x, y) ? 'floor' : 'wall'),
    blocked: ['wall'],
  }),

  metrics: (world) => ({ arrived: arrivals(world) }),
});
