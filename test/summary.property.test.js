import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createRandom } from '../src/index.ts';
import { BoundedGroups } from '../src/jobs/summary/bounded-groups.ts';
import { Tally } from '../src/jobs/summary/tally.ts';
import { mixed, summaryOf } from './support/held.js';
import { project } from './support/project.js';
import { playPlan } from './support/runs.js';
import { check } from './support/seeded.js';

/** A summary folds numbers, so a name that must stay distinct is made of letters. */
const letters = (number) => `${number}`.replace(/\d/g, (digit) => 'abcdefghij'[digit]);

/** Seeds repeat, as in an imported plan. The commonest reason and task come last, by name too. */
function recordsOf(random, count) {
  return Array.from({ length: count }, (_, at) => {
    const name = at >= count - 20 ? 'zzzzzzzz' : letters(random.int(0, 10 * count));
    const finding = () => ({
      kind: 'circling',
      task: name,
      agents: [1, 2].slice(random.int(0, 1)),
      tick: random.int(1, 2),
    });
    return {
      id: `r${at}`,
      seed: random.int(0, 20),
      verdict: at >= count - 20 ? 'lost' : random.pick(['success', 'lost', 'lost', 'draw']),
      reason: name,
      ticks: random.int(1, 3),
      milestones: [{ name: random.pick(['door', 'boss']), tick: random.int(1, 9) }],
      metrics: { gold: { last: random.pick([0.1, 0.2, 1e15, -1e15, random.next()]) } },
      scan: { findings: [finding(), finding()], error: random.pick([undefined, 'x', 'y']) },
    };
  });
}

function summarize(records) {
  const tally = new Tally([], { settings: {}, changed: {} });
  for (const record of records) tally.add(record);
  return tally.summarize();
}

test('a summary of thousands of distinct reasons and tasks is the same in any order', () =>
  check(
    fc.property(fc.integer({ min: 1 }), (seed) => {
      const random = createRandom(seed);
      const records = recordsOf(random, 4000);
      const failures = records.filter(({ verdict }) => verdict !== 'success');
      expect(new Set(failures.map(({ reason }) => reason)).size).toBeGreaterThan(2500);
      const summary = summarize(records);
      expect(summary.reasons[0]).toMatchObject({ reason: 'zzzzzzzz', count: 20 });
      expect(summary.scan.findings[0]).toMatchObject({ task: 'zzzzzzzz', runs: 20 });
      expect(JSON.stringify(summarize(random.shuffle(records)))).toBe(JSON.stringify(summary));
    }),
    5,
  ));

test('past their limit, the groups that stay are the same in any order, and exact', () =>
  check(
    fc.property(fc.array(fc.stringMatching(/^[abc]{1,3}$/), { size: 'medium' }), (keys) => {
      const count = (ordered) => {
        const groups = new BoundedGroups(4);
        for (const key of ordered) groups.update(key, (group) => [key, (group?.[1] ?? 0) + 1]);
        return groups.list();
      };
      const kept = count(keys);
      expect(kept).toHaveLength(Math.min(4, new Set(keys).size));
      for (const [key, runs] of kept) expect(runs).toBe(keys.filter((it) => it === key).length);
      expect(count(keys.toReversed())).toEqual(kept);
    }),
  ));

test('shards with thousands of reasons join, in either order, into the plan of one machine', async () => {
  const source = mixed(`status: ({ seed }) => ({ outcome: 'lost',
    reason: seed > 2090 ? 'late' : String(seed).replace(/\\d/g, (digit) => 'abcdefghij'[digit]) }),`);
  const folder = project(source);
  const words = 'cave total=2100 --keep none';
  const { json: single } = await playPlan(folder, words);
  expect(single.reasons[0]).toMatchObject({ reason: 'late', count: 10 });
  for (const index of [1, 2])
    await folder.run(`plan start seed=1 ${words} --shard ${index}/2 --results ${index}`);
  for (const order of ['12', '21']) {
    const files = [...order].map((index) => folder.path(`${index}/runs.jsonl`));
    const { json } = await project().json(['import', ...files]);
    expect(summaryOf(json.joined[0])).toEqual(summaryOf(single));
  }
});
