import * as ROT from 'rot-js';
import { defineGame } from 'runback';
import * as z from 'zod';
import { createBot } from './bot.js';
import { distance, FLOORS, HEIGHT, isFloor, newGame, playTurn, WIDTH } from './roguelike.js';

const floorName = (depth: number) => `floor ${depth}`;

export default defineGame({
  name: 'roguelike',
  scenarios: {
    descent: {
      title: `Get through ${FLOORS} floors alive`,
      milestones: Array.from({ length: FLOORS - 1 }, (_, index) => floorName(index + 2)),
    },
  },
  options: z.object({
    potions: z.int().min(0).default(1).describe('Potions that the hero starts with'),
    monsters: z.int().min(0).max(50).default(6).describe('Monsters on each floor'),
  }),
  menus: {
    difficulty: {
      option: 'monsters',
      title: 'Difficulty',
      choices: () => [
        { value: 3, label: 'Easy' },
        { value: 6, label: 'Normal' },
        { value: 9, label: 'Hard' },
      ],
    },
  },

  create({ seed, options }) {
    ROT.RNG.setSeed(seed);
    return newGame(options);
  },

  bot() {
    const decide = createBot();
    return (world) => [decide(world)];
  },

  tick(world, commands, { emit }) {
    for (const command of commands) {
      const { depth } = world.level;
      playTurn(world, command, emit);
      if (world.level.depth > depth) emit('milestone', { name: floorName(world.level.depth) });
    }
  },

  status({ hero, level, escaped, killedBy }) {
    if (escaped) return { outcome: 'won' };
    if (killedBy) {
      return { outcome: 'lost', reason: `killed by a ${killedBy} on floor ${level.depth}` };
    }
    const fighting = level.monsters.some((monster) => distance(monster, hero) === 1);
    return { state: fighting ? 'fighting' : 'exploring', progress: level.depth };
  },

  // The global generator is part of the state, though it lives outside the world.
  save: (world) => ({ world, rng: ROT.RNG.getState() }),
  load({ world, rng }) {
    ROT.RNG.setState(rng);
    return world;
  },

  agents: ({ hero, level }) =>
    [hero, ...level.monsters].map((creature) => ({
      id: creature.id,
      x: creature.x,
      y: creature.y,
      zone: floorName(level.depth),
      team: creature === hero ? 'hero' : 'monsters',
      name: creature.kind,
      // Monsters sleep and queue in corridors by design.
      still: creature !== hero,
      work: creature === hero ? hero.kills : 0,
      bars: { health: creature.hp / creature.maxHp },
    })),

  terrain({ level }, zone) {
    // The game forgets a floor once the hero has left it.
    if (zone !== floorName(level.depth)) return undefined;
    return {
      width: WIDTH,
      height: HEIGHT,
      tileAt(x, y) {
        if (distance(level.stairs, { x, y }) === 0) return 'stairs';
        return isFloor(level, x, y) ? 'floor' : 'wall';
      },
      blocked: ['wall'],
    };
  },

  metrics: ({ hero, level }) => ({
    floor: level.depth,
    hp: hero.hp,
    potions: hero.potions,
    kills: hero.kills,
  }),

  invariants: {
    'nobody stands in a wall': ({ hero, level }) =>
      [hero, ...level.monsters].every(({ x, y }) => isFloor(level, x, y)),
  },
});
