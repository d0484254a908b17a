// Writes a revision's files only once a build reads them. Until then each is an empty file, which
// imports and globs can find, and which needs no download in a partial clone or from Git LFS.
import {
  chmodSync,
  constants,
  copyFileSync,
  existsSync,
  lstatSync,
  realpathSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import type { Plugin } from 'esbuild';
import { relativePath } from '../../paths.js';
import { git } from './git.js';

export interface RevisionFile {
  /** This is today's path. */
  path: string;
  repository: string;
  commit: string;
  blob: string;
  mode: string;
}

export const LINK_MODE = '120000';
const EXECUTABLE_MODE = '100755';

export class RevisionFiles {
  /** The keys are paths in the temporary folder. */
  private readonly empty = new Map<string, RevisionFile>();
  private readonly wanted = new Set<string>();
  private readonly indexes = new Map<string, string>();
  private readonly scratch: string;
  private readonly at: (path: string) => string;
  private readonly signal: AbortSignal | undefined;
  private writing = Promise.resolve();

  constructor(scratch: string, at: (path: string) => string, signal?: AbortSignal) {
    this.scratch = scratch;
    this.at = at;
    this.signal = signal;
  }

  /** Fills each file in before esbuild or another plugin loads it. */
  readonly plugin: Plugin = {
    name: 'runback-revision-files',
    setup: (build) =>
      build.onLoad({ filter: /./, namespace: 'file' }, async ({ path }) => {
        await this.fill([path]);
        return undefined;
      }),
  };

  addEmpty(file: RevisionFile): void {
    const target = this.at(file.path);
    writeFileSync(target, '');
    this.empty.set(target, file);
  }

  /** Takes paths in the temporary folder, and says whether any of them was still empty. */
  async fill(paths: string[]): Promise<boolean> {
    // A path may lead through a link, or be in another letter case than the file's.
    const real = paths.filter((it) => existsSync(it)).map((it) => realpathSync.native(it));
    const empty = real.filter((path) => this.empty.has(path));
    if (empty.length === 0) return false;
    for (const path of empty) this.wanted.add(path);
    // What is asked for during one call of git shares the next.
    this.writing = this.writing.then(() => this.writeWanted());
    await this.writing;
    return true;
  }

  fillAll(): Promise<boolean> {
    return this.fill([...this.empty.keys()]);
  }

  private async writeWanted(): Promise<void> {
    const files = [...this.wanted].flatMap((path) => this.empty.get(path) ?? []);
    this.wanted.clear();
    for (const repository of new Set(files.map((it) => it.repository))) {
      const own = files.filter((it) => it.repository === repository);
      const copied = await this.copyUnchanged(repository, own);
      await this.checkOut(own.filter((it) => !copied.has(it)));
    }
    for (const { path } of files) this.empty.delete(this.at(path));
  }

  /** A copy needs no download, and a checkout could differ from it, as in its line ends. */
  private async copyUnchanged(repository: string, files: RevisionFile[]) {
    const present = files.filter(
      ({ path, mode }) =>
        mode !== LINK_MODE && !/[\r\n]/.test(path) && existsSync(path) && lstatSync(path).isFile(),
    );
    if (present.length === 0) return new Set();
    const input = present.map(({ path }) => `${path}\n`).join('');
    const options = { input, signal: this.signal };
    const blobs = (await git(repository, ['hash-object', '--stdin-paths'], options)).split('\n');
    const unchanged = present.filter(({ blob }, index) => blob === blobs[index]);
    for (const { path, mode } of unchanged) {
      copyFileSync(path, this.at(path), constants.COPYFILE_FICLONE);
      chmodSync(this.at(path), mode === EXECUTABLE_MODE ? 0o755 : 0o644);
    }
    return new Set(unchanged);
  }

  /** The files are all of one repository. */
  private async checkOut(files: RevisionFile[]): Promise<void> {
    if (!files[0]) return;
    const { repository, commit } = files[0];
    // Even an index of our own would run a hook, and a split one would write into .git.
    const settings = [
      `core.hooksPath=${join(this.scratch, 'hooks')}`,
      'core.splitIndex=false',
      'core.sparseCheckout=false',
      'submodule.recurse=false',
    ].flatMap((setting) => ['-c', setting]);
    const known = this.indexes.get(repository);
    const index = known ?? join(this.scratch, `index${this.indexes.size}`);
    this.indexes.set(repository, index);
    const options = { env: { GIT_INDEX_FILE: index }, signal: this.signal };
    if (!known) await git(repository, [...settings, 'read-tree', commit], options);
    const input = files.map(({ path }) => `${relativePath(repository, path)}\0`).join('');
    const command = [
      'checkout-index',
      '--force',
      `--prefix=${this.at(repository)}/`,
      '-z',
      '--stdin',
    ];
    await git(repository, [...settings, ...command], { ...options, input });
  }
}
