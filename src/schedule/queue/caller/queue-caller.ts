// The caller sends each batch to the queue, again if need be, until a result is back.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Queue } from 'bullmq';
import { fileError, type Warning } from '../../../errors.js';
import type { Build } from '../../../formats/build.js';
import type { LiveRun } from '../../../formats/live-record.js';
import { newRunId } from '../../../store/ids.js';
import type { PlayedRun } from '../../../workers/batch-progress.js';
import { type Connection, connect, type RedisClient, redisTime } from '../connection.js';
import type { BatchReply } from '../protocol.js';
import {
  decodeMessage,
  KEYS,
  ORDERS_EVERY_MS,
  ORDERS_EXPIRY_S,
  type Orders,
  QUEUE,
  type QueuedBatch,
  refusalKey,
  type ServerInfo,
} from '../protocol.js';
import { Uploads } from './uploads.js';

interface SentBatch {
  batch: QueuedBatch;
  live?: LiveRun;
  /** This many checks in a row have not found the batch in the queue. */
  missed: number;
  resolve(reply: BatchReply | undefined): void;
}

const CHECK_EVERY_MS = 1000;
/** Servers that were launched with the caller get this long to appear. */
const FIRST_WAIT_MS = 4000;
/** This is long enough for a restart of Redis or of a server. */
const GIVE_UP_MS = 30_000;
const WARN_AFTER_MS = 3000;
/** A pool that was stopped waits this long for its last results. */
const STOP_WAIT_MS = 1000;
const JOB_OPTIONS = { removeOnComplete: true, removeOnFail: true };

export class QueueCaller {
  private servers: ServerInfo[] = [];
  /** Rejects once there is no one left to play. */
  readonly broken: Promise<never>;
  /** Uploads a build, and gives the digest by which batches ask for it. */
  readonly offer = (build: Build): string => this.uploads.offer(build);
  private readonly uploads: Uploads;
  private readonly id = newRunId();
  private readonly redis: RedisClient;
  private readonly listener: RedisClient;
  private readonly noteError: (error: unknown) => void;
  private readonly address: string;
  private readonly queue: Queue<QueuedBatch>;
  readonly warn: (warning: Warning) => void;
  private readonly sent = new Map<string, SentBatch>();
  private readonly orders: Orders = {
    refused: [],
    stoppedPools: [],
    stoppedRuns: [],
    agents: false,
  };
  private readonly timers: NodeJS.Timeout[] = [];
  /** Silence is counted in checks, since a caller that was suspended has not been listening. */
  private silentMs = 0;
  private checking = false;
  private closed = false;
  private break!: (error: unknown) => void;

  static async open(
    url: string,
    warn: (warning: Warning) => void,
    signal: AbortSignal,
  ): Promise<QueueCaller> {
    const caller = new QueueCaller(await connect(url), warn);
    try {
      await Promise.race([caller.awaitServers(signal), caller.broken]);
      return caller;
    } catch (error) {
      await caller.close();
      throw error;
    }
  }

  private constructor(connection: Connection, warn: (warning: Warning) => void) {
    const { bullmq, redis, address, errors } = connection;
    this.redis = redis;
    this.listener = connection.another();
    this.uploads = new Uploads(connection);
    this.noteError = errors.note;
    this.address = address;
    this.warn = warn;
    this.queue = new bullmq.Queue<QueuedBatch>(QUEUE, {
      connection: redis,
      streams: { events: { maxLen: 100 } },
    });
    this.queue.on('error', errors.note);
    this.broken = new Promise((_, reject) => {
      this.break = reject;
    });
    this.broken.catch(() => {});
    errors.repeated.catch(this.break);
    this.timers.push(
      setInterval(() => this.writeOrders(), ORDERS_EVERY_MS),
      setInterval(() => this.check(), CHECK_EVERY_MS),
    );
    this.writeOrders();
    this.listen().catch(this.break);
  }

  get live(): LiveRun[] {
    return [...this.sent.values()].flatMap(({ live }) => live ?? []);
  }

  stopRun(id: string): void {
    this.orders.stoppedRuns = [...this.orders.stoppedRuns.slice(-100), id];
    this.writeOrders();
  }

  reportAgents(agents: boolean): void {
    this.orders.agents = agents;
  }

  /** The result is undefined if the pool is stopped first. */
  send(work: Omit<QueuedBatch, 'id' | 'caller'>): Promise<BatchReply | undefined> {
    const batch = { ...work, id: newRunId(), caller: this.id };
    return new Promise((resolve) => {
      this.sent.set(batch.id, { batch, missed: 0, resolve });
      this.enqueue(batch);
    });
  }

  refuse(server: string, pool: string): void {
    this.orders.refused.push(refusalKey(server, pool));
    this.writeOrders();
  }

  /** Counts the cores of the servers that may play for a pool, or of all servers. */
  coresFor(pool = ''): number {
    return this.servers
      .filter(({ name }) => !this.orders.refused.includes(refusalKey(name, pool)))
      .reduce((sum, { cores }) => sum + cores, 0);
  }

  /** Batches under way end with what they have, and the rest are dropped. */
  async stopPool(pool: string): Promise<void> {
    this.orders.stoppedPools.push(pool);
    this.writeOrders();
    const open = () => [...this.sent.values()].filter(({ batch }) => batch.pool === pool);
    for (let waited = 0; open().length > 0 && waited < STOP_WAIT_MS; waited += 20) await sleep(20);
    for (const { batch, resolve } of open()) {
      this.sent.delete(batch.id);
      resolve(undefined);
    }
  }

  async close(): Promise<void> {
    this.closed = true;
    for (const timer of this.timers) clearInterval(timer);
    this.listener.disconnect();
    this.uploads.close();
    if (this.redis.status === 'ready') {
      const cleared = this.redis.del(KEYS.orders(this.id), KEYS.inbox(this.id)).catch(() => {});
      await Promise.race([cleared, sleep(STOP_WAIT_MS, undefined, { ref: false })]);
    }
    this.redis.disconnect();
  }

  private enqueue(batch: QueuedBatch): void {
    // If this fails, the next check sends the batch again.
    this.queue.add('batch', batch, { ...JOB_OPTIONS, jobId: batch.id }).catch(this.noteError);
  }

  private writeOrders(): void {
    if (this.redis.status !== 'ready') return;
    this.redis
      .set(KEYS.orders(this.id), JSON.stringify(this.orders), 'EX', ORDERS_EXPIRY_S)
      .catch(this.noteError);
  }

  private async awaitServers(signal: AbortSignal): Promise<void> {
    for (let waited = 0; waited < FIRST_WAIT_MS && !signal.aborted; waited += 100) {
      await this.readServers().catch(this.noteError);
      if (this.servers.length > 0) return;
      await sleep(100);
    }
    throw fileError(
      `No worker serves the queue at ${this.address}. Start one, of this version of Runback: runback worker --queue URL`,
    );
  }

  private async readServers(): Promise<void> {
    const now = await redisTime(this.redis);
    const listed = await this.redis.zrangebyscore(KEYS.servers, now, '+inf');
    this.servers = listed.map((text) => JSON.parse(text));
    if (listed.length > 0) this.silentMs = 0;
  }

  private check(): void {
    this.silentMs += CHECK_EVERY_MS;
    const { silentMs } = this;
    const trouble =
      this.redis.status === 'ready' && !this.checking
        ? 'No worker serves the queue'
        : 'Redis does not answer';
    if (silentMs >= GIVE_UP_MS) {
      this.break(
        fileError(`${trouble} at ${this.address}, and has not for ${GIVE_UP_MS / 1000} s.`),
      );
    } else if (silentMs > WARN_AFTER_MS) {
      this.warn({
        code: 'queue_waiting',
        message: `${trouble} at ${this.address}. Waiting up to ${GIVE_UP_MS / 1000} s.`,
      });
    }
    this.uploads.renew();
    if (this.checking) return;
    this.checking = true;
    this.restore()
      .catch(this.noteError)
      .finally(() => {
        this.checking = false;
      });
  }

  /** Puts back whatever Redis has lost. */
  private async restore(): Promise<void> {
    await this.readServers();
    const asked = [...this.sent.values()];
    const queued = await Promise.all(
      asked.map(({ batch }) => this.redis.exists(this.queue.toKey(batch.id))),
    );
    for (const [index, sent] of asked.entries()) {
      sent.missed = queued[index] ? 0 : sent.missed + 1;
      // After one miss, its result may simply be on the way.
      if (sent.missed >= 2 && this.sent.has(sent.batch.id)) this.enqueue(sent.batch);
    }
  }

  private async listen(): Promise<void> {
    while (!this.closed) {
      const popped = await this.listener.blpop(KEYS.inbox(this.id), 5).catch((error) => {
        this.noteError(error);
        return sleep(100);
      });
      if (popped) this.read(popped[1]);
    }
  }

  /** Only the first result counts for a batch that was played twice. */
  private read(text: string): void {
    const { message, lines } = decodeMessage(text);
    const sent = this.sent.get(message.batch);
    if (!sent) return;
    if (message.kind === 'live') {
      sent.live = message.run;
      return;
    }
    this.sent.delete(message.batch);
    const played = (message.kind === 'played' ? message.runs : []).map((run, index): PlayedRun => {
      const [recordText = '', recordingText] = lines.slice(2 * index, 2 * index + 2);
      return {
        ...run,
        record: JSON.parse(recordText),
        recordText,
        recordingText: recordingText || undefined,
      };
    });
    sent.resolve({ ...message, played });
  }
}
