// A build on disk: `builds/<hash>/` holds game.js, game.js.map, build.json and files/.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileError } from '../errors.js';

export interface BuildInfo {
  schema: number;
  hash: string;
  /** Leaves out line numbers: equal for two builds that differ only in comments or layout. */
  codeHash: string;
  /** Where the adapter and the project lay when it was built. Not part of the hash. */
  gameFile: string;
  root: string;
  /** The folder inside the build that stands in for the project. */
  files: string;
  /** Packages left out of the bundle, which are loaded from the project. */
  external: string[];
  builtAt: string;
  /** The commit, while it was last built from a git revision that differs from the working tree. */
  revision?: string;
}

export interface Build extends BuildInfo {
  dir: string;
  /** It was made from the project as it is now. */
  current?: boolean;
}

export const SCRIPT_FILE = 'game.js';
export const MAP_FILE = 'game.js.map';
export const INFO_FILE = 'build.json';

/** Matches the path of one of zod's files. They are slow to evaluate, so each worker does so once. */
export const ZOD = /(^|[\\/])node_modules[\\/]zod[\\/]/;

export function readBuild(buildsDir: string, hash: string): Build | undefined {
  const dir = join(buildsDir, hash);
  // A record may come from someone else's file, and its hash must not lead out of the folder.
  if (!/^[0-9a-f]+$/.test(hash) || !existsSync(join(dir, SCRIPT_FILE))) return undefined;
  try {
    return { ...JSON.parse(readFileSync(join(dir, INFO_FILE), 'utf8')), dir };
  } catch {
    throw fileError(`The build in ${dir} is damaged. Delete that folder, and build it again.`);
  }
}

/** As esbuild reads `external`: a package with its subpaths, or a pattern with one `*`. */
export function isExternal(name: string, patterns: string[]): boolean {
  return patterns.some((pattern) => {
    const [before = '', after] = pattern.split('*');
    if (after !== undefined) return name.startsWith(before) && name.endsWith(after);
    return name === pattern || name.startsWith(`${pattern}/`);
  });
}
