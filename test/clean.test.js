import { readdirSync, utimesSync } from 'node:fs';
import { expect, it } from 'vitest';
import { holdFrom, mixed } from './support/held.js';
import { game, project } from './support/project.js';

const stored = (p, folder) =>
  readdirSync(p.path(`.runback/${folder}`))
    .filter((name) => !name.startsWith('.'))
    .sort();

/** One run on each of two builds. */
async function twoBuilds() {
  const p = project(game());
  await p.run('start seed=1');
  p.write(game(`name: 'counter two',`));
  await p.run('start seed=1');
  return p;
}

it('removes what is old, says so, and keeps every record', async () => {
  const p = await twoBuilds();
  expect((await p.run('clean')).stdout).toContain('Removed nothing');
  // With the records out of sight, a recent build is still recent.
  const blind = await p.json('clean', { env: { RUNBACK_RUNS_FILE: 'other.jsonl' } });
  expect(blind.json.builds).toEqual([]);

  const [old, recent] = p.records();
  const monthAgo = new Date(Date.now() - 30 * 86_400_000);
  p.write({
    '.runback/runs.jsonl': p
      .read('.runback/runs.jsonl')
      .replace(old.startedAt, monthAgo.toISOString()),
  });
  utimesSync(p.path(`.runback/recordings/${old.id}.jsonl`), monthAgo, monthAgo);
  expect((await p.json('clean --older-than 31')).json.bytes).toBe(0);
  const dry = await p.run('clean --dry-run');
  expect(dry.stdout).toContain('Would remove 1 build and 1 file of recordings');
  expect(stored(p, 'builds')).toHaveLength(2);

  const { code, stdout } = await p.run('clean');
  expect(code).toBe(0);
  expect(stdout).toMatch(new RegExp(`^Removed 1 build.*\n.*${old.build}.*\n.*${old.id}`));
  expect(stored(p, 'builds')).toEqual([recent.build]);
  expect(stored(p, 'recordings')).toEqual([`${recent.id}.jsonl`]);
  expect((await p.json(`show ${old.id}`)).json.stateHash).toBe(old.stateHash);
});

it('keeps the latest build unless told --all, and an unchanged game replays even then', async () => {
  const p = await twoBuilds();
  const [old, recent] = p.records();
  p.write({ '.runback/recordings/notes.txt': 'mine' });
  expect((await p.run('clean --all --older-than 3')).code).toBe(2);
  expect((await p.json('clean --older-than 0')).json.builds).toMatchObject([{ hash: old.build }]);
  expect((await p.json('clean --all')).json.builds).toMatchObject([{ hash: recent.build }]);
  expect([stored(p, 'builds'), stored(p, 'recordings')]).toEqual([[], ['notes.txt']]);
  expect((await p.json(`replay ${recent.id}`)).json.replay.result).toBe('pass');
  expect((await p.run(`replay ${old.id}`)).code).toBe(3);
});

it('spares the build of a running plan', async () => {
  const p = project(game('tick: () => new Promise((resolve) => setTimeout(resolve, 200)),'));
  const plan = p.launch('plan start total=10 seed=1 concurrent=1');
  await expect.poll(() => plan.output.stderr, { timeout: 60_000 }).toContain('Plan p');
  expect((await p.json('clean --all')).json).toMatchObject({ builds: [], kept: { builds: 1 } });
  plan.child.kill('SIGINT');
  expect((await plan.done).code).toBe(130);
});

it("spares a live comparison's build and recordings, and takes them once it has ended", async () => {
  const p = project(mixed());
  const hold = holdFrom(p, 200);
  const words = 'cave seed=1 total=200 concurrent=1 base.skill=4 --fixed --keep all';
  const live = p.launch(`compare ${words} --json`, hold);
  await hold.reached();
  expect((await p.json('clean --all')).json).toMatchObject({
    bytes: 0,
    kept: { builds: 1, recordings: 1 },
  });
  hold.release();
  const { id } = JSON.parse((await live.done).stdout);
  expect((await p.json('clean --all')).json.recordings).toMatchObject([{ id }]);
});
