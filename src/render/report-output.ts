// Hands a report on a chunk at a time, so that it takes little memory and a signal is heard meanwhile.
import { constants } from 'node:buffer';
import { closeSync, lstatSync, mkdirSync, openSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { fileError, Interrupted, messageOf, usageError } from '../errors.js';

const CHUNK_CHARS = 1 << 16;

/** This stands for Node's Writable, since the package's types must load without Node's. */
export interface TextStream {
  write(text: string, done: (failure?: Error | null) => void): unknown;
}

async function* chunksOf(parts: Iterable<string>, signal: AbortSignal): AsyncGenerator<string> {
  let [chunk, length]: [string[], number] = [[], 0];
  for (const part of parts) {
    chunk.push(part);
    length += part.length;
    if (length < CHUNK_CHARS) continue;
    yield chunk.join('');
    [chunk, length] = [[], 0];
    await setImmediate();
    if (signal.aborted) throw new Interrupted();
  }
  yield chunk.join('');
}

export async function gather(parts: Iterable<string>, signal: AbortSignal): Promise<string> {
  let text = '';
  for await (const chunk of chunksOf(parts, signal)) {
    if (text.length + chunk.length > constants.MAX_STRING_LENGTH / 2) {
      throw usageError('This report is too long to return. Write it to a file with --out.');
    }
    text += chunk;
  }
  return text;
}

/** The function that it gives is called again if the index turns out damaged while it is read. */
export function toStream(stream: TextStream, signal: AbortSignal) {
  let hasBegun = false;
  return async (parts: Iterable<string>): Promise<void> => {
    if (hasBegun)
      throw fileError('The index was damaged, so the report is cut short. Run the command again.');
    for await (const chunk of chunksOf(parts, signal)) {
      hasBegun = true;
      const error = await new Promise<NodeJS.ErrnoException | null | undefined>((resolve) => {
        const stop = () => resolve(new Interrupted());
        signal.addEventListener('abort', stop);
        stream.write(chunk, (failure) => {
          signal.removeEventListener('abort', stop);
          resolve(failure);
        });
      });
      // A reader that has seen enough, such as `head`, is no error.
      if (error?.code === 'EPIPE') return;
      if (error) throw error;
    }
  };
}

export async function toFile(path: string, parts: Iterable<string>, signal: AbortSignal) {
  let descriptor: number | undefined;
  try {
    mkdirSync(dirname(path), { recursive: true });
    descriptor = openSync(path, 'w');
    for await (const chunk of chunksOf(parts, signal)) writeFileSync(descriptor, chunk);
  } catch (error) {
    // Half a table would pass for a whole one.
    if (descriptor !== undefined && lstatSync(path).isFile()) rmSync(path);
    if (!(error instanceof Error && 'syscall' in error)) throw error;
    throw fileError(`Cannot write the report (${messageOf(error)}). Give --out another file.`);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
