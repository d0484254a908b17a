import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { fileError, messageOf, usageError } from '../errors.js';
import { PACKAGE_DIR } from '../paths.js';
import { CONFIG_FILES, GAME_FILES, pageIn } from '../project/project.js';

export interface InitOptions {
  /** Write this file. Default: `runback.game.ts`. */
  game?: string;
  /** Write a linked program in this language, with its client and its adapter. */
  language?: 'python' | 'cpp';
  cwd?: string;
}

export interface InitResult {
  file: string;
  /** The adapter is for this page, which lay beside it. */
  page?: string;
  /** A linked program has these files too, of which the first is the game. */
  others?: string[];
}

/** The paths are from the starters' folder. */
const PROGRAM_FILES = {
  python: ['python/game.py', '../clients/runback.py'],
  cpp: ['cpp/game.cpp', '../clients/runback.hpp', 'cpp/Makefile', 'cpp/runback.config.ts'],
};

/** Writes a small working game to edit, or an adapter for the folder's page. It overwrites nothing. */
export async function init({ game, language, cwd = '.' }: InitOptions = {}): Promise<InitResult> {
  // A new runback.game.ts would also hide a runback.game.js.
  const candidates = (game === undefined ? GAME_FILES : [game]).map((name) => resolve(cwd, name));
  const file = candidates[0] as string;
  const existing = candidates.find((path) => existsSync(path));
  if (existing) {
    throw usageError(
      `${existing} already exists, and is left as it is. Play it with \`runback start\`.`,
    );
  }
  if (!/\.[cm]?[jt]s$/.test(file)) throw usageError(`${game} must end in .ts or .js.`);
  const folder = dirname(file);
  const page = language ? undefined : pageIn(folder);
  const adapter = language ? `${language}/runback.game.ts` : 'runback.game.ts';
  const others = (language ? PROGRAM_FILES[language] : []).map(
    (name) => [join(folder, basename(name)), starter(name)] as const,
  );
  // Another name for the config would be hidden, or would hide this one.
  const taken = others
    .flatMap(([path]) =>
      path.endsWith('.config.ts') ? CONFIG_FILES.map((it) => join(folder, it)) : path,
    )
    .find((path) => existsSync(path));
  if (taken)
    throw usageError(`${taken} already exists, and nothing was written. Use an empty folder.`);
  const files = [...others, [file, page ? pageAdapter(page) : starter(adapter)] as const];
  for (const [path, text] of files) {
    try {
      mkdirSync(folder, { recursive: true });
      writeFileSync(path, text, { flag: 'wx' });
    } catch (error) {
      throw fileError(`Cannot write ${path} (${messageOf(error)}). Name another file with --game.`);
    }
  }
  return { file, ...(page && { page }), ...(language && { others: others.map(([path]) => path) }) };
}

function starter(name: string): string {
  return readFileSync(join(PACKAGE_DIR, 'starter', name), 'utf8');
}

function pageAdapter(page: string): string {
  const quoted = (text: string) => `'${JSON.stringify(text).slice(1, -1).replaceAll("'", "\\'")}'`;
  return starter('page.game.ts')
    .replace("'index.html'", () => quoted(basename(page)))
    .replace("'my-game'", () => quoted(basename(dirname(page)) || 'my-game'));
}
