import { expect, it } from 'vitest';
import { game, project } from './support/project.js';
import { GIT_ENV, repository } from './support/repository.js';

/** The seed reaches the world only through the bot, which first uses it at tick 3. */
const walker = (step = '') =>
  game(`
  create: () => ({ count: 0, x: 0 }),
  bot: ({ seed }) => (_, tick) => [{ dx: tick < 3 ? 1 : seed }],
  tick(world, [{ dx }], { tick }) { world.count++; world.x += dx; ${step} },`);

/** Plays each `[source, words]` in turn, and gives the runs' ids. */
async function played(...runs) {
  const p = project();
  for (const [source, words = 'seed=1'] of runs) {
    p.write(source);
    await p.run(`start ${words}`);
  }
  return { p, ids: p.records().map(({ id }) => id) };
}

it('tells equal runs, the first input that differs, and an earlier end', async () => {
  const words = ['seed=1', 'seed=1 --keep none', 'seed=2', 'seed=1 overallTimeoutS=6'];
  const { p, ids } = await played(...words.map((typed) => [walker(), typed]));
  const [equal, byInput, shorter] = await Promise.all(
    ids.slice(1).map((id) => p.json(`diff ${ids[0]} ${id}`)),
  );
  expect(equal).toMatchObject({ code: 0, stderr: '', json: { same: true, differences: [] } });
  expect(byInput).toMatchObject({ code: 1, json: { same: false, kind: 'inputs', tick: 3 } });
  expect(byInput.json.differences).toMatchObject([{ path: 'inputs.0.dx', expected: 1, actual: 2 }]);
  expect(shorter).toMatchObject({ code: 1, json: { kind: 'ending', tick: 6 } });
});

it('names the first field, with each run on its own build and in the order typed', async () => {
  const { p, ids } = await played([walker()], [walker('if (tick === 5) world.x += 10;')]);
  p.write('no longer a game');
  const [forward, backward] = await Promise.all([
    p.run(['diff', ...ids]),
    p.json(['diff', ...ids.toReversed()]),
  ]);
  expect(forward.code).toBe(1);
  expect(forward.stdout).toContain('first part at tick 6, in their state');
  expect(forward.stdout).toMatch(/\n +x +6 +16\n/);
  expect(forward.stdout).not.toContain('--allow-new-fields');
  expect(backward.json.differences).toMatchObject([{ path: 'x', expected: 16, actual: 6 }]);
});

it('looks past the fields of the newer side in either order, but not those it lost', async () => {
  const { p, ids } = await played(
    [walker()],
    [walker('world.mana = 1;')],
    [walker('world.x += 0;')],
  );
  const [old, grown, shrunk] = ids;
  for (const pair of [`${old} ${grown}`, `${grown} ${old}`]) {
    const [strict, lenient] = await Promise.all([
      p.run(`diff ${pair}`),
      p.run(`diff ${pair} --allow-new-fields`),
    ]);
    expect([strict.code, lenient.code]).toEqual([1, 0]);
    expect(strict.stdout).toContain('--allow-new-fields');
    expect(lenient.stdout).toContain('apart from any new fields');
  }
  const { json } = await p.json(`diff ${shrunk} ${grown} --allow-new-fields`);
  expect(json).toMatchObject({ same: false, tick: 1, differences: [{ path: 'mana', actual: 1 }] });
});

it('warns when one setup gives two states', async () => {
  const noisy = walker('if (tick === 1) world.noise = crypto.randomUUID();');
  const { p, ids } = await played([noisy], [noisy]);
  const { json, stderr } = await p.json(['diff', ...ids]);
  expect(json).toMatchObject({ same: false, tick: 2, differences: [{ path: 'noise' }] });
  expect(stderr).toContain('warning (nondeterministic)');
});

it('looks beyond a field that only holds an option', async () => {
  const source = game(
    `options: z.object({ turnAt: z.number() }),
     create: ({ options }) => ({ count: 0, x: 0, rules: { ...options } }),
     tick(world) { world.x += ++world.count > world.rules.turnAt ? -1 : 1; },`,
    `import * as z from 'zod';`,
  );
  const { p, ids } = await played(...[4, 20, 30].map((at) => [source, `seed=1 turnAt=${at}`]));
  const { json } = await p.json(`diff ${ids[1]} ${ids[0]}`);
  expect(json).toMatchObject({ tick: 0, differences: [{ path: 'rules.turnAt' }] });
  expect(json.beyond).toEqual({
    kind: 'state',
    tick: 5,
    differences: [{ path: 'x', expected: 5, actual: 3, kind: 'changed' }],
    differenceCount: 1,
  });
  const harmless = await p.json(`diff ${ids[1]} ${ids[2]}`);
  expect([harmless.code, harmless.json.tick, harmless.json.beyond]).toEqual([1, 0, undefined]);
});

it('takes side B of a comparison for the newer code, whichever was built last', async () => {
  const p = repository(walker());
  p.commit({ '.gitignore': '.runback' });
  p.write(walker('world.mana = 1;'));
  await p.run('start seed=1');
  const { json } = await p.json('compare seed=1 total=2', { env: GIT_ENV });
  const [base, today] = [json.a, json.b].map(
    ({ build }) => p.records().find((run) => run.build === build && run.seed === 1).id,
  );
  const expectSame = async () => {
    for (const pair of [`${base} ${today}`, `${today} ${base}`])
      expect((await p.json(`diff ${pair} --allow-new-fields`)).json.same, pair).toBe(true);
  };
  await expectSame();
  // Playing the base from the working tree makes its build no revision any more.
  p.write(walker());
  await p.run('start seed=1');
  await expectSame();
});
