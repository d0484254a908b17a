// `builds/<hash>/` holds game.js, game.js.map, build.json and files/.

/** Says how a page's build is served. */
export interface SiteLayout {
  /** This is the page's URL within the site, such as "/index.html?level=2". */
  page: string;
  /**
   * Each leads from a URL's path, or from "//host/path", to a path from the project's folder. A
   * prefix that ends in "/" leads to a folder. The first that finds a file answers.
   */
  mounts: [prefix: string, target: string][];
}

/** This folder of a page's files holds what was bundled for the browser, with source maps. */
export const BUNDLES_FOLDER = '.bundles';

/** Says how a program's build is run. Paths are from the project's folder. */
export interface ProgramLayout {
  /** The program starts in this folder, which is the adapter's. */
  folder: string;
  executables: string[];
  /** The build was made on this system, such as "linux-x64". It is not hashed. */
  system: string;
}

/** A game that runs in Node names no runtime. */
export type RuntimeName = 'page' | 'program';

export interface BuildInfo {
  schema: number;
  runtime?: RuntimeName;
  site?: SiteLayout;
  program?: ProgramLayout;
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
