import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { git, gitList } from '../revision/git.js';

/** The two exclusions keep git out of folders that no build lists anyway. */
const LIST_IGNORED = [
  ...['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'],
  ...['--exclude=node_modules', '--exclude=.*/'],
];

/** Lists the files and whole folders under `dir` that git ignores, in a repository or outside one. */
export async function ignoredUnder(dir: string): Promise<string[]> {
  const names = await gitList(dir, LIST_IGNORED).catch(() => listWithoutRepository(dir));
  const paths = names.map((name) => resolve(dir, name));
  // A folder that is ignored itself, such as dist/, was asked for by name.
  return paths.includes(dir) ? [] : paths;
}

async function listWithoutRepository(dir: string): Promise<string[]> {
  const scratch = mkdtempSync(join(tmpdir(), 'runback-git-'));
  try {
    await git(scratch, ['init', '--bare', '--quiet', '--template=']);
    return await gitList(dir, [`--git-dir=${scratch}`, '--work-tree=.', ...LIST_IGNORED]);
  } catch {
    // Where git is not installed, it ignores nothing.
    return [];
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
