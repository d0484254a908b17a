// `--detach` runs the same command in a child process, and relays its messages until it is live.
import { spawn } from 'node:child_process';
import { Interrupted, usageError } from '../errors.js';
import { lines, table } from '../render/text.js';
import type { CliContext } from './context.js';
import { DETACHED_ENV, type DetachMessage, isDetached } from './detach-messages.js';

/** Returns true if a background process has taken the command over. */
export async function detached(
  cli: CliContext,
  { detach, log }: { detach?: boolean; log?: string },
  stop: string[],
): Promise<boolean> {
  if (!detach || isDetached) return false;
  if (log === '-') throw usageError('With --detach, nobody would see --log -. Give --log a file.');
  const child = spawn(process.execPath, [...process.execArgv, ...process.argv.slice(1)], {
    detached: true,
    windowsHide: true,
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    env: { ...process.env, [DETACHED_ENV]: '1' },
  });
  cli.job.signal?.addEventListener('abort', () => child.kill());
  const last = await new Promise<Exclude<DetachMessage, { note: string }> | undefined>(
    (resolve, reject) => {
      child.on('message', (message: DetachMessage) =>
        'note' in message ? cli.note(message.note) : resolve(message),
      );
      child.on('disconnect', resolve).on('error', reject);
    },
  );
  child.unref();
  if (cli.interrupted) throw new Interrupted();
  if (!last) cli.fail('bug', 'The background process ended before it began to play.');
  else if ('failure' in last) cli.fail(last.failure, last.message);
  else {
    const [id] = last.ids as [string];
    cli.finish({ id, ids: last.ids, pid: child.pid }, ({ ids }, command) =>
      lines(
        ...ids,
        table([
          ['See it', command('status')],
          ['Stop it', command(...stop, id)],
          ['Its result', command('show', id)],
        ]),
      ),
    );
  }
  return true;
}
