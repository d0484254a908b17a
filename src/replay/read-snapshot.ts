import { createReadStream, statSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { messageOf } from '../errors.js';
import { invalidSnapshot, MAX_SNAPSHOT_MB, type SnapshotFile } from '../formats/snapshot.js';
import { isObject, MAX_DEPTH } from '../state/json.js';
import { decodeUserText } from '../store/user-text.js';
import type { WorkerClient } from '../workers/worker-client.js';

const MAX_BYTES = MAX_SNAPSHOT_MB * 2 ** 20;
/** An encoded Map takes three levels of the file for one of the state. */
const MAX_FILE_DEPTH = 4 * MAX_DEPTH;

export function isGzipName(path: string): boolean {
  return /\.gz$/i.test(path);
}

/** This loads the game. A file of Runback's says which game, and perhaps which build, wrote it. */
type OpenGame = (writer?: { game: string; build: string }) => Promise<WorkerClient>;

/** The game's `readSnapshot` hook reads any file that is not ours. */
export async function readSnapshot(path: string, openGame: OpenGame): Promise<SnapshotFile> {
  const stored = await readBytes(path);
  const bytes = isGzipName(path) && stored.length > 0 ? unzip(path, stored) : stored;
  const text = decodeUserText(bytes, path, invalidSnapshot);
  checkNesting(path, text);
  const parsed = parse(path, text);
  const { game, build } = isOurs(parsed) ? parsed : {};
  const worker = await openGame(
    typeof game === 'string' ? { game, build: String(build) } : undefined,
  );
  const forHook = worker.game.hooks.includes('readSnapshot') && !isOurs(parsed);
  const { fromParsedFile } = await import('../formats/parse-snapshot.js');
  const contents = forHook ? await worker.call('readSnapshot', text) : fromParsedFile(parsed);
  return { file: path, ...contents };
}

/** A game's own format may have a `schema` too. */
function isOurs(file: unknown): file is Record<string, unknown> {
  return isObject(file) && 'schema' in file && 'checkpoints' in file;
}

function tooLarge(subject: string): Error {
  return invalidSnapshot(`${subject} over the size limit of ${MAX_SNAPSHOT_MB} MB.`);
}

async function readBytes(path: string): Promise<Buffer> {
  let bytes: Buffer | undefined;
  try {
    // A pipe has no size, so the read is bounded as well.
    if (statSync(path).size <= MAX_BYTES) {
      bytes = await buffer(createReadStream(path, { end: MAX_BYTES, highWaterMark: 2 ** 20 }));
    }
  } catch (error) {
    const causes: Record<string, string> = {
      ENOENT: 'there is no such file',
      EISDIR: 'it is a directory. Name the file in it',
      EACCES: 'permission denied',
    };
    const cause = causes[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error);
    throw invalidSnapshot(`cannot read ${path}: ${cause}.`);
  }
  if (!bytes || bytes.length > MAX_BYTES) throw tooLarge(`${path} is`);
  return bytes;
}

function unzip(path: string, bytes: Buffer): Buffer {
  try {
    return gunzipSync(bytes, { maxOutputLength: MAX_BYTES, chunkSize: 2 ** 20 });
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ERR_BUFFER_TOO_LARGE') throw tooLarge(`${path} unzips to`);
    throw invalidSnapshot(
      `cannot unzip ${path} (${messageOf(error)}). ` +
        'If it was cut short, copy it again. If it is already unzipped, drop .gz from its name.',
    );
  }
}

const [QUOTE, BACKSLASH, OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] =
  Buffer.from('"\\[]{}');

/** This comes before parsing, which would spend gigabytes on a file of nothing but brackets. */
function checkNesting(path: string, text: string): void {
  let depth = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) {
      for (at++; at < text.length && text.charCodeAt(at) !== QUOTE; at++)
        if (text.charCodeAt(at) === BACKSLASH) at++;
    } else if (code === CLOSE_ARRAY || code === CLOSE_OBJECT) depth--;
    else if ((code === OPEN_ARRAY || code === OPEN_OBJECT) && ++depth > MAX_FILE_DEPTH) {
      throw invalidSnapshot(`${path} has nesting over ${MAX_DEPTH} levels deep.`);
    }
  }
}

function parse(path: string, text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    if (text.trim() === '') throw invalidSnapshot(`${path} is empty.`);
    throw invalidSnapshot(
      `${path} is malformed JSON (${messageOf(error)}). ` +
        'A snapshot is one JSON object in UTF-8, and a gzipped one is named .gz.',
    );
  }
}
