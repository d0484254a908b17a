// File stamps show when the last build is still current, so a warm start never loads esbuild.
import { existsSync, mkdirSync } from 'node:fs';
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

export async function currentBuild(
  source: GameSource,
  buildsDir: string,
  signal?: AbortSignal,
): Promise<Build> {
  if (source.prepare) await (await import('./prepare.js')).prepare(source, signal);
  const known = stampedHash(source, buildsDir);
  const kept = known === undefined ? undefined : readBuild(buildsDir, known);
  if (kept?.gameFile === source.file && !kept.revision) return { ...kept, current: true };

  const { draft, keepStamps } = await draftToday(source, buildsDir);
  const { keepBuild } = await import('./make-build.js');
  const build = keepBuild(draft, buildsDir, { gameFile: source.file, root: source.root });
  keepStamps();
  return { ...build, current: true };
}

/** Gives the hash that a build would have now. It keeps no build, and runs none of the game. */
export async function todaysHash(source: GameSource, buildsDir: string): Promise<string> {
  const known = stampedHash(source, buildsDir);
  if (known !== undefined) return known;
  const { draft, keepStamps } = await draftToday(source, buildsDir);
  try {
    if (existsSync(buildsDir)) keepStamps();
  } catch {
    // A results folder may be read-only.
  }
  return draft.hashes.hash;
}

function stampsFile(source: GameSource, buildsDir: string): string {
  // This file's name in dist/ changes whenever the code that bundles does.
  const key = hash([import.meta.filename, JSON.stringify(source)]);
  return join(buildsDir, '.stamps', `${key}.json`);
}

function stampedHash(source: GameSource, buildsDir: string): string | undefined {
  const known = tryReadJson<Stamps>(stampsFile(source, buildsDir));
  const unchanged =
    known && Object.entries(known.stamps).every(([path, old]) => stamp(path) === old);
  return unchanged ? known.build : undefined;
}

async function draftToday(source: GameSource, buildsDir: string) {
  const { draftBuild } = await import('./make-build.js');
  const startedAt = Date.now();
  const draft = await draftBuild(source, buildsDir);
  const keepStamps = () => {
    // Plugins or globs could add to the files that the build depends on.
    const usesGlob = draft.bundle.usesGlob || draft.site?.browser?.usesGlob;
    if (usesGlob || source.assets.length > 0 || source.bundle?.plugins?.length) return;
    const { watched = [] } = draft.site ?? draft.program ?? {};
    const paths = [...dependencies(draft.files, source.root), ...watched];
    const stamps = Object.fromEntries(paths.map((path) => [path, stamp(path)]));
    // A file saved during the build may or may not be in it.
    if (paths.some((path) => changedSince(path, startedAt))) return;
    const file = stampsFile(source, buildsDir);
    mkdirSync(dirname(file), { recursive: true });
    replaceFile(file, JSON.stringify({ build: draft.hashes.hash, stamps } satisfies Stamps));
  };
  return { draft, keepStamps };
}
