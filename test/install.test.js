import { execFile } from 'node:child_process';
import { cpSync, existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { project, REPO, USER_ENV } from './support/project.js';

const INSTALL = ['install', '--prefer-offline', '--no-audit', '--no-fund'];
const INSTALL_TIMEOUT_MS = 600_000;

// Under `npm test` these point at the repository, and a git hook sets the others.
const env = Object.fromEntries(
  // npm may need the certificates to reach its registry.
  Object.entries({ ...USER_ENV, NODE_EXTRA_CA_CERTS: process.env.NODE_EXTRA_CA_CERTS }).filter(
    ([name]) =>
      !/^(npm_config_local_prefix|npm_package_.*|GIT_(DIR|INDEX_FILE|WORK_TREE))$/.test(name),
  ),
);

async function run(cwd, command, ...args) {
  return (await promisify(execFile)(command, args, { cwd, env })).stdout;
}

/** Packing builds dist/ anew, so it is done in a copy, away from the tests that run from it. */
async function copyOfSource() {
  const folder = project({ 'user/package.json': '{}' });
  const files = await run(
    REPO,
    'git',
    'ls-files',
    '-z',
    '--cached',
    '--others',
    '--exclude-standard',
  );
  for (const name of files.split('\0').filter((file) => file && existsSync(join(REPO, file)))) {
    cpSync(join(REPO, name), folder.path(`source/${name}`));
  }
  return { source: folder.path('source'), user: folder.path('user') };
}

async function expectWorking(user) {
  const runback = (...words) =>
    run(user, join(user, 'node_modules/.bin/runback'), ...words, '--json');
  await runback('init');
  const plan = JSON.parse(await runback('plan', 'start', 'total=20', 'seed=1'));
  expect(plan).toMatchObject({ state: 'completed', finished: 20 });
  expect(JSON.parse(await runback('replay', 'last')).replay.result).toBe('pass');

  const script = `import { history } from 'runback/node'; import { defineGame } from 'runback';
    console.log(typeof defineGame, (await history({ limit: 3 })).runs.length);`;
  expect(await run(user, process.execPath, '--input-type=module', '-e', script)).toBe(
    'function 3\n',
  );
  expect(existsSync(join(user, 'node_modules/runback/dist/types/index.d.ts'))).toBe(true);
}

test('the packed tarball installs in an empty folder, and plays a plan', {
  timeout: INSTALL_TIMEOUT_MS,
}, async () => {
  const { source, user } = await copyOfSource();
  symlinkSync(join(REPO, 'node_modules'), join(source, 'node_modules'));
  const tarball = (await run(source, 'npm', 'pack', '--silent')).trim();
  await run(user, 'npm', ...INSTALL, join(source, tarball));
  await expectWorking(user);

  // The manual links to these.
  expect(existsSync(join(user, 'node_modules/runback/examples/README.md'))).toBe(true);

  // The shipped game, and then a copy of it, as its manual says to make.
  cpSync(join(user, 'node_modules/runback/games/dungeon'), join(user, 'my-dungeon'), {
    recursive: true,
  });
  for (const game of ['dungeon', 'my-dungeon/runback.game.ts']) {
    const words = ['start', 'crypt', 'level=40', 'seed=1', '--game', game, '--json'];
    const record = await run(user, join(user, 'node_modules/.bin/runback'), ...words);
    expect(JSON.parse(record)).toMatchObject({ game: 'dungeon', verdict: 'success' });
  }

  const words = ['plan', 'start', 'total=1', 'seed=1', 'ticks=100', '--game', 'ants', '--json'];
  const plan = await run(user, join(user, 'node_modules/.bin/runback'), ...words);
  expect(JSON.parse(plan)).toMatchObject({ game: 'ants', state: 'completed', finished: 1 });
  expect(existsSync(join(user, 'node_modules/runback/dist/ants.html'))).toBe(true);
});

test('a git URL installs, and plays a plan', { timeout: INSTALL_TIMEOUT_MS }, async () => {
  const { source, user } = await copyOfSource();
  const settings = ['user.name=test', 'user.email=test@example.invalid', 'commit.gpgsign=false'];
  await run(source, 'git', 'init');
  await run(source, 'git', 'add', '.');
  await run(
    source,
    'git',
    ...settings.flatMap((setting) => ['-c', setting]),
    'commit',
    '-m',
    'Source',
  );
  await run(user, 'npm', ...INSTALL, `git+${pathToFileURL(source)}`);
  await expectWorking(user);
});
