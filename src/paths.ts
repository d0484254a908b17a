import { existsSync, type Stats, statSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';

/** Runback's own folder. This code runs from `dist/`, one level below it. */
export const PACKAGE_DIR = dirname(import.meta.dirname);

/** With forward slashes, so that a build is the same on every system. */
export function relativePath(from: string, to: string): string {
  return relative(from, to).split(sep).join('/');
}

/** `dir` and every folder above it. */
export function ancestors(dir: string): string[] {
  return dirname(dir) === dir ? [dir] : [dir, ...ancestors(dirname(dir))];
}

export function isInside(dir: string, path: string): boolean {
  return path === dir || path.startsWith(join(dir, sep));
}

/** Nothing for a path that is missing, leads through a file, or may not be read. */
export function stat(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export function findUpward(dir: string, names: string[]): string | undefined {
  return ancestors(dir)
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find((file) => existsSync(file));
}
