// `builds/<hash>/` holds game.js, game.js.map, build.json and files/.

export interface BuildInfo {
  schema: number;
  hash: string;
  /** This hash is equal for two builds that differ only in comments or layout. */
  codeHash: string;
  /** The two paths are where the project lay when it was built. They are not hashed. */
  gameFile: string;
  root: string;
  /** This folder inside the build stands in for the project. */
  files: string;
  /** These packages are loaded from the project, and not bundled. */
  external: string[];
  builtAt: string;
  /**
   * The commit is set while the build was last made from a revision that differs from the working
   * tree.
   */
  revision?: string;
}

export interface Build extends BuildInfo {
  dir: string;
  /** The build was made from the project as it is now. */
  current?: boolean;
}

export const SCRIPT_FILE = 'game.js';
export const MAP_FILE = 'game.js.map';
export const INFO_FILE = 'build.json';
