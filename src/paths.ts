import { existsSync, realpathSync, type Stats, statSync } from 'node:fs';
import { basename, dirname, join, relative, sep } from 'node:path';

/** This code runs from `dist/`, one level below Runback's own folder. */
export const PACKAGE_DIR = dirname(import.meta.dirname);

/** The path has forward slashes, so that a build is the same on every system. */
export function relativePath(from: string, to: string): string {
  return relative(from, to).split(sep).join('/');
}

/** The list starts with `dir` itself. */
export function ancestors(dir: string): string[] {
  return dirname(dir) === dir ? [dir] : [dir, ...ancestors(dirname(dir))];
}

export function isInside(dir: string, path: string): boolean {
  return path === dir || path.startsWith(join(dir, sep));
}

/** Returns `undefined` for a path that is missing, leads through a file, or may not be read. */
export function stat(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Resolves the links among a path's folders, as esbuild and git do. The path need not exist. */
export function inRealFolder(path: string): string {
  const dir = dirname(path);
  if (dir === path) return path;
  return join(stat(dir) ? realpathSync(dir) : inRealFolder(dir), basename(path));
}

export function isExecutable(path: string): boolean {
  return ((stat(path)?.mode ?? 0) & 0o100) !== 0;
}

export function findUpward(dir: string, names: string[]): string | undefined {
  return ancestors(dir)
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find((file) => existsSync(file));
}

/** A compiled program runs only on the system that it was built on. */
export const SYSTEM = `${process.platform}-${process.arch}`;
