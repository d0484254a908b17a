// A revision's files go in a temporary folder. The folder repeats the checkout's whole path, so
// that an import which climbs out of the repository still resolves.
import {
  constants,
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  symlinkSync,
} from 'node:fs';
import { dirname, join, parse, relative, resolve, sep } from 'node:path';
import { ancestors, isInside, relativePath, stat } from '../../paths.js';
import { findCommit, git, gitList } from './git.js';

/** Paths are today's, unless they come from `at`. */
export class OldTree {
  readonly top: string;
  /** This folder stands in for the file system's root. */
  readonly mirror: string;
  readonly files = new Map<string, { repository: string; blob: string }>();
  /** The commits of these submodules are not at hand. */
  readonly absentModules: string[] = [];
  readonly ignored = new Set<string>();
  readonly borrowed = new Set<string>();
  private readonly scratch: string;
  private indexes = 0;

  constructor(top: string, scratch: string) {
    this.top = top;
    this.scratch = scratch;
    this.mirror = join(scratch, 'tree');
  }

  at(path: string): string {
    return join(this.mirror, path.slice(parse(path).root.length));
  }

  today(path: string): string {
    if (!isInside(this.mirror, path)) return path;
    return join(parse(this.top).root, relative(this.mirror, path));
  }

  has(path: string): boolean {
    return existsSync(this.at(path));
  }

  /** Says whether a path is in the checkout, and in no installed package. */
  owns(path: string): boolean {
    return isInside(this.top, path) && !path.split(sep).includes('node_modules');
  }

  isIgnored(path: string): boolean {
    return ancestors(path).some((it) => this.ignored.has(it));
  }

  names(paths: string[]): string {
    const shown = paths.map((path) => relativePath(this.top, path)).sort();
    return shown.slice(0, 5).join(', ') + (shown.length > 5 ? ` and ${shown.length - 5} more` : '');
  }

  async checkOut(repository: string, commit: string, signal?: AbortSignal): Promise<void> {
    const options = {
      env: { GIT_INDEX_FILE: join(this.scratch, `index${this.indexes++}`) },
      signal,
    };
    // Even an index of our own would run a hook, and a split one would write into .git.
    const settings = [
      `core.hooksPath=${join(this.scratch, 'hooks')}`,
      'core.splitIndex=false',
      'core.sparseCheckout=false',
      'submodule.recurse=false',
    ].flatMap((setting) => ['-c', setting]);
    const target = this.at(repository);
    mkdirSync(target, { recursive: true });
    await git(repository, [...settings, 'read-tree', commit], options);
    await git(repository, [...settings, 'checkout-index', '--all', `--prefix=${target}/`], options);
    const others = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];
    for (const name of await gitList(repository, others))
      this.ignored.add(resolve(repository, name));
    for (const entry of await gitList(repository, ['ls-tree', '-r', '-z', commit])) {
      const [, type, id = ''] = entry.split(/[ \t]/);
      const path = join(repository, entry.slice(entry.indexOf('\t') + 1));
      if (type === 'blob') this.files.set(path, { repository, blob: id });
      else if (existsSync(join(path, '.git')) && (await findCommit(path, id)))
        await this.checkOut(path, id, signal);
      else this.absentModules.push(path);
    }
  }

  /** A fresh checkout can differ from a file that git calls unchanged, as in its line ends. */
  async matchUnchanged(paths: string[]): Promise<void> {
    const differing = paths.filter(
      (path) =>
        this.files.has(path) &&
        stat(path)?.isFile() &&
        lstatSync(this.at(path), { throwIfNoEntry: false })?.isFile() &&
        !path.includes('\n') &&
        !readFileSync(path).equals(readFileSync(this.at(path))),
    );
    const repositoryOf = (path: string) => this.files.get(path)?.repository as string;
    for (const repository of new Set(differing.map(repositoryOf))) {
      const own = differing.filter((path) => repositoryOf(path) === repository);
      const input = `${own.join('\n')}\n`;
      const listed = await git(repository, ['hash-object', '--stdin-paths'], { input });
      const blobs = listed.split('\n');
      for (const [index, path] of own.entries())
        if (blobs[index] === this.files.get(path)?.blob) copyFileSync(path, this.at(path));
    }
  }

  /** Copies in today's file, unless the revision has one there. */
  borrow(path: string): void {
    if (!stat(path)?.isFile() || !this.makeRoom(path)) return;
    copyFileSync(path, this.at(path), constants.COPYFILE_FICLONE);
    this.borrowed.add(path);
  }

  /** Links to a folder, unless the revision has something there. */
  link(path: string, target: string): void {
    if (this.makeRoom(path)) symlinkSync(target, this.at(path), 'junction');
  }

  private makeRoom(path: string): boolean {
    const isTaken = (it: string) =>
      stat(dirname(it))?.isDirectory() && lstatSync(it, { throwIfNoEntry: false });
    const nearest = ancestors(this.at(path)).find(isTaken) as string;
    if (nearest === this.at(path) || !stat(nearest)?.isDirectory()) return false;
    // Through a link, a write would land in the user's own files.
    if (!isInside(this.mirror, realpathSync(nearest))) return false;
    mkdirSync(dirname(this.at(path)), { recursive: true });
    return true;
  }
}
