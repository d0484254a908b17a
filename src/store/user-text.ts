// Decodes the files that users bring, which an editor or PowerShell's `>` may have saved as UTF-16.
import { fileError } from '../errors.js';
import { type FileLine, readLines } from './files.js';

const MARKS: Record<string, string> = { fffe: 'utf-16le', feff: 'utf-16be' };

/** Gives the encoding that a UTF-16 byte order mark names. */
export function markedEncoding(bytes: Buffer): string | undefined {
  return MARKS[bytes.toString('hex', 0, 2)];
}

/** No bytes say which code page they are in, so a guess could garble names without a sign. */
export function undecodable(subject: string): string {
  return `${subject} is neither UTF-8 nor UTF-16. It may be Windows-1252 ("ANSI"), or no text at all. Save it as UTF-8.`;
}

/** Throws for bytes that it cannot decode, and names them as `subject`. */
export function decodeUserText(bytes: Buffer, subject: string, refuse = fileError): string {
  try {
    return new TextDecoder(markedEncoding(bytes), { fatal: true }).decode(bytes);
  } catch {
    throw refuse(undecodable(subject));
  }
}

/** As `readLines`, but the lines of a UTF-16 file come as UTF-8. */
export function readUserLines(file: string, longest: number): Generator<FileLine> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  return readLines(file, 0, longest, (chunk) => {
    decoder ??= new TextDecoder(markedEncoding(chunk));
    if (decoder.encoding === 'utf-8') return chunk;
    return Buffer.from(decoder.decode(chunk, { stream: true }));
  });
}
