// Decides which of today's files a revision gets: those it cannot have, and never a newer version
// of one that it has.
import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, extname, join } from 'node:path';
import { globSync } from 'tinyglobby';
import { fileError } from '../../errors.js';
import { ancestors, isExecutable, isInside, stat } from '../../paths.js';
import { gitList } from './git.js';
import type { OldTree } from './old-tree.js';
import { foldersAbove } from './packages.js';

const SETTINGS = ['tsconfig.json', 'jsconfig.json'];
const EXTENSIONS = ['.ts', '.tsx', '.mts', '.cts', '.js', '.jsx', '.mjs', '.cjs'];

function inAbsentModule(tree: OldTree, path: string): boolean {
  return tree.absentModules.some((dir) => isInside(dir, path));
}

/** `needs` is all that today's build depends on, and `read` the part of it that is game. */
export function borrowNeeds(tree: OldTree, needs: string[], read: string[]): void {
  const game = new Set(read);
  const folders = new Set(foldersAbove(tree.files));
  const hasSettings = (dir: string) =>
    ancestors(dir).some((above) => SETTINGS.some((name) => tree.files.has(join(above, name))));
  const isWanted = (path: string) => {
    if (!isInside(tree.top, path)) return true;
    if (!tree.owns(path)) return false;
    if (tree.isIgnored(path) || inAbsentModule(tree, path)) return true;
    if (game.has(path)) return false;
    if (!folders.has(dirname(path))) return true;
    if (SETTINGS.includes(basename(path))) return !hasSettings(dirname(path));
    // What is left is a file that a tsconfig extends.
    return basename(path) !== 'package.json';
  };
  for (const path of needs.filter(isWanted)) tree.borrow(path);
}

/** A program gets today's ignored files that `prepare` did not make, but never today's executable. */
export function borrowIgnoredData(tree: OldTree, paths: string[], isPrepared: boolean): void {
  const missing = paths.filter((path) => !tree.has(path));
  const compiled = missing.filter(isExecutable);
  if (compiled.length > 0 && !isPrepared) {
    throw fileError(
      `git ignores ${tree.names(compiled)}, and today's would hide every change. Add the command that compiles the game to runback.config.ts, as in prepare: "make".`,
    );
  }
  for (const path of missing) if (!isExecutable(path)) tree.borrow(path);
}

/** A revision may import generated code that today's game no longer does. */
export function borrowIgnoredCode(tree: OldTree, results: string): void {
  const ends = [...EXTENSIONS, '.json'];
  for (const path of [...tree.ignored, ...tree.absentModules]) {
    if (!tree.owns(path) || isInside(results, path)) continue;
    const files = stat(path)?.isDirectory()
      ? globSync('**', { cwd: path, ignore: ['**/node_modules/**'], followSymbolicLinks: false })
      : [''];
    for (const file of files.map((name) => join(path, name)))
      if (ends.includes(extname(file))) tree.borrow(file);
  }
}

/**
 * Borrows `entry`, and the new files that it reaches without passing through an old one. `data` is
 * the assets, of which those come along that a borrowed file names.
 */
export async function borrowWithImports(
  tree: OldTree,
  commit: string,
  entry: string,
  imports: Map<string, string[]>,
  data: string[] = [],
): Promise<string[]> {
  const formerPath = await formerPaths(tree, commit);
  const taken = new Set([entry]);
  // A Set's loop also visits what it adds.
  for (const file of taken) {
    const text = readFileSync(file, 'utf8');
    const named = data.filter((path) => text.includes(basename(path)));
    for (const path of [...(imports.get(file) ?? []), ...named]) {
      if (!tree.owns(path) || tree.has(path) || shadowsOldFile(tree, path)) continue;
      const former = formerPath(path);
      if (!former) taken.add(path);
      else {
        throw fileError(
          `Today's ${tree.names([file])} needs ${tree.names([path])}, which was ${tree.names([former])} then. ` +
            'Take a revision after that move, or add --base-game FILE with an adapter for the old paths.',
        );
      }
    }
  }
  for (const file of taken) tree.borrow(file);
  return [...taken];
}

/** Today's bot.ts would win an import of "./bot" over the revision's bot.js or bot/index.js. */
function shadowsOldFile(tree: OldTree, path: string): boolean {
  if (!EXTENSIONS.includes(extname(path))) return false;
  const stem = path.replace(/([\\/]index)?\.\w+$/, '');
  return EXTENSIONS.flatMap((end) => [stem + end, join(stem, `index${end}`)]).some(
    (other) => tree.files.has(other) && !existsSync(other),
  );
}

/** Returns a lookup of where a file lay at the revision, if it has moved since. */
async function formerPaths(tree: OldTree, commit: string) {
  const renames = ['diff-index', '-z', '-M', '--diff-filter=R', '--name-status', commit, '--'];
  const fields = await gitList(tree.top, renames);
  const moved = new Map<string, string>();
  for (let at = 0; at < fields.length; at += 3)
    moved.set(join(tree.top, fields[at + 2] as string), join(tree.top, fields[at + 1] as string));
  // Git does not see a move that is not staged.
  const gone = [...tree.files].filter((path) => !existsSync(path));
  return (path: string) =>
    moved.get(path) ??
    gone.find((old) => basename(old) === basename(path) && !/^index\./.test(basename(path)));
}
