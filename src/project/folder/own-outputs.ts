// A snapshot or a report that lands in a game's folder is no change to the game. Each is known by its
// bytes, so a file that was edited, or that only has such a name, is the game's own.
import { createHash } from 'node:crypto';
import { closeSync, mkdirSync, openSync, readSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stat } from '../../paths.js';
import { listFolder } from '../file-stamps.js';

/** This folder of the builds has an empty file for each output, named by its size and hash. */
const OUTPUTS_FOLDER = '.outputs';

/** A report may not fit in memory, so the file is read in parts. */
function nameOf(file: string): string {
  const [hash, part] = [createHash('sha256'), Buffer.allocUnsafe(1 << 16)];
  const descriptor = openSync(file, 'r');
  try {
    for (let size = readSync(descriptor, part); size > 0; size = readSync(descriptor, part))
      hash.update(part.subarray(0, size));
  } finally {
    closeSync(descriptor);
  }
  return `${stat(file)?.size}-${hash.digest('hex')}`;
}

export function noteOutput(buildsDir: string, file: string): void {
  const folder = join(buildsDir, OUTPUTS_FOLDER);
  try {
    // A report may have gone to a device or a pipe.
    if (!stat(file)?.isFile()) return;
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, nameOf(file)), '');
  } catch {
    // A results folder may be read-only, and the output is then one more file of the game.
  }
}

export class OwnOutputs {
  private readonly names: Set<string>;
  private readonly sizes: Set<number | undefined>;

  constructor(buildsDir: string) {
    const names = listFolder(join(buildsDir, OUTPUTS_FOLDER)).map(([name]) => name);
    this.names = new Set(names);
    this.sizes = new Set(names.map((name) => Number.parseInt(name, 10)));
  }

  has(file: string): boolean {
    try {
      return this.sizes.has(stat(file)?.size) && this.names.has(nameOf(file));
    } catch {
      // The build says which file it cannot read.
      return false;
    }
  }
}
