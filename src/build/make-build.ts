import { createHash, randomUUID } from 'node:crypto';
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { globSync } from 'tinyglobby';
import { fileError } from '../errors.js';
import { SCHEMA } from '../play/record.js';
import {
  type Build,
  type BuildInfo,
  INFO_FILE,
  MAP_FILE,
  readBuild,
  SCRIPT_FILE,
} from './build.js';
import { type Bundle, bundleGame, ENV_FILES } from './bundle.js';
import { relativePath } from './paths.js';
import type { GameSource } from './project.js';

export interface Made {
  build: Build;
  /** The files that it depends on, or nothing where plugins or globs could add to them. */
  inputs: string[] | undefined;
}

export async function makeBuild(source: GameSource, buildsDir: string): Promise<Made> {
  const { file, root } = source;
  const bundle = await bundleGame(file, root, source.bundle);
  const assetFiles = [...new Set([...bundle.assets, ...listedAssets(source, buildsDir)])];
  const assets = new Map(
    assetFiles.sort().map((asset) => [relativePath(root, asset), readFileSync(asset)]),
  );
  const located = [...bundle.sources].map((path) => relativePath(root, path));
  const info: BuildInfo = {
    schema: SCHEMA,
    ...hashBuild(bundle, assets),
    gameFile: file,
    root,
    files: filesFolder([...assets.keys(), ...located]),
    external: source.bundle?.external ?? [],
    builtAt: new Date().toISOString(),
  };
  if (!readBuild(buildsDir, info.hash)) writeBuild(buildsDir, info, bundle, assets);
  const open = bundle.usesGlob || source.assets.length > 0 || source.bundle?.plugins?.length;
  const envFiles = ENV_FILES.map((name) => join(root, name));
  return {
    build: readBuild(buildsDir, info.hash) as Build,
    inputs: open ? undefined : [...bundle.inputs, ...assetFiles, ...envFiles],
  };
}

function listedAssets({ assets, root }: GameSource, buildsDir: string): string[] {
  const ignore = [
    ...assets.filter((pattern) => pattern.startsWith('!')).map((pattern) => pattern.slice(1)),
    `${relativePath(root, buildsDir)}/**`,
  ];
  return assets
    .filter((pattern) => !pattern.startsWith('!'))
    .flatMap((pattern) => {
      const files = globSync(pattern, { cwd: root, ignore });
      if (files.length > 0) return files.map((file) => resolve(root, file));
      throw fileError(
        `assets lists "${pattern}", which matches no file under ${root}. Mend it in the config.`,
      );
    });
}

function hashBuild({ code, map }: Bundle, assets: Map<string, Buffer>) {
  // How far up a package lies depends on the checkout and the package manager.
  const portable = (text: string) => text.replace(/(?<=^\/\/ |")[^"\n]*node_modules\//gm, '');
  const digest = createHash('sha256').update(portable(code));
  for (const [path, bytes] of assets) {
    digest.update(`\0${portable(`"${path}`)}\0${bytes.length}\0`).update(bytes);
  }
  const codeHash = digest.copy().digest('hex').slice(0, 16);
  // Records quote source lines, so moving a line makes another build.
  const hash = digest.update(JSON.parse(map).mappings).digest('hex').slice(0, 16);
  return { hash, codeHash };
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
