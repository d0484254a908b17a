// A game with mixed results, whose runs a test can hold at a seed.
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { expect } from 'vitest';
import { BLOCK, game } from './project.js';
import { eventually } from './runs.js';

export const mixed = (hooks = '', prelude = '') =>
  game(
    `scenarios: { cave: { milestones: ['door', 'boss', 'never'] }, mine: {} },
     options: z.object({ skill: z.number().default(5) }),
     async create({ seed, options }) {
       await hold(seed);
       return { seed, skill: options.skill, count: 0, gold: 0 };
     },
     bot: ({ random }) => () => [Math.floor(random() * 10)],
     tick(world, [roll], { emit }) {
       world.gold += roll / 3;
       if (++world.count === 2) emit('milestone', { name: 'door' });
       if (world.count === 4 && roll < 5) emit('milestone', { name: 'boss' });
       world.roll = roll;
     },
     status: ({ count, roll, skill }) =>
       count < 5 ? {} : roll < skill ? { outcome: 'won' } : { outcome: 'lost', reason: 'rolled ' + roll },
     metrics: ({ gold }) => ({ gold }),
     ${hooks}`,
    `import { appendFileSync, existsSync } from 'node:fs';
     import * as z from 'zod';
     ${BLOCK}
     async function hold(seed) {
       const { HOLD, HOLD_FROM } = process.env;
       if (!HOLD || seed < Number(HOLD_FROM) || !existsSync(HOLD)) return;
       appendFileSync(HOLD + '.reached', (process.env.WORKER ?? 'local') + '\\n');
       while (existsSync(HOLD)) block(10);
     }
     ${prelude}`,
  );

/** A process with this `env` waits in every run from `seed` on, until `release`. */
export function holdFrom(folder, seed) {
  const file = folder.path('hold');
  writeFileSync(file, '');
  rmSync(`${file}.reached`, { force: true });
  return {
    env: { HOLD: file, HOLD_FROM: `${seed}` },
    reached: () => eventually(() => expect(existsSync(`${file}.reached`)).toBe(true)),
    release: () => rmSync(file),
  };
}

/** What two plays of one plan must agree on. */
export function summaryOf(plan) {
  const { state, seed, total, finished, successes, rate, interval, verdicts } = plan;
  const { reasons, shortest, funnel, metrics, warnings, gates, symptoms, symptomRuns } = plan;
  const summary = { state, seed, total, finished, successes, rate, interval, verdicts };
  const rest = { reasons, shortest, funnel, metrics, warnings, gates, symptoms, symptomRuns };
  return JSON.parse(
    JSON.stringify({ ...summary, ...rest }, (key, value) =>
      key === 'id' || key === 'run' ? undefined : value,
    ),
  );
}

/** Whole lines only, since a kill may tear the last. */
export function storedRuns(folder, file = '.runback/runs.jsonl') {
  if (!existsSync(folder.path(file))) return [];
  return folder
    .read(file)
    .split('\n')
    .flatMap((line) => {
      try {
        return [JSON.parse(line)];
      } catch {
        return [];
      }
    });
}
