// Runs the packed tarball on Node's Windows build, under Wine. docs/windows.md lists what it needs.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { after, before, test } from 'node:test';
import { REPO, WineMachine, writeFiles } from './machine.js';

const BIN = String.raw`C:\My Games (2)\node_modules\runback\bin\runback.js`;

const GAME = `import { pbkdf2Sync } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { defineGame } from 'runback';
import * as z from 'zod';
import motto from './data/motto.txt';

const level = readFileSync(new URL('./data/level.csv', import.meta.url), 'utf8');
const TROUBLE = {
  file: () => readFileSync('saves/' + 'slot'),
  loop() { for (;;); },
  native: () => pbkdf2Sync('a', 'b', 2e9, 64, 'sha512'),
  exit: () => process.exit(3),
};
export default defineGame({
  name: 'walk',
  options: z.object({
    goal: z.number().default(20),
    trouble: z.string().default(''),
    note: z.string().default(''),
  }),
  moves: () => ['left', 'right'],
  create: ({ options }) => ({ ...options, level, motto, x: 0, ticks: 0 }),
  tick(world, inputs) {
    for (const input of inputs) world.x += input === 'right' ? 1 : -1;
    if (++world.ticks === 3) TROUBLE[world.trouble]?.();
  },
  status: ({ x, ticks, goal }) => (ticks === goal ? { outcome: x > 0 ? 'won' : 'lost' } : {}),
  save: (world) => world,
});
`;
const FILES = {
  'runback.game.ts': GAME,
  'data/level.csv': 'a,b\n1,2\n',
  'data/motto.txt': 'Go\non\n',
};

const PROGRAM_FILES = {
  'runback.game.ts': `import { defineProgram } from 'runback';
export default defineProgram({
  name: 'printer',
  command: ({ seed }) => [process.execPath, 'sim.cjs', String(seed)],
});`,
  'sim.cjs': `console.log('@runback {"tick":1}\\r');
if (process.argv[2] === '2') setInterval(() => {}, 1000);
else console.log('@runback {"tick":2,"outcome":"won"}\\r');`,
};

const nodeExe = resolve(process.argv[2] ?? 'node.exe');
if (!existsSync(nodeExe)) {
  console.error('Name the Windows build of Node 22: npm run check:wine -- path/to/node.exe');
  process.exit(2);
}
const machine = new WineMachine();
const game = join(machine.home, 'walk');

function runback(words, { code = 0, cwd = game, node = [] } = {}) {
  const args = Array.isArray(words) ? words : words.split(' ');
  const result = machine.wine(cwd, nodeExe, ...node, BIN, ...args);
  assert.equal(result.code, code, result.stdout + result.stderr);
  return result;
}
const json = (words, options) => JSON.parse(runback(`${words} --json`, options).stdout);

before(() => {
  machine.setUp();
  const withCrlf = Object.entries(FILES).map(([name, it]) => [name, it.replaceAll('\n', '\r\n')]);
  writeFiles(game, Object.fromEntries(withCrlf));
});
after(() => machine.remove());

test('a checkout with CRLF plays the build and the runs that this system does', () => {
  const plan = 'plan start total=20 seed=1 concurrent=2';
  const here = join(machine.dir, 'here');
  writeFiles(here, FILES);
  execFileSync(process.execPath, [join(REPO, 'bin/runback.js'), ...plan.split(' ')], { cwd: here });
  runback(plan);
  const [ours, theirs] = [here, game].map((dir) =>
    readFileSync(join(dir, '.runback/runs.jsonl'), 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line))
      .map(({ seed, build, verdict, ticks }) => ({ seed, build, verdict, ticks }))
      .sort((a, b) => a.seed - b.seed),
  );
  assert.equal(ours.length, 20);
  assert.deepEqual(theirs, ours);
});

test('a run replays, and answers a query', () => {
  assert.equal(json('replay last').replay.result, 'pass');
  assert.match(runback('query last --path ticks --tick 7').stdout, /ticks\W+7\b/);
});

test('a fault has forward slashes, and no folder of the machine', () => {
  const { fault } = json('start trouble=file', { code: 1 });
  assert.match(fault.message, /open 'saves\/slot'$/);
  assert.match(fault.site, /^runback\.game\.ts:\d+/);
});

for (const [trouble, verdict] of Object.entries({
  loop: 'hung',
  native: 'hung',
  exit: 'crashed',
})) {
  test(`trouble=${trouble} ends as ${verdict}`, () => {
    const record = json(`start trouble=${trouble} hangTimeoutS=1`, { code: 1 });
    assert.deepEqual([record.verdict, record.fault.hook], [verdict, 'tick']);
  });
}

test('a detached plan is seen, cannot be resumed meanwhile, and stops', () => {
  const { id } = json('plan start total=1000 concurrent=1 --pace 1 --detach');
  assert.equal(json('status').plans[0].id, id);
  runback(`plan resume ${id}`, { code: 2 });
  runback(`plan stop ${id}`);
  assert.deepEqual(json('status').plans, []);
  assert.equal(json(`show ${id}`).state, 'interrupted');
});

test('a search finds a win', () => {
  assert.ok(json('explore seed=1 concurrent=1 --ticks 2000').won);
});

test('a sweep takes a list that has lost its commas', () => {
  assert.equal(json('sweep total=2 concurrent=1 --vary goal=4 6 8').cells.length, 3);
});

test('cmd.exe runs a printed command', () => {
  const results = 'my results & more';
  const { stdout } = runback(['plan', 'start', 'total=1', 'trouble=file', '--results', results], {
    code: 1,
  });
  const [, printed] = /runback (replay .*")/.exec(stdout) ?? assert.fail(stdout);
  writeFiles(game, {
    'paste.cmd': `@"Z:${nodeExe.replaceAll('/', '\\')}" "${BIN}" ${printed} --json\r\n`,
  });
  assert.equal(
    JSON.parse(machine.wine(game, 'cmd', '/c', 'paste.cmd').stdout).replay.result,
    'pass',
  );
});

test('a drive letter in lower case names the same game', () => {
  const typed = String.raw`c:\my games (2)\WALK\runback.game.ts`;
  const { stdout } = runback(['plan', 'start', 'total=1', '--game', typed, '--json']);
  const info = join(game, '.runback/builds', JSON.parse(stdout).build, 'build.json');
  assert.equal(JSON.parse(readFileSync(info, 'utf8')).root, String.raw`C:\My Games (2)\walk`);
});

for (const arch of ['x64', 'arm64']) {
  test(`a damaged index is made anew, by the driver for ${arch}`, () => {
    const results = join(game, '.runback');
    const index = join(
      results,
      readdirSync(results).find((name) => name.endsWith('.sqlite')),
    );
    const words = 'history --verdict crashed';
    const { runs } = json(words);
    assert.ok(runs.length > 0);
    // With its first page whole, the file opens, and fails only once statements hold it.
    writeFileSync(index, readFileSync(index).fill(7, 4096));
    writeFiles(machine.home, {
      'arch.cjs': `Object.defineProperty(process, 'arch', { value: '${arch}' });`,
    });
    const { stdout, stderr } = runback(`${words} --json`, { node: ['-r', '../arch.cjs'] });
    assert.deepEqual([JSON.parse(stdout).runs, stderr], [runs, '']);
    assert.ok(readFileSync(index).includes(runs[0].id));
  });
}

test('a program plays, and one that falls silent is ended', () => {
  const cwd = join(machine.home, 'program');
  writeFiles(cwd, PROGRAM_FILES);
  const plan = json('plan start total=3 seed=1 concurrent=1 hangTimeoutS=5', { code: 1, cwd });
  assert.deepEqual(plan.verdicts, { success: 2, hung: 1 });
});
