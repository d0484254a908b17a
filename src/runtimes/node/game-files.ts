// The files that a game sees: a scratch copy of its build's, which is put back between runs.
import {
  closeSync,
  constants,
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  rmSync,
} from 'node:fs';
import { devNull } from 'node:os';
import { dirname, join, relative, resolve } from 'node:path';
import type { Build } from '../../formats/build.js';
import { isInside, relativePath, replaceFolder } from '../../paths.js';
import { type Access, redirectFsCalls } from './fs-calls.js';

/** Folders above the copy, so that a path which climbs out of the project stays in the scratch. */
const PADDING = '_/_/_/_/_/_/project';
/** Some systems allow a process only 256. */
const MAX_OPEN_FILES = 200;
/** These modules reach files without `node:fs`. */
const BYPASSES_FS = /\.require\("(node:)?(child_process|worker_threads|sqlite|wasi)"\)/;
/** Each variable names a place where a game may keep a save, and gets an empty folder. */
export const USER_FOLDERS = {
  home: ['HOME', 'USERPROFILE', 'APPDATA', 'LOCALAPPDATA', 'XDG_DATA_HOME', 'XDG_CONFIG_HOME'],
  tmp: ['TMPDIR', 'TMP', 'TEMP'],
};

export class GameFiles {
  /** The project's folder, as `import.meta` and `process.cwd()` give it to the game. */
  readonly root: string;
  private readonly scratch: string;
  private readonly copy: string;
  private readonly kept: string;
  private readonly buildsDir: string;
  /** The file of the build that each path of the scratch holds. A folder has null. */
  private readonly sources = new Map<string, string | null>();
  private readonly stamps = new Map<string, string>();
  private readonly unwatched: boolean;
  private used = false;
  private written = false;
  private restoring = false;
  private readonly seen = new Set<string>();
  private lookups: Lookups | undefined;

  constructor(build: Build, script: string, scratch: string) {
    this.scratch = scratch;
    this.copy = join(scratch, PADDING);
    this.kept = join(build.dir, build.files);
    this.buildsDir = dirname(build.dir);
    this.unwatched = build.external.length > 0 || BYPASSES_FS.test(script);
    // The build's own path is the same in every worker, and a game may keep a path in its state.
    this.root = this.unwatched ? this.copy : this.kept;
    this.expect(this.copy, null);
    for (const [name, variables] of Object.entries(USER_FOLDERS)) {
      this.expect(join(scratch, name), null);
      for (const variable of variables) process.env[variable] = join(scratch, name);
    }
    // Another runtime's game reads its files there, and only its adapter is evaluated here.
    if (!build.runtime) this.expectFolder(join(build.dir, build.files.split('/')[0] as string));
    this.copyMissing();
    process.chdir(this.copy);
    const cwd = process.cwd.bind(process);
    const real = cwd();
    process.cwd = () => resolve(this.root, relative(real, cwd()));
    redirectFsCalls((path, access) => (this.restoring ? undefined : this.redirect(path, access)));
  }

  /** Undoes whatever the game has written. */
  restore(): void {
    if (!this.written && !this.unwatched) return;
    this.restoring = true;
    try {
      this.removeChanged(this.scratch);
      this.copyMissing();
      process.chdir(this.copy);
    } finally {
      this.written = this.restoring = false;
    }
  }

  /** A new descriptor gets the lowest free number, which tells how many the game has left open. */
  hasManyOpen(): boolean {
    if (!this.used) return false;
    const descriptor = openSync(devNull, 'r');
    closeSync(descriptor);
    this.used = false;
    return descriptor > MAX_OPEN_FILES;
  }

  /** The paths that the game has asked for since the last call, of which the project may have more. */
  takeLookups(): Lookups | undefined {
    const { lookups } = this;
    this.lookups = undefined;
    return lookups;
  }

  /** The path from the project's folder, if this is one of the game's. */
  projectPath(path: string): string | undefined {
    const target = this.toScratch(path);
    return target && isInside(join(this.scratch, '_'), target)
      ? relativePath(this.copy, target)
      : undefined;
  }

  /** A record must not depend on where its build or its scratch lies. */
  relativize(text: string): string {
    const own = replaceFolder(replaceFolder(text, this.kept, ''), this.copy, '');
    return replaceFolder(own, this.scratch, '<scratch>/').replaceAll(this.scratch, '<scratch>');
  }

  private redirect(path: string, access: Access): string | undefined {
    this.used = true;
    const target = this.toScratch(path);
    if (!target) return undefined;
    if (access === 'write') this.written = true;
    else this.noteLookup(target, access);
    // A relative path leads into the scratch as it is, and an error then quotes it as it was given.
    return resolve(path) === path && path !== target ? target : undefined;
  }

  private toScratch(path: string): string | undefined {
    const seen = resolve(path);
    if (isInside(this.scratch, seen)) return seen;
    return isInside(this.buildsDir, seen) || resolve(path) !== path
      ? this.inScratch(resolve(this.copy, relative(this.root, seen)))
      : undefined;
  }

  private inScratch(path: string): string | undefined {
    return isInside(this.scratch, path) ? path : undefined;
  }

  private noteLookup(target: string, access: Exclude<Access, 'write'>): void {
    const path = this.projectPath(target);
    if (path === undefined || this.seen.has(access + path)) return;
    // A read finds either the build's file or one that this run wrote.
    if (access === 'read' && existsSync(target)) return;
    this.seen.add(access + path);
    this.lookups ??= [];
    this.lookups.push({ path, access });
  }

  private expect(path: string, source: string | null): void {
    if (path !== this.scratch && !this.sources.has(dirname(path))) this.expect(dirname(path), null);
    this.sources.set(path, source);
  }

  /** A copy of the results, such as a CI artifact, drops a folder that is empty. */
  private expectFolder(folder: string): void {
    for (const entry of existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : []) {
      const source = join(folder, entry.name);
      const target = resolve(this.copy, relative(this.kept, source));
      if (entry.isDirectory()) this.expectFolder(source);
      // The folders that pad a build's own files lie above the project.
      if (!isInside(source, this.kept)) this.expect(target, entry.isDirectory() ? null : source);
    }
  }

  private copyMissing(): void {
    for (const [path, source] of this.sources) {
      if (existsSync(path)) continue;
      if (source === null) mkdirSync(path, { mode: 0o700 });
      else copyFileSync(source, path, constants.COPYFILE_FICLONE);
      this.stamps.set(path, stampOf(path));
    }
  }

  private removeChanged(folder: string): void {
    for (const name of existsSync(folder) ? readdirSync(folder) : []) {
      const path = join(folder, name);
      if (stampOf(path) !== this.stamps.get(path))
        rmSync(path, { recursive: true, force: true, maxRetries: 5 });
      else if (this.sources.get(path) === null) this.removeChanged(path);
    }
  }
}

function stampOf(path: string): string {
  const stats = lstatSync(path, { bigint: true });
  return stats.isDirectory() ? 'folder' : `${stats.ino} ${stats.size} ${stats.mtimeNs}`;
}

/** Paths are relative to the project. A `read` found no file, and a `tree` is a recursive `list`. */
export type Lookups = { path: string; access: 'read' | 'list' | 'tree' }[];
