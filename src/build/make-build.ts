import { randomUUID } from 'node:crypto';
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { escapePath, globSync } from 'tinyglobby';
import { fileError } from '../errors.js';
import { SCHEMA } from '../play/record.js';
import { replaceFile } from '../store/files.js';
import {
  type Build,
  type BuildInfo,
  INFO_FILE,
  MAP_FILE,
  readBuild,
  SCRIPT_FILE,
} from './build.js';
import { type Bundle, bundleGame, ENV_FILES } from './bundle.js';
import { hashBuild } from './hash-build.js';
import { ancestors, relativePath, stat } from './paths.js';
import type { GameSource } from './project.js';

export interface Made {
  build: Build;
  /** The files that it depends on, or nothing where plugins or globs could add to them. */
  inputs: string[] | undefined;
}

export async function makeBuild(source: GameSource, buildsDir: string): Promise<Made> {
  const { file, root } = source;
  const bundle = await bundleGame(file, root, source.bundle);
  const named = [...bundle.named];
  const assetFiles = [
    ...new Set([
      ...named.filter((path) => stat(path)?.isFile()),
      ...listedAssets(source, buildsDir),
    ]),
  ];
  const assets = new Map(
    assetFiles.sort().map((asset) => [relativePath(root, asset), readFileSync(asset)]),
  );
  const located = [...bundle.sources].map((path) => relativePath(root, path));
  const external = source.bundle?.external ?? [];
  const info: BuildInfo = {
    schema: SCHEMA,
    ...hashBuild(bundle, assets, external),
    gameFile: file,
    root,
    files: filesFolder([...assets.keys(), ...located]),
    external,
    builtAt: new Date().toISOString(),
  };
  const kept = readBuild(buildsDir, info.hash);
  if (!kept) writeBuild(buildsDir, info, bundle, assets);
  else if (kept.gameFile !== file || kept.root !== root) {
    // The checkout has moved, and external packages are loaded from it.
    const { dir, ...old } = kept;
    replaceFile(join(dir, INFO_FILE), JSON.stringify({ ...old, gameFile: file, root }, null, 2));
  }
  const open = bundle.usesGlob || source.assets.length > 0 || source.bundle?.plugins?.length;
  const envFiles = ENV_FILES.map((name) => join(root, name));
  return {
    build: readBuild(buildsDir, info.hash) as Build,
    inputs: open ? undefined : [...bundle.inputs, ...named, ...envFiles],
  };
}

function listedAssets({ assets, root }: GameSource, buildsDir: string): string[] {
  const results = dirname(buildsDir);
  const ignore = [
    ...assets.filter((pattern) => pattern.startsWith('!')).map((pattern) => pattern.slice(1)),
    // Results change with every run, so as assets they would make a new build each time.
    `${escapePath(relativePath(root, ancestors(root).includes(results) ? buildsDir : results))}/**`,
  ];
  return assets
    .filter((pattern) => !pattern.startsWith('!'))
    .flatMap((pattern) => {
      // A real name may hold brackets, which a glob would read as its own.
      const glob = stat(resolve(root, pattern)) ? escapePath(pattern) : pattern;
      const files = globSync(glob, { cwd: root, ignore });
      if (files.length > 0) return files.map((file) => resolve(root, file));
      throw fileError(
        `assets lists "${pattern}", which matches no file under ${root}. Mend it in the config.`,
      );
    });
}

/** Deep enough that a path which climbs out of the project stays inside the build. */
function filesFolder(paths: string[]): string {
  const climb = Math.max(0, ...paths.map((path) => path.split('/').lastIndexOf('..') + 1));
  return `files${'/_'.repeat(climb)}`;
}

function writeBuild(
  buildsDir: string,
  info: BuildInfo,
  bundle: Bundle,
  assets: Map<string, Buffer>,
) {
  const draft = join(buildsDir, `.${randomUUID()}`);
  mkdirSync(join(draft, info.files), { recursive: true });
  try {
    // `${__dirname}/../data` only resolves where the first folder exists.
    for (const source of bundle.sources) {
      mkdirSync(join(draft, info.files, relativePath(info.root, dirname(source))), {
        recursive: true,
      });
    }
    for (const [path, bytes] of assets) {
      const target = join(draft, info.files, path);
      mkdirSync(dirname(target), { recursive: true });
      writeFileSync(target, bytes);
    }
    writeFileSync(join(draft, SCRIPT_FILE), bundle.code);
    writeFileSync(join(draft, MAP_FILE), bundle.map);
    writeFileSync(join(draft, INFO_FILE), JSON.stringify(info, null, 2));
    renameSync(draft, join(buildsDir, info.hash));
  } catch (error) {
    rmSync(draft, { recursive: true, force: true });
    // Another command may have made the same build first.
    if (!readBuild(buildsDir, info.hash)) throw error;
  }
}
