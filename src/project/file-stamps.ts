// Finds the paths that can change what a build holds, and takes a cheap stamp of each.
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';
import { ancestors, stat } from '../paths.js';
import { hash } from '../state/hash.js';

/** Returns the files that went in, and all that decides which file an import means. */
export function dependencies(inputs: string[], root: string): string[] {
  const above = (paths: string[]) => [...new Set(paths.map(dirname))].flatMap(ancestors);
  const own = inputs.filter((path) => !path.includes(`${sep}node_modules${sep}`));
  const outside = new Set(ancestors(root).slice(1));
  const folders = [...own.map(dirname), ...above(own).filter((dir) => !outside.has(dir))];
  const everyFolder = [...new Set(above(inputs))];
  const packages = everyFolder.map((dir) => join(dir, 'node_modules'));
  const scopes = packages.flatMap((dir) =>
    listFolder(dir)
      .filter(([name]) => name.startsWith('@'))
      .map(([name]) => join(dir, name)),
  );
  const settings = new Set(
    above(own).flatMap((dir) => [join(dir, 'tsconfig.json'), join(dir, 'jsconfig.json')]),
  );
  // A Set's loop also visits what it adds.
  for (const file of settings) for (const base of extendedBy(file)) settings.add(base);
  const manifests = everyFolder.map((dir) => join(dir, 'package.json'));
  return [...new Set([...inputs, ...folders, ...packages, ...scopes, ...settings, ...manifests])];
}

/** Returns every file that a tsconfig's `extends` may mean. */
function extendedBy(file: string): string[] {
  if (!stat(file)?.isFile()) return [];
  const names = [...readFileSync(file, 'utf8').matchAll(/"extends"\s*:\s*(\[[^\]]*\]|"[^"]*")/g)]
    .flatMap(([, value = '']) => [...value.matchAll(/"([^"]*)"/g)])
    .map(([, name = '']) => name);
  return names
    .flatMap((name) =>
      name.startsWith('.')
        ? resolve(dirname(file), name)
        : ancestors(dirname(file)).map((dir) => resolve(dir, 'node_modules', name)),
    )
    .flatMap((path) => [path, `${path}.json`, join(path, 'tsconfig.json')]);
}

/** A folder's stamp is its names and where its links lead, since either can redirect an import. */
export function stamp(path: string): string {
  const stats = stat(path);
  if (!stats) return '';
  if (stats.isDirectory()) return hash([stats.ino, listFolder(path)]);
  return `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;
}

/** The test has a margin, since a file system's clock ticks coarsely. */
export function changedSince(path: string, time: number): boolean {
  return (stat(path)?.ctimeMs ?? 0) > time - 10;
}

export function listFolder(dir: string): [name: string, target: string][] {
  try {
    return readdirSync(dir, { withFileTypes: true })
      .filter(({ name }) => !name.startsWith('.'))
      .map((entry) => [
        entry.name,
        entry.isSymbolicLink() ? readlinkSync(join(dir, entry.name)) : '',
      ]);
  } catch {
    return [];
  }
}
