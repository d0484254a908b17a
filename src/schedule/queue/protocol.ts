// A caller (the command that wants runs) and its servers (`runback worker`) exchange these through
// Redis. The caller alone knows what is still to be played, so any of them may be lost at any time.
import type { Warning } from '../../errors.js';
import type { LiveRun } from '../../formats/live-record.js';
import type { PlayedRun } from '../../workers/batch-progress.js';
import type { PlayRequest, RunKey } from '../../workers/protocol.js';

/**
 * The number rises whenever these shapes change, so that unlike versions never meet. The braces put
 * every key in one slot of a Redis Cluster, which BullMQ's scripts need.
 */
export const QUEUE = '{runback-2}';

export const KEYS = {
  /** This sorted set holds each `ServerInfo` as JSON, scored by when it expires on the clock of Redis. */
  servers: `${QUEUE}:servers`,
  archive: (digest: string) => `${QUEUE}:archive:${digest}`,
  orders: (caller: string) => `${QUEUE}:orders:${caller}`,
  inbox: (caller: string) => `${QUEUE}:inbox:${caller}`,
};

/** The keys that a dead caller left expire after this long. */
export const KEEP_S = 60;
/** A caller that has written no orders for this long is taken for dead, and its batches are dropped. */
export const ORDERS_EXPIRY_S = 4;
/** Orders are written, and read during a batch, this often. */
export const ORDERS_EVERY_MS = 200;

export interface ServerInfo {
  name: string;
  cores: number;
}

export interface Served {
  batches: number;
  runs: number;
}

/** This is the data of a BullMQ job. */
export interface QueuedBatch {
  id: string;
  caller: string;
  /** A pool plays one setup on one build. A server keeps its workers and its test run by this id. */
  pool: string;
  /** This is the digest of the build's archive. */
  archive: string;
  request: PlayRequest;
  keys: RunKey[];
  /** The caller plays this seed too. */
  testSeed: number;
}

/** A caller steers its servers with these. A caller that has none is gone. */
export interface Orders {
  /** Each `refusalKey` names a server that may no longer play for a pool. */
  refused: string[];
  stoppedPools: string[];
  stoppedRuns: string[];
  agents: boolean;
}

export const refusalKey = (server: string, pool: string) => `${pool} ${server}`;

export type BatchUpdate =
  | { kind: 'live'; run: LiveRun | undefined }
  | { kind: 'failed'; message: string }
  | {
      kind: 'played';
      node: string;
      testHash: string;
      ms: number;
      /** Each run's record and recording follow as lines. */
      runs: Pick<PlayedRun, 'notes' | 'observed' | 'log'>[];
      warning?: Warning;
    };

export type QueueMessage = BatchUpdate & { batch: string; server: string };

export type BatchReply = Exclude<QueueMessage, { kind: 'live' }> & { played: PlayedRun[] };

/** Records and recordings follow as lines of their own, so that nobody parses or escapes them twice. */
export function encodeMessage(message: QueueMessage, lines: string[] = []): string {
  return [JSON.stringify(message), ...lines].join('\n');
}

export function decodeMessage(text: string): { message: QueueMessage; lines: string[] } {
  const [head = '', ...lines] = text.split('\n');
  return { message: JSON.parse(head), lines };
}
