// Gives a revision today's installed packages, and its own workspace packages.
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { ancestors, stat } from '../../paths.js';
import { tryReadJson } from '../../store/files.js';
import { listFolder } from '../file-stamps.js';
import type { OldTree } from './old-tree.js';

const LOCKFILES = [
  'package-lock.json',
  'npm-shrinkwrap.json',
  'pnpm-lock.yaml',
  'yarn.lock',
  'bun.lock',
  'bun.lockb',
];

export function foldersAbove(files: Iterable<string>): string[] {
  return [...new Set([...new Set([...files].map(dirname))].flatMap(ancestors))];
}

const entries = (dir: string) => listFolder(dir).map(([name]) => name);

/** What lies around the repository has no revision, and stays as it is today. */
export function linkSurroundings(tree: OldTree): void {
  for (const dir of ancestors(tree.top).slice(1)) {
    for (const path of entries(dir).map((name) => join(dir, name)))
      if (basename(path) !== 'node_modules' && stat(path)?.isDirectory()) tree.link(path, path);
  }
}

/** Each package gets a link, since one to all of node_modules leads back to today's workspaces. */
export function linkPackages(tree: OldTree): void {
  const workspaces = workspacesOf(tree);
  for (const dir of foldersAbove([...tree.files, ...tree.borrowed])) {
    const modules = join(dir, 'node_modules');
    const names = entries(modules).flatMap((name) =>
      name.startsWith('@') ? entries(join(modules, name)).map((it) => `${name}/${it}`) : name,
    );
    for (const name of names.filter((it) => stat(join(modules, it))?.isDirectory())) {
      const real = realpathSync.native(join(modules, name));
      const then = tree.has(join(real, 'package.json')) ? real : (workspaces.get(name) ?? real);
      tree.link(join(modules, name), tree.owns(real) ? tree.at(then) : real);
    }
  }
  // A workspace that has been removed or renamed since is in no install.
  for (const [name, dir] of workspaces) {
    const installed = ancestors(tree.top).some((it) => existsSync(join(it, 'node_modules', name)));
    if (!installed && packageName(dir) !== name)
      tree.link(join(tree.top, 'node_modules', name), tree.at(dir));
  }
}

function workspacesOf(tree: OldTree): Map<string, string> {
  const workspaces = new Map<string, string>();
  for (const file of tree.files) {
    if (basename(file) !== 'package.json' || !tree.owns(file)) continue;
    const name = packageName(tree.at(dirname(file)));
    if (name) workspaces.set(name, dirname(file));
  }
  return workspaces;
}

function packageName(dir: string): string | undefined {
  const name = tryReadJson<{ name?: unknown }>(join(dir, 'package.json'))?.name;
  return typeof name === 'string' && /^(@[\w.-]+\/)?\w[\w.-]*$/.test(name) ? name : undefined;
}

/** Looks only beside and above the game's files. */
export async function changedLockfiles(tree: OldTree, used: string[]): Promise<string[]> {
  const read = (path: string) =>
    stat(path)?.isFile() ? readFileSync(path, 'latin1').replaceAll('\r\n', '\n') : undefined;
  const lockfiles = foldersAbove(used)
    .filter((dir) => tree.owns(dir))
    .flatMap((dir) => LOCKFILES.map((name) => join(dir, name)))
    .filter((path) => !tree.isIgnored(path));
  await tree.contents.fill(lockfiles.map((path) => tree.at(path)));
  return lockfiles.filter((path) => read(path) !== read(tree.at(path)));
}
