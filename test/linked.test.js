// The clients that ship in the package, each on a port of one TypeScript game.
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, onTestFinished } from 'vitest';
import { openViewer } from '../dist/node.js';
import { hash } from '../src/state/hash.ts';
import { fixture, linkedProject, playedRuns, source } from './support/linked.js';
import { needs } from './support/needs.js';
import { project, REPO } from './support/project.js';

const compiled = mkdtempSync(join(tmpdir(), 'runback-mine-'));
afterAll(() => rmSync(compiled, { recursive: true, force: true }));

function once(make) {
  let made;
  return () => (made ??= make());
}

const binary = once(() => {
  const flags = ['-std=c++17', '-g', '-Wall', '-Wextra', '-Werror', '-I../../../clients'];
  execFileSync('g++', [...flags, '-o', join(compiled, 'mine'), 'mine.cpp'], {
    cwd: join(REPO, 'test/fixtures/linked'),
  });
  return join(compiled, 'mine');
});
// A launcher on PATH may take longer to start than a whole plan.
const python = once(() => execFileSync('python3', ['-c', 'import sys; print(sys.executable)']));

const CLIENTS = {
  python: {
    program: 'python3',
    file: 'mine.py',
    open: (args = []) =>
      linkedProject(JSON.stringify([`${python()}`.trim(), 'mine.py', ...args]), {
        'mine.py': fixture('mine.py'),
        'runback.py': source('clients/runback.py'),
      }),
    lines: {
      throw: 'raise Value',
      segfault: 'string_at',
      log: 'logging.error',
      hang: 'while fault',
    },
  },
  cpp: {
    program: 'g++',
    file: 'mine.cpp',
    open(args = []) {
      const p = linkedProject(JSON.stringify(['./mine', ...args]), {
        'mine.cpp': fixture('mine.cpp'),
      });
      copyFileSync(binary(), p.path('mine'));
      return p;
    },
    lines: { throw: 'the roof fell', segfault: 'nullptr) = 1', log: 'logError', hang: 'hangs =' },
  },
};

// The seeds lie on both sides of 2 ** 27, which the generator hashes in two ways.
const inTypeScript = once(async () => {
  const p = project({ 'runback.game.js': fixture('mine.js') });
  const runs = await playedRuns(p, 'total=24');
  const { json: crash } = await p.json('start seed=1 fault=throw');
  return { runs, crash };
});

describe.each(Object.entries(CLIENTS))('%s', (language, { program, file, open, lines }) => {
  const { test } = needs(program);
  const siteOf = (fault) =>
    `${file}:${
      fixture(file)
        .split('\n')
        .findIndex((line) => line.includes(lines[fault])) + 1
    }`;

  test(`a ${language} game plays as in TypeScript, by hooks and from its own loop`, async () => {
    const { runs } = await inTypeScript();
    expect(new Set(runs.map(({ verdict }) => verdict)).size).toBeGreaterThan(2);
    // The game fails if an earlier run has left it a variable or a file.
    expect(await playedRuns(open(), 'total=24')).toEqual(runs);
    expect(await playedRuns(open(['loop']), 'total=4')).toEqual(runs.slice(0, 4));
  });

  test(`the ${language} client conforms, and the doctor says what does not apply`, async () => {
    const { code, json } = await open().json('doctor seed=2 total=1');
    expect([code, json.faults]).toEqual([0, []]);
    const unpassed = json.client.filter(({ status }) => status !== 'passed');
    expect(unpassed.map(({ check }) => check)).toEqual(
      process.platform === 'linux' ? [] : ['restart'],
    );
    const statuses = Object.fromEntries(json.coverage.checks.map((it) => [it.check, it.status]));
    expect(statuses).toMatchObject({ save_incomplete: 'ran', ambient_clock: 'not_applicable' });
  });

  test(`a ${language} fault has its tick, its line and its inputs`, async () => {
    const { crash } = await inTypeScript();
    const { tick } = crash.fault;
    expect(tick).toBeGreaterThan(5);
    const p = open(['loop']);
    const start = async (words) => (await p.json(`start seed=1 fault=${words}`)).json;
    expect(await start('throw')).toMatchObject({
      verdict: 'crashed',
      stateHash: crash.stateHash,
      fault: { hook: 'tick', tick, site: siteOf('throw'), message: /the roof fell/ },
    });
    expect((await start('exit')).fault).toMatchObject({ hook: 'tick', tick, kind: 'exit' });
    const { fault: hang } = await start('hang hangTimeoutS=0.5');
    expect(hang).toMatchObject({ hook: 'tick', tick, kind: 'hang' });
    // Python may stand on either line of the loop.
    expect(
      hang.site.replace(/\d+$/, (line) => line - Number(line > siteOf('hang').split(':')[1])),
    ).toBe(siteOf('hang'));
    expect((await start('log')).symptoms).toMatchObject([
      { kind: 'logged_error', tick, site: siteOf('log') },
    ]);
    const segfault = await start('segfault');
    expect(segfault.fault).toMatchObject({ hook: 'tick', tick, site: siteOf('segfault') });
    expect(segfault.reason).toContain('SIGSEGV');
    expect(segfault.log).toContainEqual({ tick, level: 'log', text: 'digging' });
    expect((await p.json('replay last')).json).toMatchObject({
      botRan: false,
      replay: { result: 'pass' },
    });
  });
});

needs('g++').test('explore finds and shrinks a segfault', async () => {
  const p = CLIENTS.cpp.open();
  const { code, json } = await p.json(
    'explore fault=segfault seed=1 concurrent=1 --ticks 2000 --stop-at fault',
  );
  expect(code).toBe(1);
  const found = json.faults.find(({ message }) => message.includes('SIGSEGV'));
  // Five steps right and one dig are the shortest way there.
  expect(p.records().find(({ id }) => id === found.run).fault.tick).toBe(5);
});

needs('python3').test('shrink, query, analyze and seeking work on a linked program', async () => {
  const p = CLIENTS.python.open();
  const { json: run } = await p.json('start seed=1 fault=throw');
  const { json: asked } = await p.json(`query ${run.id} --path x --tick ${run.ticks}`);
  expect(asked).toMatchObject({ verified: true, values: { x: 5 } });
  expect((await p.json(`analyze ${run.id}`)).json.replay.result).toBe('pass');
  const viewer = await openViewer({ cwd: p.dir, target: run.id });
  onTestFinished(() => viewer.close());
  expect(await viewer.overview()).not.toHaveProperty('diverged');
  expect(hash(await viewer.stateAt(run.ticks))).toBe(run.stateHash);
  expect(await viewer.stateAt(0)).toMatchObject({ x: 0, gold: 0 });
  await p.run(`shrink ${run.id} --out small.json`);
  const { json: small } = await p.json('query small.json --path x --from 0 --to 5');
  expect(small.changes.at(-1)).toMatchObject({ tick: 5, value: 5 });
});
