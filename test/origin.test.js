import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { originOf } from '../src/views/origin.ts';
import { rowOf } from '../src/views/rows.ts';
import { mixed } from './support/held.js';
import { project } from './support/project.js';
import { eventually } from './support/runs.js';

test('history and show say which build played, what it repeats, its side or cell, and what was set', async () => {
  const p = project({
    'runback.game.ts': mixed(),
    'runback.config.ts': 'export default { limits: { stallGraceS: 7 } };',
  });
  const { json: first } = await p.json('start cave seed=1 skill=0 noProgressS=9 wipeGraceS=15');
  const { json: sweep } = await p.json('sweep mine total=1 seed=1 concurrent=1 --vary skill=5,6');
  p.write(mixed(`name: 'counter', ticksPerSecond: 20,`));
  const originOfId = (text, id) => text.match(new RegExp(`${id} .*\\n +(.*)`))[1];
  const OLDER = String.raw`older build ${first.build.slice(0, 7)} of \d{4}-\d\d-\d\d \d\d:\d\d`;
  // No command has built the edit yet.
  expect((await p.run(`show ${first.id}`)).stdout).toMatch(
    new RegExp(`^${OLDER} · skill=0 noProgressS=9$`, 'm'),
  );

  const { json: retried } = await p.json(`retry ${first.id}`);
  const { json: compared } = await p.json('compare cave base.skill=9 total=1 seed=1 --fixed');
  const { stdout } = await p.run('history');
  const runsOf = (id) => p.records().filter(({ planId }) => planId === id);
  expect(originOfId(stdout, retried.runs[0].id)).toBe(
    `today's build · skill=0 noProgressS=9 · retry of run ${first.id}`,
  );
  expect(originOfId(stdout, compared.id)).toBe(
    "A: today's build, skill=9 · B: today's build, skill=5",
  );
  const sides = runsOf(compared.id).map(({ id }) => originOfId(stdout, id));
  expect(sides.sort()).toEqual([
    `today's build · side B of comparison ${compared.id}`,
    `today's build · skill=9 · side A of comparison ${compared.id}`,
  ]);
  const { planId } = sweep.cells[1];
  expect(originOfId(stdout, runsOf(planId)[0].id)).toMatch(
    new RegExp(`^${OLDER} · cell skill=6 of sweep ${sweep.id} · in ${planId}$`),
  );
  expect(runsOf(planId)[0]).not.toHaveProperty('origin');

  p.write('export default {');
  const broken = await p.run(`show ${retried.runs[0].id}`);
  expect([broken.code, broken.stderr]).toEqual([0, '']);
  expect(broken.stdout).toMatch(/^build \w{7} of \d{4}/m);
  rmSync(p.path(`.runback/builds/${first.build}`), { recursive: true });
  expect((await p.run(`show ${first.id}`)).stdout).toContain('(not kept here)');
});

test('a record with no origin lists all its options, and a revision goes by its commit', () => {
  const old = {
    id: 'r1',
    build: 'abcdef0123',
    options: { skill: 5 },
    limits: { memoryMb: 2048, noProgressS: 9 },
  };
  expect(originOf(old).text).toBe('build abcdef0 · skill=5 noProgressS=9 (defaults not recorded)');
  const context = { builds: { abcdef0123: { today: false, revision: '1234567890' } }, partOf: {} };
  expect(originOf({ ...old, origin: { changed: {} } }, context).text).toBe('revision 1234567');
  expect(originOf({ ...old, imported: { from: 'x' } }).text).toBe('imported from x · skill=5');
});

test("a part-played sweep's row does not look finished", () => {
  const cell = (skill, finished) => ({
    ...{ values: { skill }, finished, successes: finished, verdicts: { success: finished } },
    ...{ rate: finished ? 1 : null, interval: finished ? [0.2, 1] : null },
  });
  const row = rowOf({
    ...{ id: 's1', state: 'interrupted', total: 4, warnings: [] },
    vary: [{ option: 'skill', values: [1, 2, 3] }],
    cells: [cell(1, 4), cell(2, 1), cell(3, 0)],
  });
  expect(Object.fromEntries(row.figures)).toEqual({ cells: '1 of 3', runs: '5 of 12' });
  expect(row.status).toEqual({ text: 'interrupted', tone: 'warn' });
  expect(row.summary).toContain('1 of 3 cells');
});

test('status and stop work with a broken config, and say so where they cannot find the results', async () => {
  const p = project({
    'runback.game.ts': mixed(`tick() { throw new Error('fell'); },
      bot: ({ seed }) => () => { if (seed > 1) block(100_000); return []; },`),
    'runback.config.ts': `export default { results: 'out' };`,
  });
  const plan = p.launch('plan start cave total=2 seed=1 concurrent=1 hangTimeoutS=0');
  await eventually(() => expect(JSON.parse(p.read('out/live.json')).plans[0].faults).toBe(1));
  p.write({ 'runback.config.ts': 'export default { results: process.env.OUT,' });
  const unknown = await p.run('status');
  expect([unknown.code, unknown.stdout]).toEqual([3, '']);
  expect(unknown.stderr).toContain('name the results folder with --results DIR');
  p.write({ 'runback.config.ts': `export default { results: 'out',` });
  const { stdout, stderr } = await p.run('status');
  expect(stdout).toMatch(/cave +running, 1 fault +1 of 2.*\n +build .* · hangTimeoutS=0/);
  expect(stderr).toMatch(/config_broken[\s\S]*results are read from .*out\./);
  expect((await p.run('stop all')).stdout).toContain('Stopped plan');
  await plan.done;
  expect((await p.run('history')).stdout).toContain('interrupted, 1 fault');
});
