import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileError } from '../errors.js';
import { type Build, INFO_FILE, SCRIPT_FILE } from '../formats/build.js';

export function readBuild(buildsDir: string, hash: string): Build | undefined {
  const dir = join(buildsDir, hash);
  // A record may come from someone else's file, and its hash must not lead out of the folder.
  if (!/^[0-9a-f]+$/.test(hash) || !existsSync(join(dir, SCRIPT_FILE))) return undefined;
  try {
    return { ...JSON.parse(readFileSync(join(dir, INFO_FILE), 'utf8')), dir };
  } catch {
    throw fileError(`The build in ${dir} is damaged. Delete that folder, and build it again.`);
  }
}
