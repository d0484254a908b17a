// Finds the files that the config's `assets` lists.
import { dirname, resolve } from 'node:path';
import { escapePath, globSync } from 'tinyglobby';
import { fileError } from '../errors.js';
import { ancestors, relativePath, stat } from '../paths.js';
import type { GameSource } from './project.js';

export function listedAssets(source: GameSource, buildsDir: string): string[] {
  return source.assets
    .filter((pattern) => !pattern.startsWith('!'))
    .flatMap((pattern) => {
      const files = assetsMatching(pattern, source, buildsDir);
      if (files.length > 0) return files;
      throw fileError(
        `assets lists "${pattern}", which matches no file under ${source.root}. Mend it in the config.`,
      );
    });
}

export function assetsMatching(pattern: string, { assets, root }: GameSource, buildsDir: string) {
  const results = dirname(buildsDir);
  const ignore = [
    ...assets.filter((it) => it.startsWith('!')).map((it) => it.slice(1)),
    // Results change with every run, so as assets they would make a new build each time.
    `${escapePath(relativePath(root, ancestors(root).includes(results) ? buildsDir : results))}/**`,
  ];
  // A real name may hold brackets, which a glob would read as its own.
  const glob = stat(resolve(root, pattern)) ? escapePath(pattern) : pattern;
  return globSync(glob, { cwd: root, ignore }).map((file) => resolve(root, file));
}
