import { test } from 'vitest';
import { expectRefused } from './support/expect.js';
import { game, project } from './support/project.js';

const options = (fields) => `options: z.object({ ${fields} }),`;

test.each([
  ['create: undefined', 'it has no create hook'],
  ['tick: undefined', 'it has no tick hook'],
  ['status: undefined', 'it has no status hook'],
  ['save: undefined', 'it has no save hook'],
  ['name: undefined', 'name must be text'],
  ['bot: []', 'bot must be a function'],
  ['metric() {}', 'metric is not in the contract. Did you mean "metrics"?'],
  ['ticksPerSecond: 0', 'ticksPerSecond must be a number above 0'],
  ['invariants: { alive: true }', 'invariants.alive must be a function'],
  ['options: { level: 1 }', 'options must be a zod 4 object'],
  ['scenarios: {}', 'scenarios is empty'],
  [
    'scenarios: { a: { limits: { noProgress: 1 } } }',
    'scenarios.a.limits.noProgress',
    '"noProgressS"',
  ],
  ['scenarios: { Last: {} }', 'the scenario "Last" is named like a word'],
  ['scenarios: { a: { aliases: ["all"] } }', 'the scenario "all" is named like a word'],
  ['refuse: async () => undefined', 'refuse() must return its reason as text'],
  ['refuse() { throw new Error("no luck"); }', 'no luck', 'runback.game.ts:12'],
  [options('seed: z.int()'), 'the option "seed" is named like a word'],
  [options('memorymb: z.int()'), 'the option "memorymb" is named like a word'],
  [options('n: z.int().default(1).transform((n) => n + 1)'), 'Move the transform'],
  [options('n: z.date().default(new Date(0))'), 'must parse to JSON'],
  [
    `${options('level: z.int()')} scenarios: { a: { defaults: { levle: 1 } } }`,
    'Did you mean "level"?',
  ],
  [
    `${options('level: z.int()')} scenarios: { a: { defaults: { level: "1" } } }`,
    'scenarios.a.defaults.level',
  ],
])('an adapter with %s exits 3', async (hooks, ...texts) => {
  const prelude = hooks.includes('z.') ? `import * as z from 'zod';` : '';
  await expectRefused(project(game(hooks, prelude)), 'start', 3, ...texts);
});

test.each([
  ['', 'it exports no game'],
  ['export const game = {};', 'export default defineGame'],
  ['\nthrow new Error("no luck");', 'no luck', 'runback.game.ts:2'],
  ['process.exit(0);', 'process.exit(0)'],
])('a module of %j exits 3', async (source, ...texts) => {
  await expectRefused(project(source), 'start', 3, ...texts);
});
