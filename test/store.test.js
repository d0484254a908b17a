import { execFileSync } from 'node:child_process';
import {
  appendFileSync,
  existsSync,
  readdirSync,
  rmSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { describe, expect, it } from 'vitest';
import { game, project } from './support/project.js';

const RUNS = '.runback/runs.jsonl';
const LOSES_EVEN_SEEDS = game(
  `status: ({ count, seed }) => (count < 10 ? {} : { outcome: seed % 2 ? 'won' : 'lost' }),`,
);

async function withRuns(total) {
  const p = project(LOSES_EVEN_SEEDS);
  await p.run(`plan start total=${total} seed=1 concurrent=1`);
  return p;
}

const ids = (records) => records.map(({ id }) => id);
const listed = async (p, flags = '') => {
  const { json, stderr } = await p.json(`history ${flags}`);
  return { ids: ids(json.runs).reverse(), stderr };
};
const indexOf = (p) =>
  p.path(`.runback/${readdirSync(p.path('.runback')).find((name) => name.endsWith('.sqlite'))}`);

describe('the results folder', () => {
  it('lies beside the game, even from a subfolder, and hides only itself from git', async () => {
    const p = project({ 'runback.game.ts': game(), 'src/a.txt': '', 'mine/levels.jsonl': '' });
    const git = (...args) => execFileSync('git', args, { cwd: p.dir, encoding: 'utf8' });
    git('init', '--quiet');
    const { json } = await p.json('start seed=1', { cwd: 'src' });
    expect(p.records()).toEqual([json]);
    expect((await p.json('show last', { cwd: 'src' })).json).toEqual(json);
    await p.run('start seed=1 --results mine');
    await p.run('history --results mine');
    await p.run('history --results src');
    expect(git('ls-files', '--others', '--exclude-standard').trim().split('\n')).toEqual([
      'mine/levels.jsonl',
      'runback.game.ts',
      'src/a.txt',
    ]);
  });

  it('is moved by RUNBACK_DIR, and by --results over that', async () => {
    const p = project(game());
    const env = { RUNBACK_DIR: 'by-env' };
    await p.run('start seed=1', { env });
    const { stdout } = await p.run(['start', 'seed=2', '--results', 'by flag'], { env });
    expect(JSON.parse(p.read('by-env/runs.jsonl')).seed).toBe(1);
    expect(JSON.parse(p.read('by flag/runs.jsonl')).seed).toBe(2);
    expect(stdout).toMatch(/runback replay r\w+ --results 'by flag'/);
    expect(existsSync(p.path('.runback'))).toBe(false);
  });

  it('has its two logs moved by RUNBACK_RUNS_FILE and RUNBACK_PLANS_FILE', async () => {
    const p = project(game());
    const env = { RUNBACK_RUNS_FILE: 'logs/r.jsonl', RUNBACK_PLANS_FILE: 'logs/deep/p.jsonl' };
    const { json: plan } = await p.json('plan start total=2 seed=1 concurrent=1', { env });
    expect(p.read('logs/r.jsonl').trim().split('\n')).toHaveLength(2);
    expect(p.read('logs/deep/p.jsonl')).toContain(plan.id);
    expect((await p.json('show last', { env })).json).toEqual(plan);
    expect((await p.json('history')).json).toMatchObject({ runs: [], plans: [] });
  });

  it('is named when it cannot be used', async () => {
    const p = project({ 'runback.game.ts': game(), taken: '', 'folder/a': '' });
    const [write, read] = await Promise.all([
      p.run('start seed=1 --results taken'),
      p.run('history', { env: { RUNBACK_RUNS_FILE: 'folder' } }),
    ]);
    expect([write.code, read.code]).toEqual([3, 3]);
    expect(write.stderr).toMatch(/Cannot write .*taken.*--results DIR/);
    expect(read.stderr).toContain('folder is a folder');
  });
});

it('stores the promised keys, with a first line for a plan and a last that wins', async () => {
  const p = project(game(`metrics: ({ count }) => ({ count, late: count > 7 }),`));
  const { json: plan } = await p.json('plan start total=2 seed=1 concurrent=1');
  const runKeys = `schema id planId game build node scenario seed options verdict reason ticks
    stateHash metrics events timeline limits diagnostics startedAt durationMs`;
  const planKeys = `schema id state total finished successes rate interval verdicts reasons funnel
    metrics warnings`;
  const [run] = p.records();
  expect(Object.keys(run)).toEqual(expect.arrayContaining(runKeys.split(/\s+/)));
  expect(Object.keys(plan)).toEqual(expect.arrayContaining(planKeys.split(/\s+/)));
  expect(run).toMatchObject({ planId: plan.id, node: process.version, ticks: 10 });
  expect(run.metrics.count).toEqual({ last: 10, min: 0, max: 10, mean: 5, firstTick: 1 });
  expect(run.metrics.late).toMatchObject({ last: 1, min: 0, firstTick: 8 });
  expect(p.plans().map(({ state }) => state)).toEqual(['running', 'completed']);
  expect((await p.json('history')).json.plans).toEqual([plan]);
});

describe('runs.jsonl', () => {
  it('has a torn last line skipped with a warning, and the next record whole', async () => {
    const p = await withRuns(2);
    const before = ids(p.records());
    appendFileSync(p.path(RUNS), p.read(RUNS).slice(0, 70));
    const torn = await listed(p);
    expect(torn.ids).toEqual(before);
    expect(torn.stderr).toMatch(/Line 3 of .*runs\.jsonl is torn/);

    const next = await p.json('start seed=9');
    expect(next.stderr).toContain('torn_line');
    expect(JSON.parse(p.read(RUNS).split('\n')[3])).toEqual(next.json);
    expect((await listed(p)).ids).toEqual([...before, next.json.id]);
  });

  it('reads alike with a byte-order mark, CRLF, blank lines or no last line break', async () => {
    const p = await withRuns(3);
    const clean = await p.json('history');
    p.write({ [RUNS]: `\ufeff${p.read(RUNS).trim().replaceAll('\n', '\r\n \r\n\r\n')}` });
    expect(await p.json('history')).toEqual(clean);
    const { json } = await p.json('start seed=9');
    expect(await listed(p)).toEqual({
      ids: [...ids(clean.json.runs).reverse(), json.id],
      stderr: '',
    });
  });

  it('is the truth after an edit, even one that keeps its length', async () => {
    const p = await withRuns(5);
    const [first, second, ...rest] = ids(p.records());
    await p.run('history');
    p.write({ [RUNS]: p.read(RUNS).replace('"verdict":"lost"', '"verdict":"draw"') });
    expect((await listed(p, '--verdict draw')).ids).toEqual([second]);
    p.write({ [RUNS]: p.read(RUNS).replace(new RegExp(`.*${second}.*\n`), '') });
    expect((await listed(p)).ids).toEqual([first, ...rest]);
  });

  it('has each line that is not a whole record named, and the others read', async () => {
    const p = await withRuns(3);
    const [a, b, c] = p.records();
    const lines = [{ ...a, metrics: undefined }, { ...b, reason: 7 }, c, [1], null, 'a', 'b'];
    p.write({ [RUNS]: `${lines.map((line) => JSON.stringify(line)).join('\n')}\n` });
    const { code, stdout, stderr } = await p.run('history');
    expect(code).toBe(0);
    expect(stdout.match(/\br\w{12}\b/g)).toEqual([c.id]);
    expect(stderr).toMatch(/Line 1 of .* has no valid "metrics"/);
    expect(stderr).toMatch(/Line 2 of .* has no valid "reason"/);
    expect(stderr).toMatch(/Line 4 of .* is not a record/);
    expect(stderr).toContain('In all, 6 lines');

    appendFileSync(p.path(RUNS), `${JSON.stringify({ ...c, schema: 99 })}\n`);
    expect(await p.run('history')).toMatchObject({
      code: 3,
      stderr: expect.stringContaining('Upgrade Runback'),
    });
  });
});

it('rebuilds an index that is deleted, overwritten or cut short', async () => {
  const p = await withRuns(4);
  const expected = await p.json('history');
  const index = indexOf(p);
  const damages = [
    () => rmSync(index),
    () => writeFileSync(index, 'not a database'.repeat(500)),
    () => truncateSync(index, 5000),
  ];
  for (const damage of damages) {
    damage();
    const readers = await Promise.all([p.json('history'), p.json('history')]);
    expect(readers).toEqual([expected, expected]);
  }
});

it('loses nothing when two plans write while others read', async () => {
  const p = project(game(`diagnostics: () => 'x'.repeat(3000),`));
  let writing = true;
  const writers = Promise.all(
    [1, 5001].map((seed) => p.json(`plan start total=1000 seed=${seed} concurrent=1 --keep all`)),
  ).finally(() => {
    writing = false;
  });
  const read = async () => {
    while (writing) expect(await p.run('history')).toMatchObject({ code: 0, stderr: '' });
  };
  const [plans] = await Promise.all([writers, read(), read()]);
  expect(new Set(p.records().map(({ seed }) => seed)).size).toBe(2000);
  for (const { json, stderr } of plans) {
    expect(stderr).not.toContain('warning');
    expect((await listed(p, `--plan ${json.id} --limit 5000`)).ids).toHaveLength(1000);
  }
});
