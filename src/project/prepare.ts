// Runs the config's `prepare`, which compiles the game before a build is taken.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileError, Interrupted, messageOf } from '../errors.js';
import type { GameSource } from './project.js';

const TAIL = { chars: 8000, lines: 30 };

export async function prepare({ prepare, root }: GameSource, signal?: AbortSignal): Promise<void> {
  if (prepare === undefined) return;
  const shell = typeof prepare === 'string';
  const [program = '', ...args] = shell ? [prepare] : prepare;
  const failed = (how: string) =>
    fileError(`The config's prepare (${[program, ...args].join(' ')}) ${how}`);
  const child = spawn(program, args, {
    cwd: root,
    shell,
    signal,
    // In a terminal it shares the console, so that Ctrl-C reaches all that it starts.
    windowsHide: !process.stderr.isTTY,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text: string) => {
      output = (output + text).slice(-TAIL.chars);
    });
  }
  const [code, killedBy] = await once(child, 'close').catch((error) => {
    if (signal?.aborted) throw new Interrupted();
    throw failed(`does not start (${messageOf(error)}). Install it, or mend runback.config.ts.`);
  });
  if (code === 0) return;
  if (killedBy === 'SIGINT' || signal?.aborted) throw new Interrupted();
  const tail = output.split(/\r?\n/).filter(Boolean).slice(-TAIL.lines);
  const how = killedBy ? `was killed by ${killedBy}` : `exited with code ${code}`;
  throw failed(
    [`${how}, so nothing was played. Mend that first.`, ...tail.map((it) => `    ${it}`)].join(
      '\n',
    ),
  );
}
