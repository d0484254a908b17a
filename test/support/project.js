// A throwaway folder in which a test runs the real command.
import { spawn } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';

export const REPO = join(import.meta.dirname, '../..');
export const BIN = join(REPO, 'bin/runback.js');

/**
 * The environment of a user's shell: nothing of npm's, and no results folder of ours. Loading extra
 * certificates would slow every start of Node.
 */
export const USER_ENV = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) =>
      !/^(npm_command|npm_config_user_agent|RUNBACK_.*|FORCE_COLOR|NODE_EXTRA_CA_CERTS)$/.test(
        name,
      ),
  ),
);

/** Source of an adapter. `hooks` is text that overrides those of a counter which wins at tick 10. */
export function game(hooks = '', prelude = '') {
  return `import { createRandom, defineGame } from 'runback';
${prelude}
const counter = {
  name: 'counter',
  create: ({ seed }) => ({ seed, count: 0 }),
  tick: (world) => { world.count++; },
  status: (world) => (world.count >= 10 ? { outcome: 'won' } : {}),
  save: (world) => world,
};
export default defineGame({
  ...counter,
  ${hooks}
});
`;
}

/** Source of `block(ms)`, which takes real time. A game's timers take none. */
export const BLOCK =
  'const block = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);';

/** `files` is an adapter's source, or sources by path. The folder goes when the test ends. */
export function project(files = {}) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'runback-')));
  const children = [];
  onTestFinished(() => {
    for (const child of children) child.kill('SIGKILL');
    rmSync(dir, { recursive: true, force: true, maxRetries: 5 });
  });

  const path = (name) => join(dir, name);
  const write = (sources) => {
    const byPath = typeof sources === 'string' ? { 'runback.game.ts': sources } : sources;
    for (const [name, text] of Object.entries(byPath)) {
      mkdirSync(dirname(path(name)), { recursive: true });
      writeFileSync(path(name), text);
    }
  };

  /** Starts the command. `done` gives `{ code, stdout, stderr }`, and `output` holds them so far. */
  const launch = (args, { cwd = '.', env, detached } = {}) => {
    const words = typeof args === 'string' ? args.split(' ').filter(Boolean) : args;
    const child = spawn(process.execPath, [BIN, ...words], {
      cwd: path(cwd),
      env: { ...USER_ENV, ...env },
      detached,
    });
    children.push(child);
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr']) {
      child[name].setEncoding('utf8').on('data', (text) => {
        output[name] += text;
      });
    }
    const done = new Promise((resolve) =>
      child.on('close', (code) => resolve({ code, ...output })),
    );
    return { child, output, done };
  };
  const run = (args, options) => launch(args, options).done;

  /** As `run`, with `--json`, and the document as `json`. */
  const json = async (args, options) => {
    const result = await run(
      typeof args === 'string' ? `${args} --json` : [...args, '--json'],
      options,
    );
    if (result.stdout === '') throw new Error(`No JSON (exit ${result.code}): ${result.stderr}`);
    return { ...result, json: JSON.parse(result.stdout) };
  };

  const read = (name) => readFileSync(path(name), 'utf8');
  const lines = (name) =>
    existsSync(path(name))
      ? read(name)
          .split('\n')
          .filter(Boolean)
          .map((line) => JSON.parse(line))
      : [];

  write(files);
  return {
    dir,
    path,
    write,
    read,
    launch,
    run,
    json,
    records: () => lines('.runback/runs.jsonl'),
    plans: () => lines('.runback/plans.jsonl'),
  };
}
