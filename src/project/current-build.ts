// File stamps show when the last build is still current, so a warm start never loads esbuild.
import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Build } from '../formats/build.js';
import { hash } from '../state/hash.js';
import { replaceFile, tryReadJson } from '../store/files.js';
import { changedSince, dependencies, stamp } from './file-stamps.js';
import type { GameSource } from './project.js';
import { readBuild } from './read-build.js';

interface Stamps {
  build: string;
  stamps: Record<string, string>;
}

export async function currentBuild(source: GameSource, buildsDir: string): Promise<Build> {
  // This file's name in dist/ changes whenever the code that bundles does.
  const key = hash([import.meta.filename, JSON.stringify(source)]);
  const stampsFile = join(buildsDir, '.stamps', `${key}.json`);
  const known = tryReadJson<Stamps>(stampsFile);
  const unchanged =
    known && Object.entries(known.stamps).every(([path, old]) => stamp(path) === old);
  const kept = unchanged ? readBuild(buildsDir, known.build) : undefined;
  if (kept?.gameFile === source.file && !kept.revision) return { ...kept, current: true };

  const { makeBuild } = await import('./make-build.js');
  const startedAt = Date.now();
  const { build, inputs } = await makeBuild(source, buildsDir);
  const paths = inputs && dependencies(inputs, source.root);
  const stamps = paths && Object.fromEntries(paths.map((path) => [path, stamp(path)]));
  // A file saved during the build may or may not be in it.
  if (stamps && !paths.some((path) => changedSince(path, startedAt))) {
    mkdirSync(dirname(stampsFile), { recursive: true });
    replaceFile(stampsFile, JSON.stringify({ build: build.hash, stamps } satisfies Stamps));
  }
  return { ...build, current: true };
}
