import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { project } from './support/project.js';
import { expectReplays } from './support/runs.js';

describe.each([1, 2])('schema %i', (schema) => {
  const files = JSON.parse(
    readFileSync(join(import.meta.dirname, `fixtures/schema-${schema}.json`), 'utf8'),
  );

  const lastLines = (table) => {
    const lines = files[`.runback/${table}.jsonl`]
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    return [...new Map(lines.map((entry) => [entry.id, entry])).values()];
  };

  test('its results folder opens whole, replays on its own build, and resumes', async () => {
    const folder = project({ ...files, 'runback.game.ts': 'throw new Error("since rewritten");' });
    const runs = lastLines('runs');
    const plans = lastLines('plans');
    const [plan] = plans;
    expect(new Set(runs.map((run) => run.schema))).toEqual(new Set([schema]));
    const { json, stderr } = await folder.json('history --limit 100');
    const played = runs.toSorted((a, b) => Date.parse(a.startedAt) - Date.parse(b.startedAt));
    expect([json.runs, stderr]).toEqual([played.reverse(), '']);
    for (const entry of [...plans, ...lastLines('comparisons'), ...lastLines('sweeps')])
      expect((await folder.json(`show ${entry.id}`)).json).toMatchObject(entry);
    for (const run of [runs.at(-1), runs.find(({ fault }) => fault)])
      await expectReplays(folder, run);
    expect((await folder.json(`plan resume ${plan.id} total=6`)).json.finished).toBe(6);
  });

  test("its snapshot replays on today's build, and its shard imports", async () => {
    const folder = project({
      'runback.game.ts': files['runback.game.ts'],
      'snapshot.json': files['snapshot.json'],
      'old.jsonl': files['.runback/runs.jsonl'],
    });
    expect((await folder.json('analyze snapshot.json')).json.replay.result).toBe('pass');
    const { json } = await folder.json('import old.jsonl');
    expect(json).toMatchObject({ skipped: 0, joined: [{ finished: 2, shards: { missing: [2] } }] });
  });
});

test('a stored plan on a sample resumes with the seeds that the sample gives today', async () => {
  const folder = project(
    JSON.parse(readFileSync(join(import.meta.dirname, 'fixtures/schema-2.json'), 'utf8')),
  );
  const stored = folder.plans().find(({ sample }) => sample === 7);
  await folder.json(`plan resume ${stored.id} total=4 concurrent=1`);
  const { json: fresh } = await folder.json('plan start total=4 --sample 7 concurrent=1');
  const played = ({ id }) =>
    folder
      .records()
      .filter(({ planId }) => planId === id)
      .map(({ seed, stateHash }) => [seed, stateHash]);
  expect(played(stored)).toHaveLength(4);
  expect(played(stored)).toEqual(played(fresh));
});
