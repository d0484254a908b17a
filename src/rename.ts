import { renameSync } from 'node:fs';
import { block } from './block.js';
import { stat } from './paths.js';

/** Windows gives these while a virus scanner, an indexer or a reader has the path open. */
const HELD = ['EPERM', 'EACCES', 'EBUSY'];
const PAUSE_MS = 20;

interface RenameOptions {
  waitMs?: number;
  platform?: NodeJS.Platform;
  attempt?(from: string, to: string): void;
}

/** Renames a file or folder. On Windows it waits for whoever holds either path. */
export function renameWhenFree(from: string, to: string, options: RenameOptions = {}): void {
  const { waitMs = 10_000, platform = process.platform, attempt = renameSync } = options;
  for (let waitedMs = 0; ; waitedMs += PAUSE_MS) {
    try {
      attempt(from, to);
      return;
    } catch (error) {
      const code = (error as NodeJS.ErrnoException).code ?? '';
      // A folder that is in the way gives EPERM too, and will not go.
      const isHeld = platform === 'win32' && HELD.includes(code) && !stat(to)?.isDirectory();
      if (!isHeld || waitedMs >= waitMs) throw error;
      block(PAUSE_MS);
    }
  }
}
