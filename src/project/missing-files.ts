import { existsSync } from 'node:fs';
import { join, posix, resolve } from 'node:path';
import { fileError } from '../errors.js';
import type { Build } from '../formats/build.js';
import { isInside, relativePath, stat } from '../paths.js';
import type { Lookups } from '../runtimes/node/game-files.js';
import { CONFIG_FILES, type Project } from './project.js';
import { gitList } from './revision/git.js';

const MAX_NAMED = 5;

/** Throws, with the line to add, if the project has a file that the game asked for in vain. */
export async function refuseMissingFiles(
  build: Build,
  lookups: Lookups,
  { config, resultsDir }: Project,
): Promise<void> {
  const asked = build.revision
    ? lookups
    : lookups.filter(({ path }) => stat(join(build.root, path)));
  if (asked.length === 0) return;
  const { globSync, escapePath } = await import('tinyglobby');
  const matches = (patterns: string[]) =>
    globSync(patterns, {
      cwd: build.root,
      dot: true,
      ignore: ['**/node_modules/**', '**/.git/**'],
    });
  const { assets = [] } = config;
  const excluded = new Set(matches(assets.filter(isExclusion).map((it) => it.slice(1))));
  // A glob such as "levels/*.json" says which files of its folder count.
  const globs = assets.filter((it) => !isExclusion(it) && !stat(resolve(build.root, it)));
  const chosenFrom = new Set(matches(globs).map((file) => posix.dirname(file)));
  const ours = [relativePath(build.root, build.gameFile), ...CONFIG_FILES];
  const inBuild = (path: string) => existsSync(join(build.dir, build.files, path));

  const isMissing = (file: string, { path, access }: Lookups[number]): boolean => {
    if (excluded.has(file) || isInside(resultsDir, resolve(build.root, file))) return false;
    if (file === path) return !inBuild(file);
    const below = posix.relative(path, file).split('/');
    if (below.some((name) => name.startsWith('.')) || ours.includes(file)) return false;
    if (chosenFrom.has(posix.dirname(file))) return false;
    return !inBuild(access === 'tree' ? file : posix.join(path, below[0] as string));
  };

  const filesAt = (path: string) => {
    if (build.revision) return filesAtRevision(build, path);
    if (stat(join(build.root, path))?.isFile()) return [path];
    return matches([path === '' ? '**' : `${escapePath(path)}/**`]);
  };
  const missing: Lookups = [];
  for (const lookup of asked) {
    if ((await filesAt(lookup.path)).some((file) => isMissing(file, lookup))) missing.push(lookup);
  }
  if (missing.length === 0) return;
  const paths = [...new Set(missing.map(({ path }) => path || '.'))].slice(0, MAX_NAMED);
  const quoted = (prefix: string) => paths.map((path) => JSON.stringify(prefix + path)).join(', ');
  // A list takes the place of the whole folder, which a build of another runtime has without one.
  const kept = build.runtime && assets.every(isExclusion) ? '".", ' : '';
  throw fileError(
    `The game looked for ${paths.join(', ')}, and its build lacks what the project has there, so it would not play as it does for you.\n` +
      `Add assets: [${kept}${quoted('')}] to runback.config.ts, or assets: [${quoted('!')}] to play without.`,
  );
}

function isExclusion(pattern: string): boolean {
  return pattern.startsWith('!');
}

function filesAtRevision({ root, revision }: Build, path: string): Promise<string[]> {
  const args = ['--literal-pathspecs', 'ls-tree', '-rz', '--name-only', `${revision}`, '--'];
  // Git refuses a path above the repository, where the revision has no files.
  return gitList(root, [...args, `./${path}`]).catch(() => []);
}
