// What a caller and its workers leave for each other in Redis. The caller alone knows what is still
// to be played, so all of it may be lost at any time.
import type { Warning } from '../../errors.js';
import type { LiveRun } from '../../formats/live-record.js';
import type { PlayedRun } from '../../workers/batch-progress.js';
import type { PlayRequest, RunKey } from '../../workers/protocol.js';

/** The number rises whenever these shapes change, so that unlike versions never meet. */
export const QUEUE = 'runback-1';

export const KEYS = {
  /** A sorted set of `Member`s as JSON, by the time of Redis's clock at which each lapses. */
  workers: `${QUEUE}:workers`,
  parcel: (digest: string) => `${QUEUE}:parcel:${digest}`,
  orders: (caller: string) => `${QUEUE}:orders:${caller}`,
  inbox: (caller: string) => `${QUEUE}:inbox:${caller}`,
};

/** Whatever a dead caller left goes after this long. */
export const KEEP_S = 60;
/** A caller that has written no orders for this long is taken for dead, and its batches are dropped. */
export const ORDERS_LAPSE_S = 4;
/** How often orders are written, and read during a batch. */
export const ORDERS_EVERY_MS = 200;

export interface Member {
  name: string;
  cores: number;
}

export interface Served {
  batches: number;
  runs: number;
}

/** A BullMQ job's data. */
export interface Batch {
  id: string;
  caller: string;
  /** One setup on one build. A worker's modules, and its test run, serve one lane. */
  lane: string;
  parcel: string;
  request: PlayRequest;
  keys: RunKey[];
  /** The seed that the caller plays too. */
  testSeed: number;
}

/** A caller that has none is gone. */
export interface Orders {
  /** Workers whose test run differed, with the lane. */
  turnedAway: string[];
  stoppedLanes: string[];
  stoppedRuns: string[];
  agents: boolean;
}

export const refusalKey = (worker: string, lane: string) => `${lane} ${worker}`;

export type QueueMessage = { batch: string; worker: string } & (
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
    }
);

/** Records and recordings follow as lines of their own, so that nobody parses or escapes them twice. */
export function encodeMessage(message: QueueMessage, lines: string[] = []): string {
  return [JSON.stringify(message), ...lines].join('\n');
}

export function decodeMessage(text: string): { message: QueueMessage; lines: string[] } {
  const [head = '', ...lines] = text.split('\n');
  return { message: JSON.parse(head), lines };
}
