import { execFileSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { expectRefused } from './support/expect.js';
import { freePort } from './support/free-port.js';
import { holdFrom, mixed, storedRuns, summaryOf } from './support/held.js';
import { game, project } from './support/project.js';
import { redisTest, startRedis, startWorker } from './support/redis.js';
import { comparable, eventually, expectReplays, playPlan } from './support/runs.js';

const PLAN = 'cave total=300 hangTimeoutS=0';

async function expectAsLocal(folder, { code, stdout, stderr }) {
  expect(code, stderr).toBe(0);
  const plan = JSON.parse(stdout);
  const records = folder.records().filter(({ planId }) => planId === plan.id);
  const local = await playPlan(folder, PLAN);
  expect(comparable(records)).toEqual(comparable(local.records));
  expect(summaryOf(plan)).toEqual(summaryOf(local.json));
  return plan;
}

redisTest('two workers, one killed in mid-plan, give the records of a local plan', async () => {
  const folder = project({
    'runback.game.ts': mixed(
      `diagnostics: () => readFileSync(new URL('./map.txt', import.meta.url), 'utf8'),`,
      `import { readFileSync } from 'node:fs';`,
    ),
    'runback.config.ts': `export default { assets: ['map.txt'] };`,
    'map.txt': '#.#',
  });
  const { url } = await startRedis();
  const hold = holdFrom(folder, 2);
  const doomed = await startWorker(url, 'doomed', hold.env);
  const caller = folder.launch(`plan start seed=1 ${PLAN} --queue ${url} --json`);
  await hold.reached();
  await startWorker(url, 'steady');
  await eventually(() => expect(storedRuns(folder).length).toBeGreaterThan(20));
  doomed.child.kill('SIGKILL');

  const plan = await expectAsLocal(folder, await caller.done);
  expect(folder.records()[0].diagnostics).toBe('#.#');
  const [failure] = plan.shortest;
  expect(folder.read(`.runback/recordings/${plan.id}.jsonl`)).toContain(failure.id);
  await expectReplays(folder, failure);
});

redisTest('a Redis that restarts empty loses nothing, and its password shows nowhere', async () => {
  const folder = project(mixed());
  const redis = await startRedis(() => ['--requirepass', 'sw/ord#fish']);
  const url = `redis://:sw%2Ford%23fish@127.0.0.1:${redis.port}`;
  const hold = holdFrom(folder, 100);
  const worker = await startWorker(url, 'one', hold.env);
  const caller = folder.launch(`plan start seed=1 ${PLAN} --queue ${url} --json`);
  await hold.reached();
  await redis.kill();
  hold.release();
  await eventually(() => expect(worker.output.stderr).toContain('is gone'));
  await redis.start();
  const done = await caller.done;
  await expectAsLocal(folder, done);

  const wrong = await folder.run(`plan start ${PLAN} --queue ${url.replace('sw', 'SW')}`);
  expect([wrong.code, wrong.stderr]).toEqual([3, expect.stringContaining('WRONGPASS')]);
  const stored = readdirSync(folder.path('.runback'), { recursive: true })
    .map((name) => `.runback/${name}`)
    .filter((name) => statSync(folder.path(name)).isFile())
    .map(folder.read);
  const said = [done, wrong, worker.output].flatMap(({ stdout, stderr }) => [stdout, stderr]);
  expect([...stored, ...said].filter((text) => /ord(#|%23)fish/.test(text))).toEqual([]);
});

redisTest('a caller that was suspended goes on, and blames no worker', async () => {
  const folder = project(mixed());
  const { url } = await startRedis();
  const hold = holdFrom(folder, 100);
  await startWorker(url, 'one', hold.env);
  const caller = folder.launch(`plan start seed=1 ${PLAN} --queue ${url} --json`);
  await hold.reached();
  caller.child.kill('SIGSTOP');
  // Longer than the silence that it warns of.
  await sleep(4500);
  caller.child.kill('SIGCONT');
  hold.release();
  const done = await caller.done;
  expect(done.stderr).not.toContain('queue_waiting');
  await expectAsLocal(folder, done);
});

redisTest('a worker on which the game plays differently is turned away by name', async () => {
  const folder = project(mixed(`save: (world) => ({ ...world, odd: process.env.ODD ?? '' }),`));
  const { url } = await startRedis();
  await startWorker(url, 'odd-one', { ODD: 'yes' });
  await expectRefused(folder, `plan start ${PLAN} --queue ${url}`, 3, 'odd-one is turned away');
  expect(folder.records()).toEqual([]);

  const hold = holdFrom(folder, 20);
  await startWorker(url, 'true-one', hold.env);
  const caller = folder.launch(`plan start seed=1 ${PLAN} --queue ${url} --json`);
  await eventually(() => expect(caller.output.stderr).toContain('odd-one is turned away'));
  hold.release();
  await expectAsLocal(folder, await caller.done);
});

redisTest('status and stop work on a queued plan, and it can be resumed', async () => {
  const folder = project(mixed());
  const { url } = await startRedis();
  const hold = holdFrom(folder, 50);
  await startWorker(url, 'one', hold.env);
  const caller = folder.launch(`plan start seed=1 ${PLAN} --queue ${url} --json`);
  await hold.reached();
  await eventually(async () => {
    const { json } = await folder.json('status');
    expect(json).toMatchObject({ plans: [{ total: 300 }], runs: [{ scenario: 'cave' }] });
  });
  await folder.json('plan stop');
  expect(JSON.parse((await caller.done).stdout).state).toBe('interrupted');
  hold.release();
  const { json } = await folder.json(`plan resume last --queue ${url}`);
  expect(summaryOf(json)).toEqual(summaryOf((await playPlan(folder, PLAN)).json));
});

redisTest('comparisons and sweeps come out as local ones do, over TLS', async () => {
  const [remote, local] = [project(mixed()), project(mixed())];
  const [key, cert] = [remote.path('key.pem'), remote.path('cert.pem')];
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1';
  const subject = ['-subj', '/CN=test', '-addext', 'subjectAltName=IP:127.0.0.1'];
  execFileSync('openssl', [...request.split(' '), ...subject, '-keyout', key, '-out', cert], {
    stdio: 'ignore',
  });
  const { port } = await startRedis((at) => [
    ...['--port', '0', '--tls-port', `${at}`, '--tls-auth-clients', 'no'],
    ...['--tls-cert-file', cert, '--tls-key-file', key],
  ]);
  const url = `rediss://127.0.0.1:${port}`;
  await expectRefused(remote, `plan start ${PLAN} --queue ${url}`, 3, 'self-signed certificate');
  const env = { NODE_EXTRA_CA_CERTS: cert };
  await startWorker(url, 'one', env);
  const both = (words) =>
    Promise.all([remote.json(`${words} --queue ${url}`, { env }), local.json(words)]);

  const compared = (await both('compare cave --sample 1 skill=8 base.skill=4')).map(
    ({ json: { verdict, pairs, wins, losses, interval } }) => [
      verdict,
      pairs,
      wins,
      losses,
      interval,
    ],
  );
  expect(compared[0]).toEqual(compared[1]);
  expect(compared[0][0]).toBe('better');
  const swept = (await both('sweep cave seed=1 total=20 --vary skill=2,7')).map(({ json }) =>
    json.cells.map(({ planId, ...cell }) => cell),
  );
  expect(swept[0]).toEqual(swept[1]);
  expect(swept[0].map(({ finished }) => finished)).toEqual([20, 20]);
});

redisTest('with no worker, the caller says so and stores nothing', async () => {
  const folder = project(mixed());
  const { url } = await startRedis();
  await expectRefused(
    folder,
    `plan start ${PLAN} --queue ${url}`,
    3,
    'No worker',
    'runback worker',
  );
  expect(folder.plans()).toEqual([]);
});

test('a missing Redis or a bad address is named, without its password', async () => {
  const folder = project(mixed());
  const address = `127.0.0.1:${await freePort()}`;
  const gone = await folder.run(`worker --queue redis://me:hunter2@${address}`);
  const bad = await folder.run(`plan start ${PLAN} --queue http://me:hunter2@${address}`);
  expect([gone.code, bad.code]).toEqual([3, 2]);
  expect(gone.stderr).toContain(`Redis at redis://${address} cannot be used`);
  expect(bad.stderr).toContain('--queue takes redis://');
  expect(gone.stderr + bad.stderr).not.toContain('hunter2');
});

test.each([
  'plan start total=1 --qeue=URL',
  'plan start total=1 URL',
  'plan start total=1 queue=URL',
  'start --queue=URL',
  'plan start total=1 --results --queue URL',
  'worker --queue redis://:hunter2%@127.0.0.1:PORT',
])('a misplaced or malformed address is refused without its password: %s', async (words) => {
  const typed = words.replace('URL', 'redis://:hunter2@127.0.0.1:PORT');
  const { code, stdout, stderr } = await project(game()).json(
    typed.replace('PORT', await freePort()),
  );
  expect(code, stderr).toBe(2);
  expect(stdout + stderr).not.toContain('hunter2');
});

redisTest(
  "a killed caller's run frees its worker, and a test run may run out of memory",
  async () => {
    const folder = project(
      game(
        `tick(world) { world.count++; if (world.seed === 2) hoard.push(new Uint8Array(1e5).fill(1)); },
       status: () => ({}),
       limits: { overallTimeoutS: 30000, memoryMb: 200 },`,
        'const hoard = [];',
      ),
    );
    const { url } = await startRedis();
    await startWorker(url, 'only');
    await expectRefused(folder, `worker --queue ${url}/99`, 3, 'out of range');
    const paced = folder.launch(`plan start seed=100 total=1 --pace 1 --queue ${url}`);
    await eventually(() =>
      expect(JSON.parse(folder.read('.runback/live.json')).runs).toHaveLength(1),
    );
    paced.child.kill('SIGKILL');
    const { json, stderr } = await folder.json(`plan start seed=2 total=1 --queue ${url}`);
    expect(json.verdicts, stderr).toEqual({ crashed: 1 });
  },
);
