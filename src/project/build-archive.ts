// A build with its assets as one piece of data, for a machine that has no checkout.
import { createHash, randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { dirname, isAbsolute, join, normalize, sep } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { fileError, usageError } from '../errors.js';
import { type Build, INFO_FILE, SCRIPT_FILE } from '../formats/build.js';

/** Half of what Redis takes in one value. */
const MAX_MB = 256;

interface Contents {
  info: Pick<Build, 'schema' | 'hash' | 'codeHash' | 'files' | 'builtAt'>;
  /** Base 64 by path. Null for a folder. */
  entries: [path: string, data: string | null][];
}

export const digestOf = (parcel: Uint8Array) => createHash('sha256').update(parcel).digest('hex');

export function packBuild({
  dir,
  external,
  schema,
  hash,
  codeHash,
  files,
  builtAt,
}: Build): Buffer {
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
  const contents: Contents = {
    info: { schema, hash, codeHash, files, builtAt },
    entries: paths.map((path) => [path.replaceAll(sep, '/'), read(join(dir, path))]),
  };
  return gzipSync(JSON.stringify(contents), { level: 1 });
}

/** Into a folder of its own under `parent`, if the parcel is the one that `digest` names. */
export function unpackBuild(parcel: Buffer, digest: string, parent: string): Build {
  if (digestOf(parcel) !== digest)
    throw fileError('The build in the queue does not have the hash that was asked for.');
  const { info, entries }: Contents = JSON.parse(gunzipSync(parcel).toString());
  const [draft, dir] = [join(parent, `.${randomUUID()}`), join(parent, digest)];
  const inside = (path: string) => {
    if (!isAbsolute(path) && normalize(path).split(sep)[0] !== '..') return join(draft, path);
    throw fileError(`The build in the queue has the path ${path}, which leads out of its folder.`);
  };
  mkdirSync(inside(info.files), { recursive: true });
  for (const [path, data] of entries) {
    mkdirSync(data === null ? inside(path) : dirname(inside(path)), { recursive: true });
    if (data !== null) writeFileSync(inside(path), data, 'base64');
  }
  renameSync(draft, dir);
  return { ...info, dir, root: dir, gameFile: join(dir, SCRIPT_FILE), external: [] };
}
