// Builds the game as it was at a git revision, in a throwaway folder.
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { fileError, Interrupted, RunbackError, type Warning } from '../../errors.js';
import type { Build } from '../../formats/build.js';
import { ancestors, isInside, PACKAGE_DIR, stat } from '../../paths.js';
import { assetsMatching } from '../assets.js';
import { bundleConfig } from '../bundle/bundle.js';
import { dependencies } from '../file-stamps.js';
import { type BuildDraft, draftBuild, keepBuild } from '../make-build.js';
import { prepare } from '../prepare.js';
import { CONFIG_FILES, type GameSource, PAGE_FILE } from '../project.js';
import { readConfig } from '../read-config.js';
import { borrowIgnoredCode, borrowIgnoredData, borrowNeeds, borrowWithImports } from './borrow.js';
import { findCheckout, needCommit } from './git.js';
import { OldTree } from './old-tree.js';
import { linkPackages, linkSurroundings } from './packages.js';
import { revisionWarnings } from './warnings.js';

/** A bundle names each package and each of Node's modules that it imports as `host:NAME`. */
const MAY_READ_FILES = /^host:(?!(runback|(node:)?(path|url|os|process))$)/;

interface RevisionContext {
  buildsDir: string;
  warn(warning: Warning): void;
  signal?: AbortSignal;
}

interface RevisionJob extends RevisionContext {
  source: GameSource;
  tree: OldTree;
  commit: string;
  /** The revision is as the user typed it. */
  revision: string;
}

export async function buildRevision(
  source: GameSource,
  revision: string,
  context: RevisionContext,
): Promise<{ build: Build; label: string; commit: string }> {
  try {
    const top = await findCheckout(source.file);
    const commit = await needCommit(top, revision);
    const short = commit.slice(0, 7);
    const label = commit.startsWith(revision) ? short : `${revision} (${short})`;
    const scratch = realpathSync.native(mkdtempSync(join(tmpdir(), 'runback-base-')));
    const tree = new OldTree(top, scratch, context.signal);
    try {
      return {
        build: await buildIn({ ...context, source, tree, commit, revision }),
        label,
        commit: short,
      };
    } catch (error) {
      if (!(error instanceof RunbackError)) throw error;
      const message = error.message.replaceAll(tree.mirror, '');
      throw new RunbackError(error.kind, `At ${label}: ${message}`);
    } finally {
      rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
    }
  } catch (error) {
    // Ctrl-C reaches git and esbuild too, which then fail in their own ways.
    throw context.signal?.aborted ? new Interrupted() : error;
  }
}

async function buildIn(job: RevisionJob): Promise<Build> {
  const { source, tree, commit, revision, buildsDir, signal } = job;
  await tree.layOut(tree.top, commit);
  // An adapter that is written for the old sources need not build on today's.
  const today = await draftBuild(source, buildsDir).catch(() => undefined);
  const read = today?.files ?? [source.file];
  await tree.contents.fill(read.map((path) => tree.at(path)));
  linkSurroundings(tree);
  // Today's compiled files would look up to date to `prepare`, so they wait until it has run.
  const ignored = new Set(today?.program?.files.filter((path) => tree.isIgnored(path)));
  for (const path of today?.bundle.inputs ?? []) ignored.delete(path);
  const needs = dependencies(read, source.root).filter((path) => !ignored.has(path));
  borrowNeeds(tree, needs, read);
  if (!tree.has(source.file)) await borrowAdapter(job, today);
  const old = await sourceAt(job, today);
  borrowIgnoredData(tree, [...ignored], old.prepare !== undefined);
  const draft = await draftFilled(job, old).catch(async () => {
    if (signal?.aborted) throw new Interrupted();
    // A program's adapter may read any file while it loads.
    if (today?.program) await tree.contents.fillAll();
    await tree.addLeftOut();
    borrowIgnoredCode(tree, dirname(buildsDir));
    linkPackages(tree);
    return draftFilled(job, old);
  });
  if (signal?.aborted) throw new Interrupted();
  for (const warning of await revisionWarnings(tree, revision, draft, read)) job.warn(warning);
  return keepBuild(draft, buildsDir, {
    gameFile: source.file,
    root: source.root,
    revision: draft.hashes.hash === today?.hashes.hash ? undefined : commit,
  });
}

/** Drafts again until the draft has read no file that was still empty. */
async function draftFilled({ tree, buildsDir }: RevisionJob, old: GameSource): Promise<BuildDraft> {
  for (;;) {
    const draft = await draftBuild(old, buildsDir);
    if (!(await tree.contents.fill(draft.files))) return draft;
  }
}

async function borrowAdapter(
  { source, tree, commit, revision, warn }: RevisionJob,
  today?: BuildDraft,
) {
  if (PAGE_FILE.test(source.file))
    throw fileError(`there is no ${tree.names([source.file])}. Take a revision that has the page.`);
  const imports = today?.bundle.imports ?? new Map();
  const data = [...(today?.assets.keys() ?? [])]
    .map((path) => resolve(source.root, path))
    .filter((path) => !today?.program || !tree.isIgnored(path));
  const [, ...others] = await borrowWithImports(tree, commit, source.file, imports, data);
  warn({
    code: 'adapter_missing',
    message:
      `${revision} has no ${tree.names([source.file])}, so today's adapter runs over its sources.` +
      (others.length > 0 ? ` Also new, and so the same on both sides: ${tree.names(others)}.` : ''),
  });
}

/** Prepares and returns the game inside the tree, with the revision's config, or else today's. */
async function sourceAt(job: RevisionJob, today?: BuildDraft): Promise<GameSource> {
  const { source, tree, commit, buildsDir } = job;
  const moved = {
    ...source,
    file: tree.at(source.file),
    root: tree.at(source.root),
    isRevision: true,
    revisionPlugins: [tree.contents.plugin],
  };
  const configsIn = (dirs: string[]) =>
    dirs
      .filter((dir) => tree.owns(dir))
      .flatMap((dir) => CONFIG_FILES.map((name) => join(dir, name)));
  const bundled = isInside(join(PACKAGE_DIR, 'games'), source.file);
  const candidates = bundled ? [] : configsIn([...ancestors(dirname(source.file)), source.root]);
  const own = candidates.find((path) => tree.files.has(path));
  const current = candidates.find((path) => stat(path));
  const file = own ?? current;
  if (file && file === current) {
    // The config is read inside the tree, so that the paths which its plugins work out lead there.
    const { imports, inputs } = await bundleConfig(file, dirname(file));
    borrowNeeds(tree, inputs, inputs);
    if (!own) await borrowWithImports(tree, commit, file, imports);
  }
  if (!own) {
    for (const target of Object.values(source.bundle?.alias ?? {})) {
      const stem = resolve(source.root, target);
      const stub = today?.bundle.inputs.find((it) => [it, it.replace(/\.\w+$/, '')].includes(stem));
      if (today && stub && tree.owns(stub) && !tree.has(stub))
        await borrowWithImports(tree, commit, stub, today.bundle.imports);
    }
  }
  linkPackages(tree);
  if (!file) return moved;
  const { modules } = await bundleConfig(
    tree.at(file),
    tree.at(dirname(file)),
    moved.revisionPlugins,
  );
  // Nothing tells which files the config's own code or its `prepare` will read.
  if (modules.some((name) => MAY_READ_FILES.test(name))) await tree.contents.fillAll();
  const {
    assets = [],
    bundle,
    prepare: command = source.prepare,
  } = await readConfig(tree.at(file));
  const old = { ...moved, root: tree.at(dirname(file)), assets, bundle, prepare: command };
  if (command !== undefined) await tree.contents.fillAll();
  await prepare(old, job.signal);
  // Today's list may name files that did not exist yet.
  const existed = (it: string) =>
    it.startsWith('!') ||
    it === '.' ||
    (today?.program && tree.isIgnored(resolve(source.root, it))) ||
    assetsMatching(it, old, buildsDir).length > 0;
  return own ? old : { ...old, assets: assets.filter(existed) };
}
