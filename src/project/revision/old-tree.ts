// A revision's files go in a temporary folder. The folder repeats the checkout's whole path, so
// that an import which climbs out of the repository still resolves.
import {
  constants,
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  realpathSync,
  symlinkSync,
} from 'node:fs';
import { basename, dirname, join, parse, relative, resolve, sep } from 'node:path';
import { ancestors, isInside, relativePath, stat } from '../../paths.js';
import { ENV_FILES } from '../bundle/vite-env.js';
import { dependencies } from '../file-stamps.js';
import { findCommit, gitList } from './git.js';
import { LINK_MODE, type RevisionFile, RevisionFiles } from './revision-files.js';

/** These decide which file an import means, and esbuild reads them without telling a plugin. */
const SETTINGS = ['package.json', 'tsconfig.json', 'jsconfig.json', ...ENV_FILES];

/** Paths are today's, unless they come from `at`. */
export class OldTree {
  readonly top: string;
  /** This folder stands in for the file system's root. */
  readonly mirror: string;
  readonly files = new Set<string>();
  readonly contents: RevisionFiles;
  /** The commits of these submodules are not at hand. */
  readonly absentModules: string[] = [];
  readonly ignored = new Set<string>();
  readonly borrowed = new Set<string>();
  /** Today's sparse checkout leaves these out, and so does the tree until a build fails without them. */
  private readonly leftOut: RevisionFile[] = [];

  constructor(top: string, scratch: string, signal?: AbortSignal) {
    this.top = top;
    this.contents = new RevisionFiles(scratch, (path) => this.at(path), signal);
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

  /** Lays out the revision's files, of which all but links and settings are still empty. */
  async layOut(repository: string, commit: string): Promise<void> {
    mkdirSync(this.at(repository), { recursive: true });
    const others = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];
    for (const name of await gitList(repository, others))
      this.ignored.add(resolve(repository, name));
    const isLeftOut = await sparseFilter(repository);
    const files: RevisionFile[] = [];
    for (const entry of await gitList(repository, ['ls-tree', '-r', '-z', commit])) {
      const [mode = '', type, id = ''] = entry.split(/[ \t]/);
      const name = entry.slice(entry.indexOf('\t') + 1);
      // Git refuses to check such a path out, since it would lead out of the folder.
      if (/(^|[\\/])(\.\.|\.git)([\\/]|$)/i.test(name)) continue;
      const path = join(repository, name);
      if (type === 'blob')
        (isLeftOut(path) ? this.leftOut : files).push({ path, repository, commit, blob: id, mode });
      else if (existsSync(join(path, '.git')) && (await findCommit(path, id)))
        await this.layOut(path, id);
      else this.absentModules.push(path);
    }
    await this.add(files);
  }

  addLeftOut(): Promise<void> {
    return this.add(this.leftOut.splice(0));
  }

  private async add(files: RevisionFile[]): Promise<void> {
    const added = files.filter(({ path }) => this.makeRoom(path));
    for (const file of added) {
      this.files.add(file.path);
      this.contents.addEmpty(file);
    }
    const first = added
      .filter(({ path, mode }) => mode === LINK_MODE || SETTINGS.includes(basename(path)))
      .map(({ path }) => this.at(path));
    await this.contents.fill(first);
    // Each round fills in what a link leads to, or what a tsconfig of the last one extends.
    while (await this.contents.fill(dependencies(first, this.at(this.top)).filter(isSetting)));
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
    if (!isInside(this.mirror, realpathSync.native(nearest))) return false;
    mkdirSync(dirname(this.at(path)), { recursive: true });
    return true;
  }
}

const isSetting = (path: string) => path.endsWith('.json') || SETTINGS.includes(basename(path));

/** Gives a test of whether a path is a file, or lies in a folder, that a sparse checkout leaves out. */
async function sparseFilter(repository: string): Promise<(path: string) => boolean> {
  const listed = await gitList(repository, ['ls-files', '-z', '-t']);
  const skipped = listed
    .filter((it) => it.startsWith('S '))
    .map((it) => join(repository, it.slice(2)));
  const absent = new Set([...new Set(skipped.flatMap(ancestors))].filter((it) => !existsSync(it)));
  return (path) => absent.size > 0 && ancestors(path).some((it) => absent.has(it));
}
