import { once } from 'node:events';
import { availableParallelism, hostname } from 'node:os';
import { usageError } from '../errors.js';
import { checkCount, splitWords } from '../game/words.js';
import { connect } from '../schedule/queue/connection.js';
import type { Served } from '../schedule/queue/protocol.js';
import { QueueServer } from '../schedule/queue/server/queue-server.js';

export interface WorkerOptions {
  /** The address is `redis://…` or `rediss://…`. */
  queue: string;
  /** The only word is `concurrent=N`. */
  words?: string[];
  /** Default: one run for each core. */
  concurrent?: number;
  /** A caller's messages use this name. Default: the host's name and the process id. */
  name?: string;
  /** Stops the server. */
  signal: AbortSignal;
  onNews?(news: string): void;
}

export interface WorkerResult extends Served {
  name: string;
}

/** Serves a queue until `signal` aborts. It needs no checkout, and keeps no results. */
export async function worker(options: WorkerOptions): Promise<WorkerResult> {
  const { signal, onNews = () => {}, name = `${hostname()}-${process.pid}` } = options;
  let cores = checkCount('concurrent', options.concurrent ?? availableParallelism());
  for (const { name: word, value = '' } of splitWords(options.words ?? [])) {
    if (word.toLowerCase() !== 'concurrent')
      throw usageError('worker takes one word, concurrent=N, and its address after --queue.');
    cores = checkCount('concurrent', value);
  }
  const connection = await connect(options.queue);
  const server = new QueueServer(connection, { name, cores }, onNews);
  await server.heartbeat();
  onNews(
    `Worker ${name} serves ${connection.address}, ${cores} at a time, on Node ${process.version}.`,
  );
  try {
    if (!signal.aborted) await Promise.race([once(signal, 'abort'), connection.errors.repeated]);
  } finally {
    await server.close();
  }
  return { name, ...server.served };
}
