import { chmodSync } from 'node:fs';
import { expect, test } from 'vitest';
import { playCases, program, programAdapter, script } from './support/program.js';
import { redisTest, startRedis, startWorker } from './support/redis.js';
import { GIT_ENV, repository } from './support/repository.js';

const WON = `'"outcome":"won"'`;

test('a broken report ends its run with the cause and the line, and odd output is only log', async () => {
  const broken = [
    [`echo '@runback {"tick":1,'`, /not JSON on one line. The line: @runback {"tick":1,$/],
    [`echo '@runback [1]'`, /must be an object/],
    ['say 1.5', /tick must be a whole number.* The line: @runback {"tick":1.5}$/],
    ['say 9; say 4', /^at tick 9: .*goes backward, from 9 to 4. The line: @runback {"tick":4}$/],
    [`say 1 '"outcom":"won"'`, /Did you mean "outcome"/],
    [`say 1 '"outcome":"win"'`, /"win" at outcome, which must be "won"/],
    [`say 1 '"metrics":{"hp":"x"}'`, /at hp, which must be a number/],
    [`say 1 '"agents":[{"id":1}]'`, /agents must be a list/],
    [`yes abc | tr -d '\\n'`, /over 8 MB, which is the limit.*: abcabc/],
  ];
  const harmless = [
    `printf '\\357\\273\\277@runback {"tick":1}\\r\\n\\377\\376\\0\\r\\n@runback {"tick":2,"outcome":"won"}\\r\\n'`,
    `seq 200000; seq 20000 >&2; printf 'no line end'; say 2 ${WON}`,
    `echo '@runbacks are fun'; printf '@runback {"tick":2,"outcome":"won","state":null}'`,
  ];
  const { runs } = await playCases([...broken.map(([body]) => body), ...harmless]);
  for (const [at, [, reason]] of broken.entries())
    expect(runs[at]).toMatchObject({ verdict: 'crashed', reason: expect.stringMatching(reason) });
  expect(runs.slice(broken.length).map(({ verdict, ticks }) => [verdict, ticks])).toEqual(
    harmless.map(() => ['success', 2]),
  );
});

test('read gives meaning to output or to a log file, and its own errors have a site', async () => {
  const read = `read: ({ seed }) => (line) => {
    const [word, tick] = line.split(' ');
    if (word === 'end') return seed === 2 ? line.no.such : { tick: Number(tick), outcome: 'won' };
  }`;
  const output = program(`printf 'turn 1\\r\\nend 4\\r\\n'`, read);
  const file = program(
    `echo end 1; printf 'turn 1\\nen' > out.log; sleep 0.1; echo d 6 >> out.log; sleep 100`,
    `${read}, logFile: 'out.log'`,
    { 'out.log': 'end 99\n' },
  );
  const [, { json }] = await Promise.all([
    output.run('plan start seed=1 total=2 concurrent=1'),
    file.json('start seed=1'),
  ]);
  expect(output.records()).toMatchObject([
    { verdict: 'success', ticks: 4 },
    { verdict: 'crashed', fault: { site: expect.stringContaining('runback.game.ts:') } },
  ]);
  expect(json).toMatchObject({ verdict: 'success', ticks: 6 });
});

test.each([
  ['is missing', "command: () => ['./gone']", {}, /\.\/gone does not exist/],
  ['is not on PATH', "command: () => ['game.sh']", {}, /not on PATH.*"\.\/game\.sh"/],
  ['is not executable', "command: () => ['./a.txt']", { 'a.txt': '' }, /cannot be executed.*chmod/],
  ['has a hook', 'tick() {}', {}, /defineProgram takes no tick/],
  [
    'fails to compile',
    '',
    { 'runback.config.ts': `export default { prepare: 'echo a.c:3: oops >&2; exit 2' };` },
    /prepare .* exited with code 2.*\n +a\.c:3: oops/,
  ],
])('a program that %s gets one message, and no runs', async (_, keys, files, message) => {
  const p = program('', keys, files);
  const { code, stderr } = await p.run('plan start total=4 concurrent=1');
  expect([code, stderr.match(new RegExp(message, 'g'))?.length], stderr).toEqual([3, 1]);
  expect(p.records()).toEqual([]);
});

test("a revision is compiled by prepare, and never gets today's executable", async () => {
  const source = (outcome) => script(`say $1 '"outcome":"${outcome}"'`);
  const p = repository({
    'runback.game.ts': programAdapter("command: ({ seed }) => ['./out/game', seed]"),
    '.gitignore': 'out\n.runback\n',
    'game.src': source('won'),
  });
  p.commit();
  p.write({ 'game.src': source('lost'), 'out/game': source('lost') });
  chmodSync(p.path('out/game'), 0o755);
  const compare = 'compare --base HEAD seed=1 total=20';
  expect((await p.run(compare, { env: GIT_ENV })).stderr).toMatch(/ignores out\/game.*prepare/);
  // Like make, this leaves alone an output that is there.
  const prepare = '[ -e out/game ] || { mkdir out; cp game.src out/game; chmod +x out/game; }';
  p.write({ 'runback.config.ts': `export default ${JSON.stringify({ prepare })};` });
  const { code, stdout } = await p.run(compare, { env: GIT_ENV });
  expect([code, stdout]).toEqual([1, expect.stringMatching(/worse/i)]);
});

redisTest('a queue worker plays a program, unless it was built on another system', async () => {
  const p = program(`say $1 ${WON}`);
  const { url } = await startRedis();
  await startWorker(url, 'far');
  const plan = `plan start seed=1 total=4 --queue ${url}`;
  const { json } = await p.json(plan);
  expect(json.successes).toBe(4);
  const info = `.runback/builds/${json.build}/build.json`;
  p.write({ [info]: p.read(info).replace(/"system": "[^"]*"/, '"system": "aix-ppc64"') });
  const { output } = p.launch(plan);
  await expect
    .poll(() => output.stderr, { timeout: 30_000 })
    .toMatch(/far.*built on aix-ppc64, and this worker is on/);
});
