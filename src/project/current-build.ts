// Knows from file stamps when the last build still stands, so that a warm start never loads esbuild.
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Build } from '../formats/build.js';
import { hash } from '../state/hash.js';
import { replaceFile } from '../store/files.js';
import { changedSince, dependencies, stamp } from './file-stamps.js';
import type { GameSource } from './project.js';
import { readBuild } from './read-build.js';

interface Stamps {
  build: string;
  /** By path. */
  stamps: Record<string, string>;
}

export async function currentBuild(source: GameSource, buildsDir: string): Promise<Build> {
  // This file's name in dist/ changes whenever the code that bundles does.
  const key = hash([import.meta.filename, JSON.stringify(source)]);
  const stampsFile = join(stampsDir(buildsDir), `${key}.json`);
  const known = readStamps(stampsFile);
  const stands = known && Object.entries(known.stamps).every(([path, old]) => stamp(path) === old);
  const kept = stands ? readBuild(buildsDir, known.build) : undefined;
  if (kept?.gameFile === source.file && !kept.revision) return { ...kept, current: true };

  const { makeBuild } = await import('./make-build.js');
  const startedAt = Date.now();
  const { build, inputs } = await makeBuild(source, buildsDir);
  const paths = inputs && dependencies(inputs, source.root);
  const stamps = paths && Object.fromEntries(paths.map((path) => [path, stamp(path)]));
  // A file saved during the build may or may not be in it.
  if (stamps && !paths.some((path) => changedSince(path, startedAt))) {
    mkdirSync(stampsDir(buildsDir), { recursive: true });
    replaceFile(stampsFile, JSON.stringify({ build: build.hash, stamps } satisfies Stamps));
  }
  return { ...build, current: true };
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
