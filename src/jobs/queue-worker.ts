import { once } from 'node:events';
import { availableParallelism, hostname } from 'node:os';
import { usageError } from '../errors.js';
import { checkCount, splitWords } from '../game/words.js';
import { connect } from '../schedule/queue/connection.js';
import type { Served } from '../schedule/queue/protocol.js';
import { QueueServer } from '../schedule/queue/server/queue-server.js';

export interface WorkerOptions {
  /** `redis://…` or `rediss://…`. */
  queue: string;
  /** Only `concurrent=N`. */
  words?: string[];
  /** Default: one run for each core. */
  concurrent?: number;
  /** What a caller calls it. Default: the host's name and the process id. */
  name?: string;
  /** Ends it. */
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
  await server.beat();
  onNews(
    `Worker ${name} serves ${connection.address}, ${cores} at a time, on Node ${process.version}.`,
  );
  if (!signal.aborted) await once(signal, 'abort');
  await server.close();
  return { name, ...server.served };
}
