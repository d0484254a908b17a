// Collects the files of a build that is taken from whole folders, whatever language they are in.
import { type Dirent, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { join, relative, resolve, sep } from 'node:path';
import { fileError, messageOf } from '../../errors.js';
import { ancestors, findUpward, isInside, relativePath, stat } from '../../paths.js';
import { isOurs } from '../../store/store.js';
import { assetsMatching, listedAssets } from '../assets.js';
import type { GameSource } from '../project.js';
import { ignoredUnder } from './git-ignored.js';
import { OwnOutputs } from './own-outputs.js';

const MAX_FILES = 20_000;
const MAX_MB = 500;
const GIT_NAMES = ['.git', '.gitignore'];

export class FolderFiles {
  /** These are the build's files, by their paths from the project's folder. */
  readonly paths = new Set<string>();
  /** A change to one of these can change which files the build has. */
  readonly watched = new Set<string>();
  private readonly source: GameSource;
  private readonly buildsDir: string;
  private readonly excluded: Set<string>;
  private readonly ignored = new Set<string>();
  private readonly outputs: OwnOutputs;
  private entries = 0;
  private bytes = 0;

  constructor(source: GameSource, buildsDir: string) {
    this.source = source;
    this.buildsDir = buildsDir;
    this.outputs = new OwnOutputs(buildsDir);
    const exclusions = source.assets.filter((it) => it.startsWith('!'));
    this.excluded = new Set(
      exclusions.flatMap((it) => {
        const path = resolve(source.root, it.slice(1).replace(/\/\*\*$/, ''));
        return stat(path)
          ? path
          : assetsMatching(it.slice(1), { ...source, assets: [] }, buildsDir);
      }),
    );
  }

  /** Adds the config's `assets`, where "." is the project's folder. Says whether they replace that. */
  async addAssets(): Promise<boolean> {
    const { assets, root } = this.source;
    const others = assets.filter((it) => it !== '.' && it !== './');
    if (others.length < assets.length) await this.addFolder(root);
    for (const file of listedAssets({ ...this.source, assets: others }, this.buildsDir))
      this.add(relativePath(root, file));
    return others.length === assets.length && assets.some((it) => !it.startsWith('!'));
  }

  /** Adds all under `dir` but what git ignores, dot files, node_modules, the results and our outputs. */
  async addFolder(dir: string): Promise<void> {
    const { root, isRevision } = this.source;
    const inRepository = !isRevision && findUpward(dir, ['.git']);
    if (inRepository) {
      this.watched.add(join(inRepository, 'info', 'exclude'));
      for (const above of ancestors(dir)) this.watched.add(join(above, '.gitignore'));
    }
    this.ignored.clear();
    if (inRepository) await this.askGit(dir);
    await this.walk(dir, [realpathSync.native(dir)], Boolean(inRepository), [
      root,
      realpathSync.native(dir),
    ]);
  }

  /** `path` is from the project's folder, and is kept as it is written. */
  add(path: string): void {
    const file = resolve(this.source.root, path);
    if (this.paths.has(path) || this.excluded.has(file)) return;
    this.paths.add(path);
    this.bytes += stat(file)?.size ?? 0;
    if (this.bytes > MAX_MB * 2 ** 20) throw this.tooLarge(`${MAX_MB} MB`, file);
  }

  read(path: string): Buffer {
    try {
      return readFileSync(resolve(this.source.root, path));
    } catch (error) {
      throw fileError(
        `Cannot read ${path} for the build (${messageOf(error)}). To leave it out, add assets: [${JSON.stringify(`!${path}`)}] to runback.config.ts.`,
      );
    }
  }

  private async askGit(dir: string): Promise<void> {
    for (const path of await ignoredUnder(dir)) this.ignored.add(path);
  }

  /** `above` has the real path of each folder on the way here, and links may lead only into `homes`. */
  private async walk(dir: string, above: string[], askedGit: boolean, homes: string[]) {
    const entries = listEntries(dir);
    this.watched.add(dir).add(join(dir, '.gitignore'));
    // A repository within a repository has rules of its own.
    const names = askedGit ? (above.length > 1 ? ['.git'] : []) : GIT_NAMES;
    const asks = !this.source.isRevision && entries.some(({ name }) => names.includes(name));
    if (asks) await this.askGit(dir);
    for (const entry of entries) {
      const path = join(dir, entry.name);
      if (isHidden(entry.name) || this.ignored.has(path) || this.excluded.has(path)) continue;
      if (++this.entries > MAX_FILES) throw this.tooLarge(`${MAX_FILES} files and folders`, path);
      const target = entry.isSymbolicLink() ? stat(path) : entry;
      if (!target || this.isResults(path)) continue;
      const real = entry.isSymbolicLink()
        ? realpathSync.native(path)
        : join(above.at(-1) as string, entry.name);
      if (entry.isSymbolicLink() && !homes.some((home) => isPlainlyInside(home, real))) continue;
      if (target.isFile() && this.outputs.has(path)) this.watched.add(path);
      else if (target.isFile()) this.add(relativePath(this.source.root, path));
      else if (target.isDirectory() && !above.includes(real))
        await this.walk(path, [...above, real], askedGit || asks, homes);
    }
  }

  /** Results change with every run, so in a build they would make a new one each time. */
  private isResults(path: string): boolean {
    const results = join(this.buildsDir, '..');
    if (!isInside(results, this.source.root)) return relative(results, path) === '';
    return isOurs(relative(results, path));
  }

  private tooLarge(limit: string, reached: string): Error {
    return fileError(
      `The build would have over ${limit}, which is the limit (reached at ${reached}). ` +
        'Give the game a folder of its own, or list what it needs as assets: ["js", "images"] in runback.config.ts.',
    );
  }
}

function isHidden(name: string): boolean {
  return name.startsWith('.') || name === 'node_modules';
}

/** Says whether `path` lies under `dir`, and in no dot file or dot folder there. */
export function isPlainlyInside(dir: string, path: string): boolean {
  return (
    isInside(dir, path) &&
    !relative(dir, path)
      .split(sep)
      .some((it) => it.startsWith('.'))
  );
}

function listEntries(dir: string): Dirent[] {
  try {
    return readdirSync(dir, { withFileTypes: true });
  } catch {
    // A web server could not read this folder either.
    return [];
  }
}
