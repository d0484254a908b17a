// A build archive carries a build and its assets to a machine that has no checkout.
import { createHash, randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, isAbsolute, join, normalize, sep } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { fileError, usageError } from '../errors.js';
import { type Build, INFO_FILE, SCRIPT_FILE } from '../formats/build.js';
import { SYSTEM } from '../paths.js';
import { renameWhenFree } from '../rename.js';

/** This is half of what Redis takes in one value. */
const MAX_MB = 256;

interface BuildArchive {
  info: Pick<
    Build,
    'schema' | 'runtime' | 'site' | 'program' | 'hash' | 'codeHash' | 'files' | 'builtAt'
  >;
  /** The data is in base 64, and is null for a folder. */
  entries: [path: string, data: string | null][];
}

export const digestOf = (packed: Uint8Array) => createHash('sha256').update(packed).digest('hex');

export function packBuild(build: Build): Buffer {
  const { dir, external, schema, runtime, site, program, hash, codeHash, files, builtAt } = build;
  if (external.length > 0) {
    throw usageError(
      `The build leaves out ${external.join(', ')} (bundle.external), which a worker with no checkout cannot load. Bundle it, or use --shard.`,
    );
  }
  const paths = readdirSync(dir, { recursive: true, encoding: 'utf8' })
    .filter((path) => path !== INFO_FILE)
    .sort();
  if (paths.reduce((sum, path) => sum + statSync(join(dir, path)).size, 0) > MAX_MB * 2 ** 20) {
    throw usageError(
      `The build and its assets are over ${MAX_MB} MB, too much for a queue. List fewer assets, or use --shard.`,
    );
  }
  const read = (path: string) =>
    statSync(path).isDirectory() ? null : readFileSync(path, 'base64');
  const archive: BuildArchive = {
    info: { schema, runtime, site, program, hash, codeHash, files, builtAt },
    entries: paths.map((path) => [path.replaceAll(sep, '/'), read(join(dir, path))]),
  };
  return gzipSync(JSON.stringify(archive), { level: 1 });
}

/** Checks the archive against `digest`, and unpacks it into a new folder under `parent`. */
export function unpackBuild(packed: Buffer, digest: string, parent: string): Build {
  if (digestOf(packed) !== digest)
    throw fileError('The build in the queue does not have the hash that was asked for.');
  const { info, entries }: BuildArchive = JSON.parse(gunzipSync(packed).toString());
  if (info.program && info.program.system !== SYSTEM) {
    throw fileError(
      `The program was built on ${info.program.system}, and this worker is on ${SYSTEM}. Give each system a queue of its own.`,
    );
  }
  const [tempDir, dir] = [join(parent, `.${randomUUID()}`), join(parent, digest)];
  const inside = (path: string) => {
    if (!isAbsolute(path) && normalize(path).split(sep)[0] !== '..') return join(tempDir, path);
    throw fileError(`The build in the queue has the path ${path}, which leads out of its folder.`);
  };
  mkdirSync(inside(info.files), { recursive: true });
  for (const [path, data] of entries) {
    mkdirSync(data === null ? inside(path) : dirname(inside(path)), { recursive: true });
    if (data !== null) writeFileSync(inside(path), data, 'base64');
  }
  renameWhenFree(tempDir, dir);
  return { ...info, dir, root: dir, gameFile: join(dir, SCRIPT_FILE), external: [] };
}
