import { existsSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { fileError, RunbackError, type Warning } from '../errors.js';
import type { Config } from '../game/config.js';
import { didYouMean, matchName } from '../game/nearest.js';
import { findUpward, inRealFolder, PACKAGE_DIR, stat } from '../paths.js';
import { listFolder } from './file-stamps.js';

export interface ProjectOptions {
  /** Name an adapter's file, an HTML page or a bundled game. Default: `runback.game.ts`, searched upward. */
  game?: string;
  /** Default: `RUNBACK_DIR`, the config's `results`, then `.runback`. */
  results?: string;
  /** Relative paths start here. Default: the process's working folder. */
  cwd?: string;
}

export interface GameSource {
  file: string;
  /** Paths inside the build are relative to this folder. */
  root: string;
  assets: string[];
  bundle: Config['bundle'];
  prepare?: Config['prepare'];
  /** The files are a git revision's, so none of them is ignored. */
  isRevision?: boolean;
  /** These fill in a revision's files as esbuild loads them. */
  revisionPlugins?: NonNullable<Config['bundle']>['plugins'];
}

export interface Project {
  config: Config;
  resultsDir: string;
  /** Returns `undefined` if no game was named or found, and throws if a named one is missing. */
  findGame(): GameSource | undefined;
  /** Returns `undefined` if this adapter's file is gone, or belongs to another config. */
  gameAt(file: string): GameSource | undefined;
}

const named = (stem: string) => ['ts', 'mts', 'js', 'mjs', 'cjs'].map((end) => `${stem}.${end}`);
export const GAME_FILES = named('runback.game');
export const CONFIG_FILES = named('runback.config');
/** A page is a game by itself, for which Runback writes the adapter. */
export const PAGE_FILE = /\.html?$/i;
const INDEX_PAGE = 'index.html';
const BUNDLED_DIR = join(PACKAGE_DIR, 'games');

/** The Deck keeps its results folder through this, when a config that did load stops loading. */
const lastResults = new Map<string, string | undefined>();

export async function openProject(options: ProjectOptions): Promise<Project> {
  const { configFile } = locate(options);
  if (!configFile) return projectOf(options, {});
  const config = await (await import('./read-config.js')).readConfig(configFile);
  lastResults.set(configFile, config.results);
  return projectOf(options, config);
}

/** As `openProject`, but a broken config gives a project with results and no game. */
export async function openResults(
  options: ProjectOptions & { onWarning?(warning: Warning): void },
): Promise<Project> {
  try {
    return await openProject(options);
  } catch (error) {
    const { configFile } = locate(options);
    if (!(error instanceof RunbackError) || !configFile) throw error;
    const isKnown = options.results || process.env.RUNBACK_DIR || lastResults.has(configFile);
    const results = isKnown ? lastResults.get(configFile) : resultsInText(configFile);
    const project = projectOf(options, { results: results ?? undefined });
    if (!isKnown) {
      if (results === null || !existsSync(project.resultsDir)) {
        throw fileError(
          `${error.message}\nUntil it is mended, name the results folder with --results DIR.`,
        );
      }
      const message = `${error.message}\nUntil it is mended, results are read from ${project.resultsDir}. --results DIR names another folder.`;
      options.onWarning?.({ code: 'config_broken', message });
    }
    const noGame = () => {
      throw error;
    };
    return { ...project, findGame: noGame, gameAt: noGame };
  }
}

/** Reads `results` from a config that cannot run. Null means that it is set, but not to plain text. */
function resultsInText(configFile: string): string | null | undefined {
  const text = readFileSync(configFile, 'utf8').replace(/^\s*\/\/.*/gm, '');
  const plain = /\bresults['"]?\s*:\s*(['"])([^'"\\\n]+)\1(?!\s*\+)/.exec(text)?.[2];
  return plain ?? (/\bresults\b/.test(text) ? null : undefined);
}

function locate(options: ProjectOptions) {
  const cwd = resolve(options.cwd ?? '.');
  const bundled = options.game === undefined ? undefined : bundledGame(options.game, cwd);
  const given = options.game === undefined || bundled ? undefined : resolve(cwd, options.game);
  const configFile = (given && findUpward(given, CONFIG_FILES)) ?? findUpward(cwd, CONFIG_FILES);
  return { cwd, bundled, given, configFile: configFile && inRealFolder(configFile) };
}

function projectOf(options: ProjectOptions, config: Config): Project {
  const { cwd, bundled, given, configFile } = locate(options);
  const configDir = configFile && dirname(configFile);
  const fromConfig = (path?: string) => path && resolve(configDir as string, path);

  const home = findUpward(cwd, [...CONFIG_FILES, ...GAME_FILES]);
  const results = options.results || process.env.RUNBACK_DIR;
  const resultsDir = results
    ? resolve(cwd, results)
    : (fromConfig(config.results) ?? join(home ? dirname(home) : cwd, '.runback'));

  const bundledAt = (file: string) => ({
    file,
    root: dirname(file),
    assets: [],
    bundle: undefined,
  });
  const ownAt = (file: string) => {
    const root = configDir ?? dirname(file);
    return {
      file,
      root,
      assets: config.assets ?? [],
      bundle: config.bundle,
      prepare: config.prepare,
    };
  };
  const findGame = (): GameSource | undefined => {
    const name = options.game ?? config.game;
    const ours = name && bundledGame(name, given || bundled ? cwd : (configDir as string));
    if (ours) return bundledAt(ours);
    const path = given ?? fromConfig(config.game) ?? findUpward(cwd, GAME_FILES) ?? pageIn(cwd);
    if (path === undefined) return undefined;
    return ownAt(realpathSync.native(needGameFile(path, name ?? path)));
  };
  const gameAt = (file: string) => {
    if (!existsSync(file)) return undefined;
    if (dirname(dirname(file)) === BUNDLED_DIR) return bundledAt(file);
    const own = findUpward(file, CONFIG_FILES);
    const isOurs =
      !own || (configFile && realpathSync.native(own) === realpathSync.native(configFile));
    return isOurs ? ownAt(file) : undefined;
  };
  return { config, resultsDir: inRealFolder(resultsDir), findGame, gameAt };
}

export function needGame(project: Project): GameSource {
  const source = project.findGame();
  if (source) return source;
  throw fileError(
    'There is no runback.game.ts in this folder or above it. ' +
      'Run `runback init` to write one, or name a game with --game FILE.',
  );
}

export function bundledGames(): string[] {
  return existsSync(BUNDLED_DIR) ? readdirSync(BUNDLED_DIR) : [];
}

/** A file of the user's by the same name comes first. */
function bundledGame(typed: string, dir: string): string | undefined {
  const name = matchName(typed, bundledGames());
  if (name === undefined || stat(join(dir, typed))?.isFile()) return undefined;
  return join(BUNDLED_DIR, name, 'runback.game.ts');
}

/** Gives the folder's index.html, in any letter case. */
export function pageIn(dir: string): string | undefined {
  const name = listFolder(dir).find(([it]) => it.toLowerCase() === INDEX_PAGE)?.[0];
  return name && join(dir, name);
}

function needGameFile(path: string, typed: string): string {
  const isFolder = stat(path)?.isDirectory();
  const file = isFolder
    ? (GAME_FILES.map((name) => join(path, name)).find(existsSync) ?? pageIn(path))
    : [path].find(existsSync);
  if (file) return file;
  if (isFolder)
    throw fileError(`${path} holds no runback.game.ts. Name the adapter's file, or an HTML page.`);
  if (/^https?:\/\//.test(typed))
    throw fileError(`${typed} is an address, and a page has no network. Name its HTML file.`);
  const siblings = existsSync(dirname(path)) ? readdirSync(dirname(path)) : [];
  const candidates = [
    ...bundledGames(),
    ...siblings.filter((it) => /\.([cm]?[jt]sx?|html?)$/i.test(it)),
  ];
  const advice = didYouMean(typed.split(/[\\/]/).at(-1) as string, candidates);
  throw fileError(`The game ${path} does not exist. ${advice || 'Check the path.'}`);
}
