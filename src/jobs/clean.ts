import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { usageError } from '../errors.js';
import type { Build } from '../formats/build.js';
import { removeUnshared } from '../project/folder/shared-files.js';
import { readBuild } from '../project/read-build.js';
import { renameWhenFree } from '../rename.js';
import { type JobOptions, runJob } from '../schedule/job.js';
import { readResults } from '../store/results.js';
import type { Store } from '../store/store.js';

export interface CleanOptions extends JobOptions {
  /** What has not been played for this many days is old. Default: 14. */
  olderThanDays?: number;
  /** Remove every build and recording, except those of what is being played. */
  all?: boolean;
  /** Only say what would go. */
  dryRun?: boolean;
}

export interface CleanResult {
  dryRun: boolean;
  /** These builds were removed. */
  builds: { hash: string; bytes: number }[];
  /** Recordings, with their screenshots, are listed by the plan, comparison, exploration or single run that they belong to. */
  recordings: { id: string; bytes: number }[];
  bytes: number;
  kept: { builds: number; recordings: number };
}

const DAY_MS = 86_400_000;
const RECORDINGS_FILE = /^([rpce][0-9a-z]{9,12})\.(?:jsonl|screenshots)$/;

/** Frees old builds and recordings. Records stay, and so does each game's latest build. */
export function clean(options: CleanOptions = {}): Promise<CleanResult> {
  return runJob(options, async ({ store, buildLocks, warn }) => {
    const { all = false, dryRun = false, olderThanDays = 14 } = options;
    if (all && options.olderThanDays !== undefined) {
      throw usageError('--all removes things of any age, so it cannot go with --older-than.');
    }
    const cutoff = all ? Infinity : Date.now() - olderThanDays * DAY_MS;
    const uses = readResults(store, (results) => results.buildUses());
    const locked = buildLocks.beginCleaning();
    if (locked === 'any') {
      const message =
        'Another command is making or opening a build, so no build is removed. Clean again once it has started.';
      warn({ code: 'builds_in_use', message });
    }
    const isLocked = ({ hash }: Build) => locked === 'any' || locked.has(hash);

    const builds = names(store.buildsDir).flatMap((hash) => readBuild(store.buildsDir, hash) ?? []);
    const usedAt = (build: Build) => Date.parse(uses.get(build.hash) ?? build.builtAt);
    const isLatest = (build: Build) =>
      !build.revision &&
      builds.every(
        (other) =>
          other.revision || other.gameFile !== build.gameFile || usedAt(other) <= usedAt(build),
      );
    const oldBuilds = builds.filter(
      (build) => usedAt(build) < cutoff && (all || !isLatest(build)) && !isLocked(build),
    );

    const groups = [
      ...new Set(
        names(store.recordingsDir).flatMap((name) => RECORDINGS_FILE.exec(name)?.[1] ?? []),
      ),
    ];
    const pathsOf = (id: string) =>
      [store.recordingsFile(id), store.screenshots.folderOf(id)].filter(existsSync);
    // A plan is live before it has recordings, so this order misses none that has just begun.
    const live = playingIds(store);
    const oldGroups = groups.filter(
      (id) => pathsOf(id).every((path) => statSync(path).mtimeMs < cutoff) && !live.has(id),
    );

    const linksLeft = new Map<bigint, bigint>();
    const free = (path: string) => {
      const bytes = sizeOf(path, linksLeft);
      if (!dryRun) remove(path);
      return bytes;
    };
    const removed = {
      builds: oldBuilds.map(({ hash, dir }) => ({ hash, bytes: free(dir) })),
      recordings: oldGroups.map((id) => ({
        id,
        bytes: pathsOf(id).reduce((sum, path) => sum + free(path), 0),
      })),
    };
    if (!dryRun) removeUnshared(store.buildsDir);
    return {
      dryRun,
      ...removed,
      bytes: [...removed.builds, ...removed.recordings].reduce((sum, { bytes }) => sum + bytes, 0),
      kept: {
        builds: builds.length - oldBuilds.length,
        recordings: groups.length - oldGroups.length,
      },
    };
  });
}

function playingIds({ live }: Store): Set<string> {
  const { alive } = live.entries();
  return new Set(alive.flatMap(({ ids, runs }) => [...ids, ...runs.map(({ id }) => id)]));
}

/** The path is renamed first, since a kill must not leave a build that lacks some of its files. */
function remove(path: string): void {
  const discarded = join(dirname(path), `.${basename(path)}.removed`);
  rmSync(discarded, { recursive: true, force: true, maxRetries: 5 });
  renameWhenFree(path, discarded);
  rmSync(discarded, { recursive: true, force: true, maxRetries: 5 });
}

function names(dir: string): string[] {
  return existsSync(dir) ? readdirSync(dir) : [];
}

/** A file that builds share is freed with the last of them. `linksLeft` counts those down, by inode. */
function sizeOf(path: string, linksLeft: Map<bigint, bigint>): number {
  const stats = statSync(path, { bigint: true });
  if (stats.isDirectory())
    return names(path).reduce((sum, name) => sum + sizeOf(join(path, name), linksLeft), 0);
  const left = (linksLeft.get(stats.ino) ?? stats.nlink) - 1n;
  linksLeft.set(stats.ino, left);
  // One link is the shared copy's own.
  return left <= 1n ? Number(stats.size) : 0;
}
