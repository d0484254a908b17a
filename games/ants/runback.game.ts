// Two ant colonies race for food. docs/ants.md is the manual.
import { defineGame } from 'runback';
import * as z from 'zod';
import { colonyAi } from './colony-ai.js';
import { agents, fingerprint, metrics, status, terrain, ZONES } from './observe.js';
import { createWorld, loadWorld } from './sim/create.js';
import { advance } from './sim/tick.js';
import { BUGS, CELL, TICKS_PER_SECOND } from './sim/world.js';

const percent = z.int().min(0).max(100).default(30);

export default defineGame({
  name: 'ants',
  ticksPerSecond: TICKS_PER_SECOND,
  scenarios: { meadow: { title: 'Gather more food than the rival colony, or kill its queen' } },
  options: z.object({
    bug: z.enum(BUGS).default('none').describe('A logic fault to switch on'),
    workers: z.int().min(1).max(1000).default(16).describe('Workers that each colony starts with'),
    ticks: z.int().min(1).default(6000).describe('The length of the match'),
    fighters: percent.describe('Per cent of workers that our colony rallies'),
    rivalFighters: percent.describe('The same for the rival'),
  }),
  // The match has a length of its own.
  limits: { overallTimeoutS: 0 },

  create: ({ seed, options }) => createWorld(seed, options),
  bot:
    ({ options, random }) =>
    (world) => [
      ...colonyAi(world, 1, { fighters: options.fighters, random }),
      ...colonyAi(world, 2, { fighters: options.rivalFighters, random }),
    ],
  tick: (world, commands, { emit }) => advance(world, commands, emit),
  status,
  save: (world) => world,
  load: loadWorld,
  fingerprint,
  ignore: ['commandQueue'],
  agents,
  cellSize: CELL,
  zones: () => ZONES,
  terrain,
  metrics,
  invariants: {
    'no store holds less than nothing': ({ colonies }) => colonies.every(({ food }) => food >= 0),
  },
});
