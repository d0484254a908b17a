import { writeSync } from 'node:fs';
import { block } from '../../block.js';
import type { Channel } from '../../play/observer.js';
import { realNow } from '../../play/time/real-clock.js';
import { killWorker } from '../process-group.js';
import type { Answer } from '../protocol.js';
import { ANSWER_FD } from '../supervision.js';

/** Waking the parent for every short run would cost more than the run. */
const MAX_WAIT_MS = 300;
const SUPERVISOR_WAIT_MS = 5000;
const MAX_WAITING_CHARS = 1 << 17;

let waiting = '';
let flushedAt = 0;

/** A queued answer goes with the next one that is sent, or once enough have gathered. */
export function queue(...answer: Answer): void {
  waiting += `${answer.join('\t')}\n`;
  if (waiting.length > MAX_WAITING_CHARS || realNow() - flushedAt > MAX_WAIT_MS) flush();
}

/** Sending blocks while the parent is behind. */
export function send(...answer: Answer): void {
  queue(...answer);
  flush();
}

export function channelOf(observer: string): Channel<unknown> {
  return {
    send: (message, json = '') => send('message', observer, JSON.stringify(message), json),
    queue: (message, json = '') => queue('message', observer, JSON.stringify(message), json),
  };
}

function flush(): void {
  const bytes = Buffer.from(waiting);
  waiting = '';
  try {
    for (let done = 0; done < bytes.length; ) done += writeSync(ANSWER_FD, bytes, done);
  } catch {
    // The parent is gone. The supervisor ends this process, once it has seen to the scratch folder.
    block(SUPERVISOR_WAIT_MS);
    killSelf();
  }
  flushedAt = realNow();
}

export function killSelf(): void {
  killWorker(process.pid);
}
