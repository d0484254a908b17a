// A throwaway git repository with a game in it.
import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import { devNull } from 'node:os';
import { dirname } from 'node:path';
import { game, project, USER_ENV } from './project.js';

/** Nothing of the developer's own git, who may be running the tests from a hook. */
export const GIT_ENV = {
  ...Object.fromEntries(Object.entries(USER_ENV).filter(([name]) => !name.startsWith('GIT_'))),
  GIT_CONFIG_GLOBAL: devNull,
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_AUTHOR_NAME: 'test',
  GIT_AUTHOR_EMAIL: 'test@example.com',
  GIT_COMMITTER_NAME: 'test',
  GIT_COMMITTER_EMAIL: 'test@example.com',
};

/** An adapter whose bot wins when `skill`, which `prelude` declares, beats the seed's last digit. */
export function duel(prelude = "import { skill } from './bot';") {
  return game(
    `bot: () => () => [skill],
    tick: (world, [hit]) => { world.count++; world.hit = hit; },
    status: ({ count, hit, seed }) => (count ? { outcome: hit > seed % 10 ? 'won' : 'lost' } : {}),`,
    prelude,
  );
}

export const bot = (skill) => `export const skill = ${skill};\n`;

export function repository(files) {
  const made = project(files);
  const git = (...args) =>
    execFileSync('git', args, {
      cwd: made.dir,
      env: GIT_ENV,
      encoding: 'utf8',
      stdio: 'pipe',
    }).trim();
  const commit = (changes = {}) => {
    made.write(changes);
    git('add', '--all');
    git('commit', '--quiet', '--message', 'Change the game');
    return git('rev-parse', 'HEAD');
  };
  const link = (name, target) => {
    mkdirSync(dirname(made.path(name)), { recursive: true });
    symlinkSync(target, made.path(name));
  };
  git('init', '--quiet');
  return { ...made, git, commit, link };
}
