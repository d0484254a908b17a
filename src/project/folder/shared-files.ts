// Builds share a file's bytes through hard links to one copy, which is named by their hash.
import { createHash } from 'node:crypto';
import { existsSync, linkSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stat } from '../../paths.js';

const SHARED_FOLDER = '.files';

export function writeShared(buildsDir: string, target: string, bytes: Buffer): void {
  const shared = join(buildsDir, SHARED_FOLDER, createHash('sha256').update(bytes).digest('hex'));
  if (tryLink(shared, target)) return;
  // Where names ignore letter case, the target may be another file's link, which must not be written to.
  rmSync(target, { force: true });
  writeFileSync(target, bytes);
  mkdirSync(join(buildsDir, SHARED_FOLDER), { recursive: true });
  tryLink(target, shared);
}

/** Removes the copies that no build links to any more. */
export function removeUnshared(buildsDir: string): void {
  const dir = join(buildsDir, SHARED_FOLDER);
  for (const name of existsSync(dir) ? readdirSync(dir) : [])
    if (stat(join(dir, name))?.nlink === 1) rmSync(join(dir, name), { force: true });
}

/** A link fails where there is no copy yet, and on a file system that has no links. */
function tryLink(existing: string, path: string): boolean {
  try {
    linkSync(existing, path);
    return true;
  } catch {
    return false;
  }
}
