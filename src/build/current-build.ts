// Knows from file stamps when the last build still stands, so that a warm start never loads esbuild.
import { mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { hash } from '../state/hash.js';
import { replaceFile } from '../store/files.js';
import { VERSION } from '../version.js';
import { type Build, readBuild } from './build.js';
import { ancestors } from './paths.js';
import type { GameSource } from './project.js';

interface Stamps {
  build: string;
  /** By path. A folder's stamp is its list of names, since a new file can change what an import means. */
  stamps: Record<string, string>;
}

const SETTINGS_FILE = /^(package|[jt]sconfig.*)\.json$/;

export async function currentBuild(source: GameSource, buildsDir: string): Promise<Build> {
  const key = hash([VERSION, JSON.stringify(source)]);
  const stampsFile = join(stampsDir(buildsDir), `${key}.json`);
  const known = readStamps(stampsFile);
  const stands = known && Object.entries(known.stamps).every(([path, old]) => stamp(path) === old);
  const kept = stands ? readBuild(buildsDir, known.build) : undefined;
  if (kept) return kept;

  const { makeBuild } = await import('./make-build.js');
  const startedAt = Date.now();
  const { build, inputs } = await makeBuild(source, buildsDir);
  const paths = inputs && dependencies(inputs);
  // A file saved during the build may or may not be in it.
  if (paths && !inputs.some((path) => changedSince(path, startedAt))) {
    const stamps = Object.fromEntries(paths.map((path) => [path, stamp(path)]));
    mkdirSync(stampsDir(buildsDir), { recursive: true });
    replaceFile(stampsFile, JSON.stringify({ build: build.hash, stamps } satisfies Stamps));
  }
  return build;
}

function stampsDir(buildsDir: string): string {
  return join(buildsDir, '.stamps');
}

function readStamps(file: string): Stamps | undefined {
  try {
    return JSON.parse(readFileSync(file, 'utf8'));
  } catch {
    return undefined;
  }
}

function dependencies(inputs: string[]): string[] {
  const own = inputs.filter((path) => !path.includes('node_modules'));
  const folders = [...new Set(own.map((path) => dirname(path)))];
  const above = [...new Set(folders.flatMap(ancestors))];
  const settings = above.flatMap((dir) => [
    ...['package.json', 'tsconfig.json', 'node_modules'].map((name) => join(dir, name)),
    ...listFolder(dir)
      .filter((name) => SETTINGS_FILE.test(name))
      .map((name) => join(dir, name)),
  ]);
  return [...new Set([...inputs, ...folders, ...settings])];
}

function listFolder(dir: string): string[] {
  try {
    return readdirSync(dir).filter((name) => !name.startsWith('.'));
  } catch {
    return [];
  }
}

function stamp(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return '';
  // The inode tells apart two versions of a package that a link points to in turn.
  if (stats.isDirectory()) return hash([stats.ino, listFolder(path)]);
  return `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;
}

/** With a margin, since a file system's clock ticks coarsely. */
function changedSince(path: string, time: number): boolean {
  return (statSync(path, { throwIfNoEntry: false })?.ctimeMs ?? 0) > time - 10;
}
