// This thread sends a `DigestReader` the digests of a log, in order.
import { workerData } from 'node:worker_threads';
import { type Digest, readDigest } from './digest.js';
import type { DigestThreadData } from './digest-reader.js';

/** This bounds the memory that unread digests take. */
const MAX_WAITING = 4;

const { table, file, from, port, waiting } = workerData as DigestThreadData;

function send(digest: Digest | undefined): void {
  port.postMessage(digest);
  Atomics.add(waiting, 0, 1);
  Atomics.notify(waiting, 0);
  while (Atomics.wait(waiting, 0, MAX_WAITING) !== 'not-equal');
}

try {
  for (let at = from, isLast = false; !isLast; ) {
    const digest = readDigest(table, file, at);
    send(digest);
    ({ end: at, isLast } = digest);
  }
} finally {
  // After an error, this tells the reader to go on alone.
  send(undefined);
}
