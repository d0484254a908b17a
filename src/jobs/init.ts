import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { fileError, messageOf, usageError } from '../errors.js';
import { PACKAGE_DIR } from '../paths.js';
import { GAME_FILES, pageIn } from '../project/project.js';

export interface InitOptions {
  /** Write this file. Default: `runback.game.ts`. */
  game?: string;
  cwd?: string;
}

export interface InitResult {
  file: string;
  /** The adapter is for this page, which lay beside it. */
  page?: string;
}

/** Writes a small working game to edit, or an adapter for the folder's page. It overwrites nothing. */
export async function init({ game, cwd = '.' }: InitOptions = {}): Promise<InitResult> {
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
  const page = pageIn(dirname(file));
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, page ? pageAdapter(page) : starter('runback.game.ts'), { flag: 'wx' });
  } catch (error) {
    throw fileError(`Cannot write ${file} (${messageOf(error)}). Name another file with --game.`);
  }
  return { file, ...(page && { page }) };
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
