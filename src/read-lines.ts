import type { Readable } from 'node:stream';

/** In newer Nodes, node:readline also splits at the U+2028 that JSON leaves raw. */
export function readLines(stream: Readable, onLine: (line: string) => void, end = '\n'): void {
  let rest = '';
  stream.setEncoding('utf8').on('error', () => {});
  stream.on('data', (chunk: string) => {
    const lines = chunk.split(end);
    lines[0] = rest + lines[0];
    rest = lines.pop() as string;
    for (const line of lines) onLine(line);
  });
}
