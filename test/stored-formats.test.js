import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project } from './support/project.js';
import { expectReplays } from './support/runs.js';

const FILES = JSON.parse(readFileSync(join(import.meta.dirname, 'fixtures/schema-1.json'), 'utf8'));

const lastLines = (table) => {
  const lines = FILES[`.runback/${table}.jsonl`]
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  return [...new Map(lines.map((entry) => [entry.id, entry])).values()];
};

test('a results folder of schema 1 opens whole, replays on its own build, and resumes', async () => {
  const folder = project({ ...FILES, 'runback.game.ts': 'throw new Error("since rewritten");' });
  const runs = lastLines('runs');
  const [plan] = lastLines('plans');
  const { json, stderr } = await folder.json('history --limit 100');
  expect([json.runs, stderr]).toEqual([runs.toReversed(), '']);
  for (const entry of [plan, ...lastLines('comparisons'), ...lastLines('sweeps')])
    expect((await folder.json(`show ${entry.id}`)).json).toMatchObject(entry);
  for (const run of [runs.at(-1), runs.find(({ fault }) => fault)])
    await expectReplays(folder, run);
  expect((await folder.json(`plan resume ${plan.id} total=6`)).json.finished).toBe(6);
});

test("its snapshot replays on today's build, and its shard imports", async () => {
  const folder = project({
    'runback.game.ts': FILES['runback.game.ts'],
    'snapshot.json': FILES['snapshot.json'],
    'old.jsonl': FILES['.runback/runs.jsonl'],
  });
  expect((await folder.json('analyze snapshot.json')).json.replay.result).toBe('pass');
  const { json } = await folder.json('import old.jsonl');
  expect(json).toMatchObject({ skipped: 0, joined: [{ finished: 2, shards: { missing: [2] } }] });
});
