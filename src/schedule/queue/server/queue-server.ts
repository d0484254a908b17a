// A server plays whatever batches the queue gives it, and posts back the records.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Job, Worker } from 'bullmq';
import { Interrupted, messageOf } from '../../../errors.js';
import type { WorkerClient } from '../../../workers/worker-client.js';
import { type CheckedBatch, playChecked } from '../../isolation-check.js';
import { type Connection, type RedisClient, redisTime } from '../connection.js';
import type { BatchUpdate } from '../protocol.js';
import {
  encodeMessage,
  KEEP_S,
  KEYS,
  ORDERS_EVERY_MS,
  type Orders,
  QUEUE,
  type QueuedBatch,
  refusalKey,
  type Served,
  type ServerInfo,
} from '../protocol.js';
import { playTestRun, testHashOf } from '../test-run.js';
import { WorkerCache } from './worker-cache.js';

const HEARTBEAT_MS = 1000;
const SERVER_EXPIRY_S = 4;
/** Every server must have the same, or the batches of a killed one wait for the slowest. */
const RECOVERY = { lockDuration: 4000, stalledInterval: 1000, maxStalledCount: 1000 };
/** A batch that is not for this server waits this long for another. */
const PASS_MS = 300;
const MAX_POOLS = 1000;

export class QueueServer {
  readonly served: Served = { batches: 0, runs: 0 };
  private readonly connection: Connection;
  private readonly info: ServerInfo;
  private readonly report: (news: string) => void;
  private readonly downloads: RedisClient;
  private readonly cache: WorkerCache;
  private readonly consumer: Worker<QueuedBatch>;
  private readonly timer: NodeJS.Timeout;
  private readonly testRuns = new Map<string, Promise<string>>();
  private readonly refusals = new Set<string>();
  private closing = false;

  constructor(connection: Connection, info: ServerInfo, report: (news: string) => void) {
    const { bullmq, redis, address, errors } = connection;
    this.downloads = connection.another();
    this.connection = connection;
    this.info = info;
    this.report = report;
    // A comparison has two pools.
    this.cache = new WorkerCache(2 * info.cores);
    this.consumer = new bullmq.Worker<QueuedBatch>(QUEUE, (job, token) => this.take(job, token), {
      connection: redis,
      concurrency: info.cores,
      runRetryDelay: 250,
      ...RECOVERY,
    });
    this.consumer.on('error', errors.note).on('failed', (_, error) => errors.note(error));
    const lost = () => {
      if (this.closing) return;
      report(`Redis at ${address} is gone. Waiting for it.`);
      redis.once('ready', () => {
        report('Redis is back.');
        redis.once('close', lost);
      });
    };
    redis.once('close', lost);
    this.timer = setInterval(() => void this.heartbeat(), HEARTBEAT_MS);
  }

  /** The expiry is by the clock of Redis, since the machines' own may differ. */
  async heartbeat(): Promise<void> {
    const { redis, errors } = this.connection;
    if (redis.status !== 'ready') return;
    try {
      const now = await redisTime(redis);
      if (this.closing) return;
      await Promise.all([
        redis.zadd(KEYS.servers, now + SERVER_EXPIRY_S, JSON.stringify(this.info)),
        redis.zremrangebyscore(KEYS.servers, 0, now - 1),
      ]);
    } catch (error) {
      errors.note(error);
    }
  }

  /** Batches under way go back to the queue. */
  async close(): Promise<void> {
    const { redis } = this.connection;
    this.closing = true;
    clearInterval(this.timer);
    const leaving = Promise.all([
      redis.zrem(KEYS.servers, JSON.stringify(this.info)),
      this.consumer.close(),
    ]).catch(() => {});
    this.downloads.disconnect();
    await this.cache.close();
    await Promise.race([leaving, sleep(2000, undefined, { ref: false })]);
    redis.disconnect();
  }

  private async take(job: Job<QueuedBatch>, token: string | undefined): Promise<void> {
    const { bullmq } = this.connection;
    const batch = job.data;
    const pass = async () => {
      await job.moveToDelayed(Date.now() + PASS_MS, token);
      throw new bullmq.DelayedError();
    };
    const orders = await this.readOrders(batch);
    // The batch's caller is gone, or sends it again once Redis has its orders back.
    if (!orders) return;
    if (orders.stoppedPools.includes(batch.pool))
      return this.post(batch, { kind: 'failed', message: 'stopped' });
    if (orders.refused.includes(refusalKey(this.info.name, batch.pool))) {
      if (!this.refusals.has(batch.pool))
        this.report(`Turned away from ${batch.request.plan?.id}. Its caller says why.`);
      this.refusals.add(batch.pool);
      return pass();
    }
    let message: [BatchUpdate, string[]?] | undefined;
    try {
      const build = await this.cache.build(batch.archive, () =>
        this.downloads.getBuffer(KEYS.archive(batch.archive)),
      );
      message =
        build && (await this.cache.lend(batch.pool, build, (worker) => this.play(worker, batch)));
    } catch (error) {
      if (!(error instanceof Interrupted))
        message = [{ kind: 'failed', message: messageOf(error) }];
    }
    return message && !this.closing ? this.post(batch, ...message) : pass();
  }

  private async play(worker: WorkerClient, batch: QueuedBatch): Promise<[BatchUpdate, string[]]> {
    const { pool, request, keys } = batch;
    let [orphaned, over] = [false, false];
    const drop = () => {
      // An answer from Redis may come when the worker has gone on to another batch.
      if (over) return;
      orphaned = true;
      worker.stop();
    };
    const timer = setInterval(
      () => this.followOrders(worker, batch, drop).catch(this.connection.errors.note),
      ORDERS_EVERY_MS,
    );
    let checked: CheckedBatch;
    let [testHash, ms] = ['', 0];
    try {
      if (!this.testRuns.has(pool)) await this.beginPool(worker, batch);
      const startMs = performance.now();
      checked = await playChecked(worker, request, keys);
      ms = performance.now() - startMs;
      testHash = (await this.testRuns.get(pool)) ?? (await this.beginPool(worker, batch));
    } finally {
      over = true;
      clearInterval(timer);
    }
    // A caller that was only suspended would take part of a batch for all of it.
    if (orphaned) throw new Interrupted();
    const { played, warning } = checked;
    this.served.batches++;
    this.served.runs += played.length;
    const runs = played.map(({ notes, observed, log }) => ({ notes, observed, log }));
    const lines = played.flatMap(({ recordText, recordingText = '' }) => [
      recordText,
      recordingText,
    ]);
    return [{ kind: 'played', node: process.version, testHash, ms, runs, warning }, lines];
  }

  private beginPool(
    worker: WorkerClient,
    { pool, request, testSeed }: QueuedBatch,
  ): Promise<string> {
    this.report(
      `Playing ${request.setup.scenario} of ${worker.game.name} for ${request.plan?.id}, on build ${worker.build.hash}.`,
    );
    const testing = playTestRun(worker, request, testSeed).then(testHashOf);
    this.testRuns.set(pool, testing);
    testing.catch(() => this.testRuns.delete(pool));
    for (const old of [...this.testRuns.keys()].slice(0, -MAX_POOLS)) this.testRuns.delete(old);
    return testing;
  }

  private async followOrders(
    worker: WorkerClient,
    batch: QueuedBatch,
    drop: () => void,
  ): Promise<void> {
    if (this.connection.redis.status !== 'ready') return;
    const orders = await this.readOrders(batch);
    if (!orders) return drop();
    if (orders.stoppedPools.includes(batch.pool)) worker.stop();
    for (const id of orders.stoppedRuns) worker.stopRun(id);
    worker.reportAgents(orders.agents);
    await this.post(batch, { kind: 'live', run: worker.live[0] });
  }

  private async readOrders({ caller }: QueuedBatch): Promise<Orders | null> {
    return JSON.parse((await this.connection.redis.get(KEYS.orders(caller))) ?? 'null');
  }

  private async post(
    { id, caller }: QueuedBatch,
    update: BatchUpdate,
    lines?: string[],
  ): Promise<void> {
    const message = { batch: id, server: this.info.name, ...update };
    const key = KEYS.inbox(caller);
    const { redis } = this.connection;
    await Promise.all([redis.rpush(key, encodeMessage(message, lines)), redis.expire(key, KEEP_S)]);
  }
}
