import { createHash } from 'node:crypto';
import { lstatSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { COPY_TIME } from '../program-link.js';

/** Gives text that changes with anything in the folder. */
export function stampFolder(folder: string): string {
  const hash = createHash('sha1');
  const add = (path: string): void => {
    const stats = lstatSync(path);
    hash.update(`${path} ${stats.mode}\n`);
    if (stats.isDirectory()) for (const name of readdirSync(path)) add(join(path, name));
    // A file that the program has just written may change again within one step of the clock.
    else if (stats.isFile() && stats.mtimeMs !== COPY_TIME.getTime())
      hash.update(readFileSync(path));
    else hash.update(`${stats.size} ${stats.ctimeMs}`);
  };
  try {
    add(folder);
  } catch {
    // A folder that cannot be read matches no earlier one.
    return String(++failures);
  }
  return hash.digest('hex');
}

let failures = 0;
