import { randomUUID } from 'node:crypto';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Build, type BuildInfo, INFO_FILE, MAP_FILE, SCRIPT_FILE } from '../formats/build.js';
import { SCHEMA } from '../formats/run-record.js';
import { relativePath, stat } from '../paths.js';
import { renameWhenFree } from '../rename.js';
import { replaceFile } from '../store/files.js';
import { listedAssets } from './assets.js';
import { type Bundle, bundleGame } from './bundle/bundle.js';
import { ENV_FILES } from './bundle/vite-env.js';
import { writeShared } from './folder/shared-files.js';
import { hashBuild } from './hash-build.js';
import { withBuildLineEnds } from './line-ends.js';
import type { SiteDraft } from './page/draft-site.js';
import type { ProgramDraft } from './program/draft-program.js';
import { type GameSource, PAGE_FILE } from './project.js';
import { generatedAdapter, readAdapter } from './read-adapter.js';
import { readBuild } from './read-build.js';

/** A draft is a build that is not on disk yet. */
export interface BuildDraft {
  source: GameSource;
  bundle: Bundle;
  /** The keys are paths from the root. */
  assets: Map<string, Buffer>;
  hashes: Pick<BuildInfo, 'hash' | 'codeHash'>;
  files: string[];
  site?: SiteDraft;
  program?: ProgramDraft;
}

type BuildOrigin = Pick<BuildInfo, 'gameFile' | 'root' | 'revision'>;

export async function draftBuild(source: GameSource, buildsDir: string): Promise<BuildDraft> {
  const { file, root } = source;
  const options = PAGE_FILE.test(file) ? { plugins: [generatedAdapter(file)] } : source.bundle;
  const plugins = [...(source.revisionPlugins ?? []), ...(options?.plugins ?? [])];
  const bundle = await bundleGame(file, root, { ...options, plugins });
  const adapter = readAdapter(source, bundle);
  const site =
    adapter?.runtime === 'page'
      ? await (await import('./page/draft-site.js')).draftSite(source, adapter, buildsDir)
      : undefined;
  const program =
    adapter?.runtime === 'program'
      ? await (await import('./program/draft-program.js')).draftProgram(source, adapter, buildsDir)
      : undefined;
  const taken = site ?? program;
  const named = [...bundle.named];
  const namedFiles = named.filter((path) => stat(path)?.isFile());
  const assetFiles = taken?.files ?? [
    ...new Set([...namedFiles, ...listedAssets(source, buildsDir)]),
  ];
  const assets =
    taken?.assets ??
    new Map(assetFiles.sort().map((asset) => [relativePath(root, asset), readFileSync(asset)]));
  // A program's build serves one system only, and its tools may need that system's line ends.
  if (!program)
    for (const [path, bytes] of assets) assets.set(path, withBuildLineEnds(bytes, source.bundle));
  const envFiles = ENV_FILES.map((name) => join(root, name));
  return {
    source,
    bundle,
    assets,
    hashes: hashBuild(bundle, assets, source.bundle?.external ?? [], site, program?.layout),
    site,
    program,
    files: [...new Set([...bundle.inputs, ...named, ...assetFiles, ...envFiles])],
  };
}

export function keepBuild(draft: BuildDraft, buildsDir: string, origin: BuildOrigin): Build {
  const { source, bundle, assets, hashes, site, program } = draft;
  const { gameFile, root, revision } = origin;
  const kept = readBuild(buildsDir, hashes.hash);
  if (!kept) {
    const located = [...bundle.sources].map((path) => relativePath(source.root, path));
    const info: BuildInfo = {
      schema: SCHEMA,
      ...(site && { runtime: 'page', site: site.layout }),
      ...(program && { runtime: 'program', program: program.layout }),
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
      // A game in Node may be handed the path of its build's file, so only other runtimes share.
      if (info.runtime) writeShared(buildsDir, target, bytes);
      else writeFileSync(target, bytes);
    }
    writeFileSync(join(tempDir, SCRIPT_FILE), bundle.code);
    writeFileSync(join(tempDir, MAP_FILE), bundle.map);
    writeFileSync(join(tempDir, INFO_FILE), JSON.stringify(info, null, 2));
    renameWhenFree(tempDir, join(buildsDir, info.hash));
  } catch (error) {
    rmSync(tempDir, { recursive: true, force: true, maxRetries: 5 });
    // Another command may have made the same build first.
    if (!readBuild(buildsDir, info.hash)) throw error;
  }
}
