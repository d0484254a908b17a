import { existsSync, realpathSync, type Stats, statSync } from 'node:fs';
import { basename, dirname, join, type PlatformPath, relative, sep } from 'node:path';

/** This code runs from `dist/`, one level below Runback's own folder. */
export const PACKAGE_DIR = realpathSync.native(dirname(import.meta.dirname));

/** The path has forward slashes, so that a build is the same on every system. */
export function relativePath(from: string, to: string): string {
  return relative(from, to).split(sep).join('/');
}

/** The list starts with `dir` itself. */
export function ancestors(dir: string): string[] {
  return dirname(dir) === dir ? [dir] : [dir, ...ancestors(dirname(dir))];
}

type PathRules = Pick<PlatformPath, 'join' | 'sep'>;
const OWN_RULES: PathRules = { join, sep };

/** Windows takes a path in any letter case, and an editor may start a terminal in `c:\`. */
export function isInside(dir: string, path: string, rules = OWN_RULES): boolean {
  const [outer, inner] = rules.sep === '/' ? [dir, path] : [dir.toLowerCase(), path.toLowerCase()];
  return inner === outer || inner.startsWith(rules.join(outer, rules.sep));
}

/** Writes `start` for `dir` and its separator wherever a text names them. What follows gets forward slashes. */
export function replaceFolder(text: string, dir: string, start: string, rules = OWN_RULES): string {
  if (rules.sep === '/') return text.replaceAll(`${dir}/`, start);
  // A URL has forward slashes, and JSON doubles a backslash.
  const folder = dir.replace(/[$()+.?[\]^{}]|\\+/g, (it) =>
    it[0] === '\\' ? '[\\\\/]+' : `\\${it}`,
  );
  const path = new RegExp(
    String.raw`(?:\\+\?\\+)?${folder}[\\/]+((?:(?![a-z]:[\\/])[^\n"':<>|])*)`,
    'gi',
  );
  return text.replace(path, (_, rest: string) => start + rest.replace(/\\+/g, '/'));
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
  return join(stat(dir) ? realpathSync.native(dir) : inRealFolder(dir), basename(path));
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
