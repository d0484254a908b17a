import { realpathSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import { stat } from '../../paths.js';
import { foldName } from '../../runtimes/page/site-paths.js';
import { listFolder } from '../file-stamps.js';
import { isPlainlyInside } from '../folder/folder-files.js';

/** Gives a path from `root` as the disk spells it, in whatever letter case it was written. */
export function findFile(root: string, path: string): string | undefined {
  const found: string[] = [];
  for (const part of path.split('/')) {
    const dir = join(root, ...found);
    // A listing has no dot names, so no dot file is found.
    const names = part === '..' || part === '.' ? [part] : listFolder(dir).map(([name]) => name);
    const name = names.includes(part) ? part : names.find((it) => foldName(it) === foldName(part));
    if (name === undefined) return undefined;
    found.push(name);
  }
  return stat(join(root, ...found))?.isFile() ? found.join('/') : undefined;
}

/** Says whether a link takes a path out of the project. Package managers' links are meant to. */
export function linksOut(root: string, path: string): boolean {
  const file = resolve(root, path);
  if (file.split(sep).includes('node_modules')) return false;
  const real = realpathSync.native(file);
  // A path that climbs has left the project in the open, and may lead anywhere below where it turns.
  const home = realpathSync.native(resolve(root, /^(\.\.\/)*/.exec(path)?.[0] ?? ''));
  return !isPlainlyInside(home, real);
}
