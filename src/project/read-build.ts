import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileError } from '../errors.js';
import type { BuildInfo } from '../formats/build.js';
import { type Build, INFO_FILE, SCRIPT_FILE } from '../formats/build.js';
import { tryReadJson } from '../store/files.js';

export function readBuild(buildsDir: string, hash: string): Build | undefined {
  const dir = join(buildsDir, hash);
  // A record may come from someone else's file, and its hash must not lead out of the folder.
  if (!/^[0-9a-f]+$/.test(hash) || !existsSync(join(dir, SCRIPT_FILE))) return undefined;
  const info = tryReadJson<BuildInfo>(join(dir, INFO_FILE));
  if (info) return { ...info, dir };
  throw fileError(`The build in ${dir} is damaged. Delete that folder, and build it again.`);
}
