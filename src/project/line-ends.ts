// Git on Windows checks text out with CRLF. A build holds it with LF, so that one commit has one
// hash on every system, and so that one hash always means the same bytes.
import { isUtf8 } from 'node:buffer';
import { readFileSync } from 'node:fs';
import { extname } from 'node:path';
import type { Plugin } from 'esbuild';
import type { Config } from '../game/config.js';

/** A control character or a lone CR marks data, in which the bytes 13 and 10 are no line end. */
const NOT_TEXT = /[^\t\n\r -~\x80-\xff]|\r(?!\n)/;

/** Gives a file's bytes as a build holds them. */
export function withBuildLineEnds(bytes: Buffer, options: Config['bundle']): Buffer {
  if (options?.keepLineEnds || !isUtf8(bytes) || !bytes.includes('\r\n')) return bytes;
  const text = bytes.toString('latin1');
  return NOT_TEXT.test(text) ? bytes : Buffer.from(text.replaceAll('\r\n', '\n'), 'latin1');
}

/** Loads the files that a game imports as text. */
export function textImports(options: Config['bundle']): Plugin {
  const loaders: Record<string, string> = { '.txt': 'text', ...options?.loader };
  return {
    name: 'runback-text-imports',
    setup(build) {
      build.onLoad({ filter: /./, namespace: 'file' }, ({ path, suffix }) => {
        const isText = suffix
          ? new URLSearchParams(suffix).has('raw')
          : loaders[extname(path)] === 'text';
        if (!isText) return undefined;
        return { contents: withBuildLineEnds(readFileSync(path), options), loader: 'text' };
      });
    },
  };
}
