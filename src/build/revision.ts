// Builds the game as it was at a git revision, in a throwaway folder.
import { execFile } from 'node:child_process';
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  realpathSync,
  rmSync,
  symlinkSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { promisify } from 'node:util';
import { usageError, type Warning } from '../errors.js';
import type { Build } from './build.js';
import { makeBuild } from './make-build.js';
import { ancestors } from './paths.js';
import type { GameSource } from './project.js';

async function git(cwd: string, args: string[], env: object = {}): Promise<string> {
  const { stdout } = await promisify(execFile)('git', args, {
    cwd,
    env: { ...process.env, ...env },
  });
  return stdout.trim();
}

export async function buildRevision(
  source: GameSource,
  revision: string,
  buildsDir: string,
  warn: (warning: Warning) => void,
): Promise<{ build: Build; label: string }> {
  const top = await git(dirname(source.file), ['rev-parse', '--show-toplevel']).catch(() => {
    throw usageError(
      `${source.file} is in no git repository. Name A with --base-game FILE, or a base. word.`,
    );
  });
  const commit = await git(top, [
    'rev-parse',
    '--verify',
    '--end-of-options',
    `${revision}^{commit}`,
  ]).catch(() => {
    throw usageError(`git knows no revision "${revision}" in ${top}. Check --base.`);
  });
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'runback-base-')));
  try {
    const tree = join(scratch, 'tree');
    const old = (path: string) => join(tree, relative(top, path));
    // An index of our own leaves the user's alone.
    const env = { GIT_INDEX_FILE: join(scratch, 'index') };
    await git(top, ['read-tree', commit], env);
    await git(top, ['checkout-index', '--all', `--prefix=${tree}/`], env);
    if (!existsSync(old(source.file))) {
      mkdirSync(dirname(old(source.file)), { recursive: true });
      copyFileSync(source.file, old(source.file));
      warn({
        code: 'adapter_missing',
        message: `${revision} has no ${relative(top, source.file)}, so today's adapter runs over its sources.`,
      });
    }
    for (const dir of ancestors(dirname(source.file)).filter((path) => path.startsWith(top))) {
      const packages = join(dir, 'node_modules');
      if (existsSync(packages) && !existsSync(old(packages))) symlinkSync(packages, old(packages));
    }
    const { build } = await makeBuild(
      { ...source, file: old(source.file), root: old(source.root) },
      buildsDir,
    );
    return { build, label: `${revision} (${commit.slice(0, 7)})` };
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
