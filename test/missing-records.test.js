import { expect, test } from 'vitest';
import { mixed } from './support/held.js';
import { game, project } from './support/project.js';

const LOG = '.runback/runs.jsonl';

test.each([
  ['plan start cave total=10 seed=1', 10],
  ['plan start cave total=20 seed=1 --shard 2/2', 10],
  ['compare cave total=5 seed=1 base.skill=4 --fixed', 10],
  ['sweep cave total=5 seed=1 --vary skill=4,5', 10],
])('show and report say what is missing of `%s`', async (words, runs) => {
  const p = project(mixed());
  const { id } = (await p.json(words)).json;
  expect((await p.json(`show ${id}`)).json.warnings).toEqual([]);

  // One line is gone, one is damaged, and the last is cut.
  const [, damaged, ...rest] = p.read(LOG).split('\n');
  p.write({ [LOG]: [damaged.slice(40), ...rest].join('\n').slice(0, -30) });
  const lacks = `The log lacks 3 of the ${runs} runs`;
  expect((await p.run(`show ${id}`)).stdout).toContain(lacks);
  // The index knows of the bad lines by now, and no longer warns of them.
  expect((await p.json(`show ${id}`)).json.warnings).toEqual([
    { code: 'missing_records', message: expect.stringContaining(lacks) },
  ]);
  expect((await p.run(`report ${id}`)).stdout).toContain(lacks);
  expect((await p.run(`report ${id} --format csv`)).stderr).toContain(lacks);
  expect((await p.run(`report ${id} --format junit`)).stdout).toContain(
    '<error type="missing_records"',
  );
});

test("a comparison of plans misses its plans' records", async () => {
  const p = project(mixed());
  const play = async () => (await p.json('plan start cave total=4 seed=1')).json.id;
  const { id } = (await p.json(`compare --plans ${await play()} ${await play()}`)).json;
  expect((await p.json(`show ${id}`)).stderr).toBe('');
  p.write({ [LOG]: p.read(LOG).replace(/^.*\n/, '') });
  expect((await p.json(`show ${id}`)).stderr).toContain('lacks 1 of the 8 runs');
});

test('the report of a killed plan is not all green, and that of a killed sweep has its runs', async () => {
  const p = project(game());
  const keepFirstLine = (file) => p.write({ [file]: `${p.read(file).split('\n')[0]}\n` });
  await p.run('plan start total=4 seed=1');
  keepFirstLine('.runback/plans.jsonl');
  p.write({ [LOG]: p.read(LOG).replace(/.*\n$/, '') });
  const { stdout } = await p.run('report last --format junit');
  expect(stdout).toContain('<error type="interrupted" message="Interrupted: 3 of 4');

  const { id } = (await p.json('sweep total=2 seed=1 --vary noProgressS=50,60')).json;
  const whole = (await p.run(`report ${id} --format csv`)).stdout;
  keepFirstLine('.runback/sweeps.jsonl');
  expect((await p.run(`report ${id} --format csv`)).stdout).toBe(whole);
});
