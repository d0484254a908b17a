// The folder in which a program runs: a copy of its build's files, with an empty home.
import {
  chmodSync,
  chownSync,
  constants,
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  realpathSync,
  rmSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Build, ProgramLayout } from '../../../formats/build.js';
import { isInside } from '../../../paths.js';
import { renameWhenFree } from '../../../rename.js';
import { COPY_TIME, PROGRAM_FOLDER } from '../program-link.js';

export class RunFolder {
  /** This holds the folder of each run in turn. */
  readonly parent: string;
  dir = '';
  private readonly build: Build;
  private readonly layout: ProgramLayout;
  /** The keys are paths from `dir`. A file has the stamp of its copy, and a folder has null. */
  private readonly stamps = new Map<string, string | null>([
    ['home', null],
    ['tmp', null],
  ]);
  private runs = 0;

  constructor(build: Build, scratch: string) {
    this.build = build;
    this.layout = build.program as ProgramLayout;
    this.parent = join(realpathSync(scratch), PROGRAM_FOLDER);
    this.expect(build.files.split('/')[0] as string);
  }

  /** The copy of the project's folder. */
  get root(): string {
    return join(this.dir, this.build.files);
  }

  /** The copy of the adapter's folder. */
  get cwd(): string {
    return join(this.root, this.layout.folder);
  }

  /** Makes the next run's folder. It takes over the files that the last run left untouched, since a build may be large. */
  renew(files: Record<string, string>, owner: number | undefined): void {
    const last = this.dir;
    this.dir = join(this.parent, `run-${++this.runs}`);
    mkdirSync(this.parent, { recursive: true });
    if (existsSync(last)) renameWhenFree(last, this.dir);
    else mkdirSync(this.dir);
    this.removeChanged('');
    this.copyMissing(owner);
    mkdirSync(this.cwd, { recursive: true });
    for (const [name, text] of Object.entries(files)) {
      const path = this.inside(name);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, text);
    }
    if (owner === undefined) return;
    chownSync(this.cwd, owner, owner);
    // The owner may pass through the scratch, and list nothing in it.
    for (const above of [this.parent, dirname(this.parent)]) chmodSync(above, 0o711);
  }

  /** Resolves a path from the working folder, which must not lead out of the run's. */
  inside(name: string): string {
    const path = resolve(this.cwd, name);
    if (isInside(this.dir, path)) return path;
    throw new Error(`the path ${name} leads out of the run's folder`);
  }

  private expect(folder: string): void {
    this.stamps.set(folder, null);
    const kept = join(this.build.dir, folder);
    for (const entry of existsSync(kept) ? readdirSync(kept, { withFileTypes: true }) : []) {
      if (entry.isDirectory()) this.expect(join(folder, entry.name));
      else this.stamps.set(join(folder, entry.name), '');
    }
  }

  private removeChanged(folder: string): void {
    // A program may have made a folder read-only.
    chmodSync(join(this.dir, folder), 0o755);
    for (const entry of readdirSync(join(this.dir, folder), { withFileTypes: true })) {
      const name = join(folder, entry.name);
      const path = join(this.dir, name);
      if (entry.isDirectory()) this.removeChanged(name);
      if (this.stamps.get(name) !== (entry.isDirectory() ? null : stampOf(path)))
        rmSync(path, { recursive: true, force: true, maxRetries: 5 });
    }
  }

  private copyMissing(owner: number | undefined): void {
    const executables = new Set(this.layout.executables.map((it) => join(this.build.files, it)));
    for (const [name, stamp] of this.stamps) {
      const path = join(this.dir, name);
      if (existsSync(path)) continue;
      if (stamp === null) mkdirSync(path);
      else copyFileSync(join(this.build.dir, name), path, constants.COPYFILE_FICLONE);
      if (owner !== undefined) chownSync(path, owner, owner);
      if (stamp === null) continue;
      chmodSync(path, executables.has(name) ? 0o755 : 0o644);
      utimesSync(path, COPY_TIME, COPY_TIME);
      this.stamps.set(name, stampOf(path));
    }
  }
}

function stampOf(path: string): string {
  const { ino, mode, size, mtimeNs, ctimeNs } = lstatSync(path, { bigint: true });
  return `${ino} ${mode} ${size} ${mtimeNs} ${ctimeNs}`;
}
