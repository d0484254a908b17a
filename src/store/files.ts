import {
  closeSync,
  existsSync,
  fstatSync,
  openSync,
  readFileSync,
  readSync,
  rmSync,
  statSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { block } from '../block.js';
import { fileError, messageOf } from '../errors.js';
import { renameWhenFree } from '../rename.js';

const NEWLINE = 10;
const CHUNK_BYTES = 1 << 20;

export function draftOf(file: string): string {
  return `${file}.${process.pid}.tmp`;
}

/** A reader sees the old text or the new, never a part. */
export function replaceFile(file: string, text: string | Uint8Array, waitMs?: number): void {
  const draft = draftOf(file);
  try {
    writeFileSync(draft, text);
    renameWhenFree(draft, file, { waitMs });
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

export function isDiskFull(error: unknown): boolean {
  return ['ENOSPC', 'EDQUOT', 'EFBIG'].includes((error as NodeJS.ErrnoException)?.code ?? '');
}

export function cannotWrite(path: string, error: unknown): Error {
  return fileError(
    isDiskFull(error)
      ? `Cannot write ${path}: the disk is full. Free some space, such as with \`runback clean\`.`
      : `Cannot write ${path} (${messageOf(error)}). Choose another place with --results DIR.`,
  );
}

/** Makes one write, so that the lines of two processes never mix. A torn last line is closed first. */
export function appendLines(file: string, lines: string[]): { torn: boolean } {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, 'a+');
    const torn = endsMidLine(file, descriptor);
    const bytes = Buffer.from(`${torn ? '\n' : ''}${lines.join('\n')}\n`);
    // A full disk cuts a write short with no error. Writing the rest raises it.
    for (let done = 0; done < bytes.length; ) done += writeSync(descriptor, bytes, done);
    return { torn };
  } catch (error) {
    throw cannotWrite(file, error);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

function endsMidLine(file: string, descriptor: number): boolean {
  const last = Buffer.alloc(1);
  for (;;) {
    const { size } = fstatSync(descriptor);
    if (size === 0) return false;
    readSync(descriptor, last, 0, 1, size - 1);
    if (last[0] === NEWLINE) return false;
    if (!isGrowing(file, size)) return true;
  }
}

/** Tells a torn line from one that another process is halfway through writing. */
export function isGrowing(file: string, size: number): boolean {
  block(20);
  return statSync(file).size !== size;
}

export interface FileLine {
  bytes: Buffer;
  /** The offsets are in bytes. `end` is past the line break, if there is one. */
  start: number;
  end: number;
  terminated: boolean;
  tooLong?: boolean;
}

/** Reads a file of any size in bounded memory. A missing file has no lines. */
export function* readLines(
  file: string,
  from = 0,
  longest = Infinity,
  recode = (chunk: Buffer) => chunk,
): Generator<FileLine> {
  if (!existsSync(file)) return;
  const descriptor = openSync(file, 'r');
  try {
    let rest = Buffer.alloc(0);
    let start = from;
    let dropped = 0;
    const take = (length: number, terminated: boolean): FileLine => {
      const end = start + dropped + length + Number(terminated);
      const tooLong = dropped + length > longest;
      const bytes = rest.subarray(0, tooLong ? 0 : length);
      const line = { bytes, start, end, terminated, tooLong };
      [start, dropped, rest] = [end, 0, rest.subarray(length + 1)];
      return line;
    };
    for (;;) {
      const chunk = Buffer.allocUnsafe(Math.max(CHUNK_BYTES, rest.length));
      // A pipe has no positions.
      const position = from === 0 ? null : start + dropped + rest.length;
      const size = readSync(descriptor, chunk, 0, chunk.length, position);
      if (size === 0) break;
      rest = Buffer.concat([rest, recode(chunk.subarray(0, size))]);
      for (let at = rest.indexOf(NEWLINE); at >= 0; at = rest.indexOf(NEWLINE)) {
        yield take(at, true);
      }
      if (dropped + rest.length > longest)
        [dropped, rest] = [dropped + rest.length, Buffer.alloc(0)];
    }
    if (dropped + rest.length > 0) yield take(rest.length, false);
  } finally {
    closeSync(descriptor);
  }
}

export function readRange(file: string, start: number, end: number): Buffer {
  const bytes = Buffer.alloc(end - start);
  const descriptor = openSync(file, 'r');
  try {
    return bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, start));
  } finally {
    closeSync(descriptor);
  }
}

const decoder = new TextDecoder();

/** Decodes UTF-8, and drops any byte-order mark. */
export function toText(bytes: Uint8Array): string {
  return decoder.decode(bytes);
}

/** Returns `undefined` for a file that is missing, unreadable or not JSON. */
export function tryReadJson<T>(file: string): T | undefined {
  try {
    return JSON.parse(toText(readFileSync(file)));
  } catch {
    return undefined;
  }
}
