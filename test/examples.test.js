import { join } from 'node:path';
import { expect, it } from 'vitest';
import { project, REPO } from './support/project.js';

it.each([
  ['rot-js', ['monsters=9']],
  ['matter-js', []],
  ['boardgame-io', []],
])('%s plays alike on one worker and two, and its failures replay', async (name, words) => {
  const p = project();
  const file = join(REPO, 'examples', name, 'runback.game.ts');
  const plans = [];
  for (const concurrent of ['concurrent=1', 'concurrent=2']) {
    const { code, json } = await p.json([
      'plan',
      'start',
      'total=10',
      'seed=1',
      concurrent,
      ...words,
      '--game',
      file,
    ]);
    expect(code).toBe(0);
    expect(json.warnings).toEqual([]);
    plans.push(
      p
        .records()
        .filter(({ planId }) => planId === json.id)
        .sort((a, b) => a.seed - b.seed),
    );
  }
  const [alone, shared] = plans.map((runs) =>
    runs.map(({ seed, verdict, stateHash }) => ({ seed, verdict, stateHash })),
  );
  expect(shared).toEqual(alone);
  expect(new Set(alone.map(({ stateHash }) => stateHash)).size).toBe(10);

  const failures = plans[1].filter(({ verdict }) => verdict !== 'success');
  expect(failures.length).toBeGreaterThan(0);
  expect(failures.length).toBeLessThan(10);
  for (const { id } of failures) {
    expect(await p.json(`replay ${id}`)).toMatchObject({
      code: 0,
      json: { replay: { result: 'pass' }, botRan: false },
    });
  }
});
