import { readdirSync, rmSync, utimesSync } from 'node:fs';
import { expect, it, onTestFinished } from 'vitest';
import { BuildLocks } from '../src/store/build-locks.ts';
import { holdFrom, mixed } from './support/held.js';
import { BIN, BLOCK, game, project } from './support/project.js';
import { eventually } from './support/runs.js';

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
  const p = project(game('tick: () => block(200),', BLOCK));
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

/** Source that runs `clean --all` to its end, where the environment names the results folder. */
const CLEAN = `if (process.env.CLEAN) execFileSync(process.execPath,
  [${JSON.stringify(BIN)}, 'clean', '--all', '--results', process.env.CLEAN],
  { cwd: process.env.CLEAN, env: { ...process.env, CLEAN: '' }, stdio: ['ignore', 'ignore', 'inherit'] });`;
const IMPORT = "import { execFileSync } from 'node:child_process';";

it.each([
  'plan start total=4 concurrent=2',
  'plan resume last total=4 concurrent=2',
  'compare total=4 base.noProgressS=99',
  'start',
  'replay last',
])('spares the build that `%s` has opened, and takes the others', async (words) => {
  const p = project({
    'runback.config.ts': 'export default { limits: { hangTimeoutS: 120 } };',
    'runback.game.ts': game(),
  });
  await p.run('start seed=1');
  // The game cleans as it loads, which is before its command is live.
  p.write(game('', `${IMPORT}\n${CLEAN}`));
  const { json: plan } = await p.json('plan start total=1 seed=1');
  const { json } = await p.json(words, { env: { CLEAN: p.path('.runback') } });
  expect(json.error).toBeUndefined();
  expect(stored(p, 'builds')).toEqual([plan.build]);
  expect((await p.json('clean --all')).json.builds).toMatchObject([{ hash: plan.build }]);
});

it('removes no build while a command is making one', async () => {
  const p = project({
    'runback.config.ts': `${IMPORT}
      export default { bundle: { plugins: [{ name: 'clean', setup() { ${CLEAN} } }] } };`,
    'runback.game.ts': game(),
  });
  const { json: old } = await p.json('start seed=1');
  p.write(game(`name: 'counter two',`));
  const { stderr } = await p.json('plan start total=2', { env: { CLEAN: p.path('.runback') } });
  expect(stderr).toContain('builds_in_use');
  expect(stored(p, 'builds')).toContain(old.build);
});

it('makes a plan that starts during a clean wait, and build again', async () => {
  const p = project(game());
  const { json: first } = await p.json('start seed=1');
  const cleaner = new BuildLocks(p.path('.runback/builds'));
  onTestFinished(() => cleaner.release());
  expect(cleaner.beginCleaning()).toEqual(new Set());
  const plan = p.json('plan start total=4');
  await eventually(() => expect(cleaner.beginCleaning()).toBe('any'));
  rmSync(p.path(`.runback/builds/${first.build}`), { recursive: true });
  expect(p.plans()).toEqual([]);
  cleaner.release();
  expect((await plan).json).toMatchObject({ state: 'completed', build: first.build, successes: 4 });
});

it('takes the build of a command that was killed', async () => {
  const p = project(mixed());
  const hold = holdFrom(p, 1);
  const plan = p.launch('plan start cave total=4 seed=1', hold);
  await hold.reached();
  plan.child.kill('SIGKILL');
  await plan.done;
  expect((await p.json('clean --all')).json.builds).toHaveLength(1);
});
