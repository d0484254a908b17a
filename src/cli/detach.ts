// `--detach`: the same command again in a process of its own, which is heard until it is live.
import { spawn } from 'node:child_process';
import { Interrupted, usageError } from '../errors.js';
import { lines, table } from '../render/text.js';
import type { EXIT, Session } from './session.js';

const MARK = 'RUNBACK_DETACHED';

export type Tidings =
  { note: string } | { ids: string[] } | { failure: keyof typeof EXIT; message: string };

const isDetached = process.env[MARK] === '1' && process.send !== undefined;
// A game may start a Runback of its own.
delete process.env[MARK];

/** Does nothing, except in a detached process that is not live yet. */
export function tellLauncher(tidings: Tidings): void {
  if (!isDetached || !process.connected) return;
  process.send?.(tidings, () => {
    if (!('note' in tidings) && process.connected) process.disconnect?.();
  });
}

/** Says whether another process has taken the command over. */
export async function detached(
  session: Session,
  { detach, log }: { detach?: boolean; log?: string },
  stop: string[],
): Promise<boolean> {
  if (!detach || isDetached) return false;
  if (log === '-') throw usageError('With --detach, nobody would see --log -. Give --log a file.');
  const child = spawn(process.execPath, [...process.execArgv, ...process.argv.slice(1)], {
    detached: true,
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    env: { ...process.env, [MARK]: '1' },
  });
  session.job.signal?.addEventListener('abort', () => child.kill());
  const last = await new Promise<Exclude<Tidings, { note: string }> | undefined>(
    (resolve, reject) => {
      child.on('message', (tidings: Tidings) =>
        'note' in tidings ? session.note(tidings.note) : resolve(tidings),
      );
      child.on('disconnect', resolve).on('error', reject);
    },
  );
  child.unref();
  if (session.interrupted) throw new Interrupted();
  if (!last) session.fail('bug', 'The background process ended before it began to play.');
  else if ('failure' in last) session.fail(last.failure, last.message);
  else {
    const [id] = last.ids as [string];
    session.finish({ id, ids: last.ids, pid: child.pid }, ({ ids }, command) =>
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
