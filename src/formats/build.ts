// A build on disk: `builds/<hash>/` holds game.js, game.js.map, build.json and files/.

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
