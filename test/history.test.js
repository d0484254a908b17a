import { expect, it } from 'vitest';
import { game, project } from './support/project.js';

const CAVES = game(`
  scenarios: { cave: { aliases: ['c'] }, field: {}, unplayed: {} },
  status: ({ count, seed }) =>
    count < 10 ? {} : seed % 2 ? { outcome: 'won' } : { outcome: 'lost', reason: 'eaten' },`);

const refusal = (text) => ({ code: 2, stdout: '', stderr: expect.stringContaining(text) });

it('lists newest first, by scenario, verdict and plan, a page at a time', async () => {
  const p = project(CAVES);
  expect((await p.run('history')).stdout).toContain('No runs to list. Play one: runback start');
  const { json: plan } = await p.json('plan start cave total=4 seed=1 concurrent=1');
  await p.run('start field seed=6');
  const seedsBy = {
    '': [6, 4, 3, 2, 1],
    FIELD: [6],
    '--scenario c': [4, 3, 2, 1],
    '--verdict Lost': [6, 4, 2],
    [`--plan ${plan.id.slice(0, 4)} --verdict lost`]: [4, 2],
    '--limit 2 --offset 1': [4, 3],
  };
  for (const [filters, seeds] of Object.entries(seedsBy)) {
    const { json } = await p.json(`history ${filters}`);
    expect([filters, json.runs.map(({ seed }) => seed)]).toEqual([filters, seeds]);
    expect(json.more).toBe(filters.includes('--limit'));
  }
  const { stdout } = await p.run('history');
  expect(stdout).toMatch(new RegExp(`${plan.id} .* cave +4 +2 +50.0% +completed`));
  expect(stdout).toMatch(/field +6 +10 +lost +eaten/);
  expect((await p.run('history unplayed')).stdout).toBe('No stored run fits these filters.\n');

  const wrong = ['cvae', '--verdict lots', 'verdict=lost', '--limit 0'];
  expect(await Promise.all(wrong.map((words) => p.run(`history ${words}`)))).toEqual(
    ['"cave"', '"lost"', '--verdict lost', '1 or more'].map(refusal),
  );
});

it('finds an id by its start or as `last`, and refuses one that is unclear', async () => {
  const p = project(CAVES);
  expect(await p.run('show last')).toEqual(
    refusal('There is no run, plan, comparison, sweep or exploration'),
  );
  const { json: plan } = await p.json('plan start cave total=2 seed=1 concurrent=1');
  expect((await p.json('show last')).json).toEqual(plan);
  const { json: run } = await p.json('start field seed=6');
  expect((await p.json('show LAST')).json).toEqual(run);
  expect((await p.json(`show ${run.id.slice(0, 8).toUpperCase()}`)).json).toEqual(run);

  const wrong = [
    ['show', 'r'],
    ['show', `${run.id.slice(0, -1)}u`],
    ['show', 'lsat'],
    ['show', 'nothing'],
    ['show', 'rzzzzzz'],
    ['show', ''],
    ['replay', plan.id],
    ['history', '--plan', run.id],
  ];
  expect(await Promise.all(wrong.map((words) => p.run(words)))).toEqual(
    [
      'starts more than one id',
      `Did you mean "${run.id}"`,
      'Did you mean "last"',
      'has the id "nothing". `runback history` lists them.',
      'has the id "rzzzzzz". `runback history` lists them.',
      'An id is needed',
      `history --plan ${plan.id}`,
      'is a run, and this needs a plan',
    ].map(refusal),
  );
});

it('sums up a plan that was killed from its records', async () => {
  const p = project(CAVES);
  await p.run('plan start cave total=4 seed=1 concurrent=1');
  const firstLines = (name, count) => `${p.read(name).split('\n', count).join('\n')}\n`;
  p.write({
    '.runback/plans.jsonl': firstLines('.runback/plans.jsonl', 1),
    '.runback/runs.jsonl': firstLines('.runback/runs.jsonl', 3),
  });
  const { stdout } = await p.run('show last');
  expect(stdout).toContain('2 of 3 runs succeeded');
  expect(stdout).toContain('Interrupted: 3 of 4 runs finished');
});

it("shows a whole run, and none of the game's control characters", async () => {
  const p = project(
    game(
      `tick(world, _, { emit }) {
        if (++world.count !== 3) return;
        emit('hit' + ODD, { by: ODD });
        emit('milestone', { name: 'gate' + ODD });
        console.log('logged' + ODD);
      },
      status: ({ count }) =>
        count < 5 ? { state: 'walking' + ODD } : { outcome: 'lost', reason: 'Öl 火' + ODD },
      metrics: () => ({ ['gold' + ODD]: 4 }),
      diagnostics: () => ({ ['key' + ODD]: ODD }),`,
      String.raw`const ODD = '\x1b[2J\x07\r\x9b';`,
    ),
  );
  const outputs = [await p.run('plan start total=2 seed=1 concurrent=1')];
  const [{ id, reason }] = p.records();
  const commands = [`show ${id}`, 'history', `retry ${id}`, `replay ${id} --log -`];
  outputs.push(...(await Promise.all(commands.map((command) => p.run(command)))));
  for (const { stdout, stderr } of outputs) expect(stdout + stderr).not.toMatch(/(?!\n)\p{Cc}/u);
  for (const text of ['Öl 火', 'hit', 'gate', 'logged', 'walking', 'gold', 'key']) {
    expect(outputs[1].stdout).toContain(String.raw`${text}\x1b[2J\x07\x0d\x9b`);
  }
  expect(reason).toBe('Öl 火\x1b[2J\x07\r\x9b');
});

it('prints every run of a long list, and names the game when there are several', async () => {
  const p = project({ 'runback.game.ts': game(), 'other.ts': game(`name: 'other',`) });
  await p.run('plan start total=600 seed=1 concurrent=1');
  await p.run('start seed=1 --game other.ts');
  const { stdout } = await p.run('history --limit 1000');
  expect(stdout.match(/counter default +\d+ +10 +success/g)).toHaveLength(600);
  expect(stdout).toMatch(/other default +1 +10 +success/);
});
