import Matter from 'matter-js';
import { createRandom, defineGame } from 'runback';
import * as z from 'zod';
import { aimAt, canFire, fire, newGame, STEPS_PER_SECOND, step } from './topple.js';

export default defineGame({
  name: 'topple',
  ticksPerSecond: STEPS_PER_SECOND,
  options: z.object({
    shots: z.int().min(1).default(3).describe('Balls to clear the platform with'),
  }),

  create: ({ seed, options }) => newGame(options.shots, createRandom(seed, 'tower').int),

  // It aims at the lowest block, ignores the wind, and has a shaky hand.
  bot({ random }) {
    return (world) => {
      if (!canFire(world)) return [];
      const lowest = world.blocks.reduce((a, b) => (b.position.y > a.position.y ? b : a));
      return [{ angle: aimAt(lowest.position) + (random() - 0.5) * 0.1 }];
    };
  },

  tick(world, shots) {
    for (const { angle } of shots) fire(world, angle);
    step(world);
  },

  status({ blocks, shotsLeft, reload }) {
    if (blocks.length === 0) return { outcome: 'won' };
    if (shotsLeft > 0 || reload > 0) return {};
    return { outcome: 'lost', reason: `out of shots with ${blocks.length} standing` };
  },

  // matter-js takes each `id` from a module-level counter, so a second run in one process would
  // save other ids. The counter is left alone on purpose: Runback detects the leak and isolates runs.
  save: ({ engine, wind, shotsLeft, reload }) => ({
    wind,
    shotsLeft,
    reload,
    bodies: Matter.Composite.allBodies(engine.world).map(
      ({ id, position, velocity, angle, angularVelocity }) => ({
        id,
        position,
        velocity,
        angle,
        angularVelocity,
      }),
    ),
  }),

  metrics: ({ blocks, shotsLeft }) => ({ blocks: blocks.length, shotsLeft }),
});
