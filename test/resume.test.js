import { spawnSync } from 'node:child_process';
import { appendFileSync, rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { createRandom } from '../src/game/random.ts';
import { expectRefused } from './support/expect.js';
import { holdFrom, mixed, storedRuns, summaryOf } from './support/held.js';
import { BIN, game, project, USER_ENV } from './support/project.js';
import { comparable, eventually, playPlan } from './support/runs.js';

async function killHeld(folder, words, seed) {
  const hold = holdFrom(folder, seed);
  const { child, done } = folder.launch(`${words} hangTimeoutS=0`, { env: hold.env });
  await hold.reached();
  child.kill('SIGKILL');
  await done;
  hold.release();
}

test('a plan killed again and again, at seeded times, ends as an unbroken one', async () => {
  const words = 'cave total=6000 --require gold>=7';
  const unbroken = playPlan(project(mixed()), words);
  const folder = project(mixed());
  const random = createRandom(8, 'kills');
  const counts = [0];
  for (const command of [`plan start seed=1 ${words}`, ...Array(4).fill('plan resume last')]) {
    const { child, done, output } = folder.launch(`${command} concurrent=2`);
    await eventually(() => expect(output.stderr).toContain('at a time'));
    await sleep(random.int(0, 500));
    child.kill('SIGKILL');
    await done;
    counts.push(storedRuns(folder).length);
  }
  // The game has changed since, and the last write was cut short.
  folder.write(game());
  appendFileSync(folder.path('.runback/runs.jsonl'), '{"schema":1,"id":"rtorn","pla');
  const { json, code } = await folder.json('plan resume last');

  const { json: expected, records } = await unbroken;
  expect(Math.min(...counts.slice(1))).toBeLessThan(6000);
  expect([summaryOf(json), code]).toEqual([summaryOf(expected), 0]);
  expect(comparable(storedRuns(folder))).toEqual(comparable(records));
});

test('total= raises a budget, and only the new seeds are played', async () => {
  const folder = project(mixed());
  const first = await playPlan(folder, 'cave total=20');
  const { json } = await folder.json(`plan resume ${first.json.id.slice(0, 6)} total=50`);
  expect(
    folder
      .records()
      .map(({ seed }) => seed)
      .sort((a, b) => a - b),
  ).toEqual(Array.from({ length: 50 }, (_, at) => at + 1));
  const again = await folder.json('plan resume last');
  expect([summaryOf(again.json), folder.records().length]).toEqual([summaryOf(json), 50]);
  await expectRefused(folder, 'plan resume last total=10', 2, 'can only be raised');
  await expectRefused(folder, 'plan resume last skill=3', 2, 'keeps its setup');
  await expectRefused(folder, `plan resume ${first.records[0].id}`, 2, 'is a run');
  expect(summaryOf(json)).toEqual(summaryOf((await playPlan(folder, 'cave total=50')).json));
});

test('aborted seeds are played again, and a live plan is not resumed twice', async () => {
  const folder = project(mixed());
  const hold = holdFrom(folder, 10);
  const words = 'cave total=20 hangTimeoutS=0';
  const { done } = folder.launch(`plan start seed=1 ${words} concurrent=1`, { env: hold.env });
  await hold.reached();
  await expectRefused(folder, 'plan resume last', 2, 'is being played already');
  await folder.json('plan stop');
  expect((await done).stdout).toContain(`runback plan resume ${folder.plans()[0].id}`);
  hold.release();
  expect(folder.records().find(({ seed }) => seed === 10).verdict).toBe('aborted');
  const { json } = await folder.json('plan resume last');
  expect(summaryOf(json)).toEqual(summaryOf((await playPlan(folder, words)).json));
});

test('a killed sweep goes on, and takes a higher total', async () => {
  const words = 'sweep cave seed=1 concurrent=1 --vary skill=2,5,8';
  const cellsOf = ({ json }) => [json.state, json.cells.map(({ planId, ...cell }) => cell)];
  const unbroken = project(mixed()).json(`${words} total=70`);
  const folder = project(mixed());
  await killHeld(folder, `${words} total=60`, 50);
  await expectRefused(folder, `plan resume ${folder.plans()[0].id}`, 2, 'is a cell of a sweep');
  expect(cellsOf(await folder.json('plan resume last total=70'))).toEqual(cellsOf(await unbroken));
  expect(storedRuns(folder)).toHaveLength(210);
});

test.each([
  ['cave total=90', 'total=400'],
  ['all total=90 --fixed', ''],
])('a killed comparison ends as an unbroken one: %s', async (asked, raised) => {
  const words = 'compare seed=1 skill=6 base.skill=5 concurrent=1';
  const essence = ({ json }) =>
    (json.comparisons ?? [json]).map(({ state, verdict, pairs, wins, losses, interval, p }) => ({
      ...{ state, verdict, pairs, wins, losses, interval, p },
    }));
  const unbroken = project(mixed()).json(`${words} ${asked.replace('total=90', raised || '$&')}`);
  const folder = project(mixed());
  await killHeld(folder, `${words} ${asked}`, 60);
  const resumed = await folder.json(`plan resume last ${raised}`);
  expect(essence(resumed)).toEqual(essence(await unbroken));
  expect(essence(resumed)[0].pairs).toBeGreaterThan(60);
  const slots = storedRuns(folder).map((run) => [run.scenario, run.seed, run.options.skill].join());
  expect(new Set(slots).size).toBe(slots.length);
});

test('a full disk stops a plan with the way to go on', async () => {
  const folder = project(mixed());
  const words = 'cave total=4000 --keep none';
  const unbroken = await playPlan(project(mixed()), words);
  // A limit on the size of a file fails a write halfway, as a full disk does.
  const limited = ['-c', 'ulimit -f 2000; exec "$@"', 'bash', process.execPath, BIN];
  const { status, stderr } = spawnSync(
    'bash',
    [...limited, ...`plan start seed=1 ${words}`.split(' ')],
    {
      cwd: folder.dir,
      env: USER_ENV,
      encoding: 'utf8',
    },
  );
  expect([status, stderr]).toEqual([3, expect.stringContaining('the disk is full')]);
  expect(stderr).toContain(`runback plan resume ${folder.plans()[0].id}`);
  const { json } = await folder.json('plan resume last');
  expect(summaryOf(json)).toEqual(summaryOf(unbroken.json));
  expect(comparable(storedRuns(folder))).toEqual(comparable(unbroken.records));
});

test('a plan whose build is gone, and whose game has changed, says so', async () => {
  const folder = project(mixed());
  await playPlan(folder, 'cave total=3');
  rmSync(folder.path('.runback/builds'), { recursive: true });
  folder.write(game());
  await expectRefused(folder, 'plan resume last total=5', 3, 'cleaned away');
});

test.each(['plan start cave total=3', 'start cave', 'plan resume last', 'history', 'clean --all'])(
  'a store of a newer schema is refused, and left as it was: %s',
  async (command) => {
    const line = '{"schema":99,"id":"rnewer"}\n';
    const folder = project({
      'runback.game.ts': mixed(),
      '.runback/runs.jsonl': line,
      '.runback/recordings/rnewer0000000.jsonl': line,
    });
    await expectRefused(folder, command, 3, 'schema 99', 'Upgrade Runback');
    expect(folder.read('.runback/runs.jsonl')).toBe(line);
    expect(folder.read('.runback/recordings/rnewer0000000.jsonl')).toBe(line);
    expect(folder.plans()).toEqual([]);
  },
);

test.each([
  'plan start total=6',
  'sweep total=3 --vary skill=1,2',
  'compare total=3 skill=1 base.skill=2 --fixed',
])('%s is not resumed once its stored runs would play differently', async (command) => {
  const folder = project(mixed('save: (world) => [world, process.env.MODE ?? null],'));
  const { json } = await folder.json(`${command} cave seed=1`);
  const stored = folder.records().length;
  const resume = `plan resume ${json.id} total=8`;
  const { code, stderr } = await folder.run(resume, { env: { MODE: 'hard' } });
  expect([code, folder.records().length]).toEqual([2, stored]);
  expect(stderr).toMatch(/seed 1 now plays differently .* An environment variable/);
  expect((await folder.json(resume)).json.total).toBe(8);
});
