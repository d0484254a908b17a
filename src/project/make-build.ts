import { randomUUID } from 'node:crypto';
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { escapePath, globSync } from 'tinyglobby';
import { fileError } from '../errors.js';
import { type Build, type BuildInfo, INFO_FILE, MAP_FILE, SCRIPT_FILE } from '../formats/build.js';
import { SCHEMA } from '../formats/run-record.js';
import { ancestors, relativePath, stat } from '../paths.js';
import { replaceFile } from '../store/files.js';
import { type Bundle, bundleGame, ENV_FILES } from './bundle/bundle.js';
import { hashBuild } from './hash-build.js';
import type { GameSource } from './project.js';
import { readBuild } from './read-build.js';

/** A draft is a build that is not on disk yet. */
export interface BuildDraft {
  source: GameSource;
  bundle: Bundle;
  /** The keys are paths from the root. */
  assets: Map<string, Buffer>;
  hashes: Pick<BuildInfo, 'hash' | 'codeHash'>;
  files: string[];
}

type BuildOrigin = Pick<BuildInfo, 'gameFile' | 'root' | 'revision'>;

export async function draftBuild(source: GameSource, buildsDir: string): Promise<BuildDraft> {
  const { file, root } = source;
  const bundle = await bundleGame(file, root, source.bundle);
  const named = [...bundle.named];
  const namedFiles = named.filter((path) => stat(path)?.isFile());
  const assetFiles = [...new Set([...namedFiles, ...listedAssets(source, buildsDir)])];
  const assets = new Map(
    assetFiles.sort().map((asset) => [relativePath(root, asset), readFileSync(asset)]),
  );
  const envFiles = ENV_FILES.map((name) => join(root, name));
  return {
    source,
    bundle,
    assets,
    hashes: hashBuild(bundle, assets, source.bundle?.external ?? []),
    files: [...new Set([...bundle.inputs, ...named, ...assetFiles, ...envFiles])],
  };
}

export function keepBuild(draft: BuildDraft, buildsDir: string, origin: BuildOrigin): Build {
  const { source, bundle, assets, hashes } = draft;
  const { gameFile, root, revision } = origin;
  const kept = readBuild(buildsDir, hashes.hash);
  if (!kept) {
    const located = [...bundle.sources].map((path) => relativePath(source.root, path));
    const info: BuildInfo = {
      schema: SCHEMA,
      ...hashes,
      ...origin,
      files: filesFolder([...assets.keys(), ...located]),
      external: source.bundle?.external ?? [],
      builtAt: new Date().toISOString(),
    };
    writeBuild(buildsDir, info, draft);
  } else if (kept.gameFile !== gameFile || kept.root !== root || kept.revision !== revision) {
    // The checkout may have moved, and external packages are loaded from it.
    const { dir, ...old } = kept;
    const info = { ...old, gameFile, root, revision };
    replaceFile(join(dir, INFO_FILE), JSON.stringify(info, null, 2));
  }
  return readBuild(buildsDir, hashes.hash) as Build;
}

function listedAssets(source: GameSource, buildsDir: string): string[] {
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

/** The folder is deep enough that a path which climbs out of the project stays inside the build. */
function filesFolder(paths: string[]): string {
  const climb = Math.max(0, ...paths.map((path) => path.split('/').lastIndexOf('..') + 1));
  return `files${'/_'.repeat(climb)}`;
}

function writeBuild(buildsDir: string, info: BuildInfo, { source, bundle, assets }: BuildDraft) {
  const tempDir = join(buildsDir, `.${randomUUID()}`);
  mkdirSync(join(tempDir, info.files), { recursive: true });
  try {
    // `${__dirname}/../data` only resolves where the first folder exists.
    for (const file of bundle.sources) {
      const folder = relativePath(source.root, dirname(file));
      mkdirSync(join(tempDir, info.files, folder), { recursive: true });
    }
    for (const [path, bytes] of assets) {
      const target = join(tempDir, info.files, path);
      mkdirSync(dirname(target), { recursive: true });
      writeFileSync(target, bytes);
    }
    writeFileSync(join(tempDir, SCRIPT_FILE), bundle.code);
    writeFileSync(join(tempDir, MAP_FILE), bundle.map);
    writeFileSync(join(tempDir, INFO_FILE), JSON.stringify(info, null, 2));
    renameSync(tempDir, join(buildsDir, info.hash));
  } catch (error) {
    rmSync(tempDir, { recursive: true, force: true });
    // Another command may have made the same build first.
    if (!readBuild(buildsDir, info.hash)) throw error;
  }
}
