// A small game to edit. Swap the bodies of these hooks for calls into your own game.
import { createRandom, defineGame } from 'runback';
import * as z from 'zod/v4';

const ROOMS = 10;

export default defineGame({
  name: 'my-game',
  // For a real-time game, add ticksPerSecond. Without it, a tick is a turn.

  // Each option is a word on the command line: runback start potions=5
  options: z.object({
    potions: z.int().min(0).default(3).describe('Potions at the start'),
  }),

  // Make a new world. Draw all of its randomness from the seed.
  create: ({ seed, options }) => ({
    random: createRandom(seed, 'monsters'),
    room: 0,
    health: 40,
    potions: options.potions,
  }),

  // The stand-in for a player: it reads the world and returns this tick's inputs, as plain JSON.
  bot: () => (world) => [world.health <= 9 && world.potions > 0 ? 'drink' : 'fight'],

  // Move the world on by one tick, in place.
  tick(world, inputs, { emit }) {
    for (const input of inputs) {
      if (input === 'drink') {
        world.potions -= 1;
        world.health += 12;
      } else {
        world.health -= world.random.int(0, 13);
        world.room += 1;
        if (world.room === ROOMS / 2 && world.health > 0) emit('milestone', { name: 'halfway' });
      }
    }
  },

  // An outcome ends the run. Progress lets Runback see a run that is going nowhere.
  status(world) {
    if (world.health <= 0) return { outcome: 'lost', reason: `died in room ${world.room}` };
    return world.room === ROOMS ? { outcome: 'won' } : { progress: world.room };
  },

  // All of the state, as data. A replay is checked against it.
  save: (world) => world,

  metrics: (world) => ({ health: world.health, potions: world.potions }),
  invariants: { 'potions are never negative': (world) => world.potions >= 0 },

  // If things move in your game, add this. The Deck then draws them, and analyze says who is stuck.
  // agents: (world) => world.units.map(({ id, x, y, task }) => ({ id, x, y, task })),
});
