// Every call of git goes through here. None writes to the user's repository.
import { execFile } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { fileError, RunbackError, usageError } from '../../errors.js';
import { isInside, PACKAGE_DIR } from '../../paths.js';

/** Git sets these for a hook, and they would aim our calls at its repository and index. */
const HOOK_VARIABLES = /^GIT_(DIR|COMMON_DIR|(IMPLICIT_)?WORK_TREE|INDEX_FILE|PREFIX)$/;
/** `problem` ends in its own remedy, which the other ways to name A then follow. */
const noRevision = (problem: string) =>
  usageError(
    `${problem}, or name A with --base-game FILE, or with a word such as base.level=20.`,
    '--base',
    `${problem}, or leave base empty and set an option for A alone.`,
  );

interface GitOptions {
  env?: Record<string, string>;
  input?: string;
  signal?: AbortSignal;
}

export function git(cwd: string, args: string[], options: GitOptions = {}): Promise<string> {
  const inherited = Object.entries(process.env).filter(([name]) => !HOOK_VARIABLES.test(name));
  const env = { ...Object.fromEntries(inherited), LC_ALL: 'C', ...options.env };
  return new Promise((resolve, reject) => {
    // execFile's own `signal` answers before git has stopped writing.
    const stop = () => child.kill();
    const child = execFile(
      'git',
      ['-c', 'core.fsmonitor=false', ...args],
      { cwd, env, windowsHide: true, maxBuffer: Number.POSITIVE_INFINITY },
      (error, stdout, stderr) => {
        options.signal?.removeEventListener('abort', stop);
        if (!error) resolve(stdout.replace(/\n$/, ''));
        else if (error.code === 'ENOENT')
          reject(noRevision('A revision needs git on the PATH. Install it'));
        else reject(fileError(`git failed in ${cwd}: ${stderr.trim() || error.message}`));
      },
    );
    options.signal?.addEventListener('abort', stop);
    // A git that ends without reading is reported above.
    child.stdin?.on('error', () => {}).end(options.input);
  });
}

export async function gitList(cwd: string, args: string[]): Promise<string[]> {
  return (await git(cwd, args)).split('\0').filter(Boolean);
}

export async function findCheckout(file: string): Promise<string> {
  const bundled = isInside(join(PACKAGE_DIR, 'games'), file);
  const installed = noRevision(
    `${file} is part of an installed package, so it has no git revision. ` +
      'Copy its folder into your repository',
  );
  if (file.split(sep).includes('node_modules')) throw installed;
  const top = await git(dirname(file), ['rev-parse', '--show-toplevel']).catch((error) => {
    if (!(error instanceof RunbackError && error.message.includes('not a git repository')))
      throw error;
    if (bundled) throw installed;
    throw noRevision(`${file} is in no git repository. Commit it to one`);
  });
  return realpathSync.native(top);
}

export async function findCommit(top: string, revision: string): Promise<string | undefined> {
  const verify = (name: string) =>
    git(top, ['rev-parse', '--verify', '--quiet', '--end-of-options', name]).catch(() => '');
  // It takes two steps, since a suffix would become part of a search such as ":/fix the bot".
  const object = await verify(revision);
  return (/^[0-9a-f]+$/.test(object) && (await verify(`${object}^{commit}`))) || undefined;
}

export async function needCommit(top: string, revision: string): Promise<string> {
  const commit = await findCommit(top, revision);
  if (commit) return commit;
  if (!(await findCommit(top, 'HEAD')))
    throw noRevision(`${top} has no commit yet. Commit the game first`);
  const shallow = (await git(top, ['rev-parse', '--is-shallow-repository'])) === 'true';
  const advice = shallow
    ? 'This clone is shallow: run `git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`.'
    : 'Give --base a commit, branch or tag, and fetch it first if it is a remote one.';
  const message = `git knows no revision "${revision}" in ${top}. ${advice}`;
  throw usageError(message, '--base', message.replace('Give --base', 'Name'));
}
