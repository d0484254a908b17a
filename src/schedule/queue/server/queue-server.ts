// A worker's end of a queue: it plays whatever batches it is given, and posts back the records.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Job, Worker } from 'bullmq';
import { Interrupted, messageOf } from '../../../errors.js';
import type { WorkerClient } from '../../../workers/worker-client.js';
import { type CheckedBatch, playChecked } from '../../checked-batch.js';
import type { Connection } from '../connection.js';
import {
  type Batch,
  encodeMessage,
  KEEP_S,
  KEYS,
  type Member,
  ORDERS_EVERY_MS,
  type Orders,
  QUEUE,
  type QueueMessage,
  refusalKey,
  type Served,
} from '../protocol.js';
import { playTestRun, testHashOf } from '../test-run.js';
import { WorkerCache } from './worker-cache.js';

const BEAT_MS = 1000;
const LAPSES_AFTER_S = 4;
/** Every worker must have the same, or a killed one's batches wait for the slowest. */
const RECOVERY = { lockDuration: 4000, stalledInterval: 1000, maxStalledCount: 1000 };
/** A batch that is not for this worker waits this long for another. */
const PASS_MS = 300;
const MAX_LANES = 1000;

export class QueueServer {
  readonly served: Served = { batches: 0, runs: 0 };
  private readonly connection: Connection;
  private readonly member: Member;
  private readonly tell: (news: string) => void;
  private readonly cache: WorkerCache;
  private readonly worker: Worker<Batch>;
  private readonly timer: NodeJS.Timeout;
  private readonly testRuns = new Map<string, Promise<string>>();
  private readonly refusals = new Set<string>();
  private closing = false;

  constructor(connection: Connection, member: Member, tell: (news: string) => void) {
    const { bullmq, redis, address } = connection;
    this.connection = connection;
    this.member = member;
    this.tell = tell;
    // A comparison has two lanes.
    this.cache = new WorkerCache(2 * member.cores);
    this.worker = new bullmq.Worker<Batch>(QUEUE, (job, token) => this.take(job, token), {
      connection: redis,
      concurrency: member.cores,
      runRetryDelay: 250,
      ...RECOVERY,
    });
    this.worker.on('error', () => {});
    const lost = () => {
      if (this.closing) return;
      tell(`Redis at ${address} is gone. Waiting for it.`);
      redis.once('ready', () => {
        tell('Redis is back.');
        redis.once('close', lost);
      });
    };
    redis.once('close', lost);
    this.timer = setInterval(() => void this.beat(), BEAT_MS);
  }

  /** By Redis's clock, since the machines' own may differ. */
  async beat(): Promise<void> {
    const { redis } = this.connection;
    if (redis.status !== 'ready') return;
    try {
      const now = Number((await redis.time())[0]);
      if (this.closing) return;
      await redis
        .multi()
        .zadd(KEYS.workers, now + LAPSES_AFTER_S, JSON.stringify(this.member))
        .zremrangebyscore(KEYS.workers, 0, now - 1)
        .exec();
    } catch {
      // The next beat tries again.
    }
  }

  /** Batches under way go back to the queue. */
  async close(): Promise<void> {
    const { redis } = this.connection;
    this.closing = true;
    clearInterval(this.timer);
    const leaving = Promise.all([
      redis.zrem(KEYS.workers, JSON.stringify(this.member)),
      this.worker.close(),
    ]);
    await this.cache.close();
    await Promise.race([leaving.catch(() => {}), sleep(2000, undefined, { ref: false })]);
    redis.disconnect();
  }

  private async take(job: Job<Batch>, token: string | undefined): Promise<void> {
    const { bullmq, redis } = this.connection;
    const batch = job.data;
    const pass = async () => {
      await job.moveToDelayed(Date.now() + PASS_MS, token);
      throw new bullmq.DelayedError();
    };
    const orders = await this.readOrders(batch);
    // Its caller is gone, or sends it again once Redis has its orders back.
    if (!orders) return;
    const from = { batch: batch.id, worker: this.member.name };
    if (orders.stoppedLanes.includes(batch.lane))
      return this.post(batch, { ...from, kind: 'failed', message: 'stopped' });
    if (orders.turnedAway.includes(refusalKey(this.member.name, batch.lane))) {
      if (!this.refusals.has(batch.lane))
        this.tell(`Turned away from ${batch.request.plan?.id}. Its caller says why.`);
      this.refusals.add(batch.lane);
      return pass();
    }
    let message: [QueueMessage, string[]?] | undefined;
    try {
      const build = await this.cache.build(batch.parcel, () =>
        redis.getBuffer(KEYS.parcel(batch.parcel)),
      );
      message =
        build && (await this.cache.lend(batch.lane, build, (client) => this.play(client, batch)));
    } catch (error) {
      if (!(error instanceof Interrupted))
        message = [{ ...from, kind: 'failed', message: messageOf(error) }];
    }
    return message && !this.closing ? this.post(batch, ...message) : pass();
  }

  private async play(client: WorkerClient, batch: Batch): Promise<[QueueMessage, string[]]> {
    const { lane, request, keys } = batch;
    const from = { batch: batch.id, worker: this.member.name };
    let [orphaned, over] = [false, false];
    const drop = () => {
      // An answer from Redis may come when the player has gone on to another batch.
      if (over) return;
      orphaned = true;
      client.stop();
    };
    const timer = setInterval(
      () => this.keepInTouch(client, batch, drop).catch(() => {}),
      ORDERS_EVERY_MS,
    );
    let checked: CheckedBatch;
    let [testHash, ms] = ['', 0];
    try {
      if (!this.testRuns.has(lane)) await this.beginLane(client, batch);
      const startMs = performance.now();
      checked = await playChecked(client, request, keys);
      ms = performance.now() - startMs;
      testHash = (await this.testRuns.get(lane)) ?? (await this.beginLane(client, batch));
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
    return [{ ...from, kind: 'played', node: process.version, testHash, ms, runs, warning }, lines];
  }

  private beginLane(client: WorkerClient, { lane, request, testSeed }: Batch): Promise<string> {
    this.tell(
      `Playing ${request.setup.scenario} of ${client.game.name} for ${request.plan?.id}, on build ${client.build.hash}.`,
    );
    const testing = playTestRun(client, request, testSeed).then(testHashOf);
    this.testRuns.set(lane, testing);
    testing.catch(() => this.testRuns.delete(lane));
    for (const old of [...this.testRuns.keys()].slice(0, -MAX_LANES)) this.testRuns.delete(old);
    return testing;
  }

  private async keepInTouch(client: WorkerClient, batch: Batch, drop: () => void): Promise<void> {
    if (this.connection.redis.status !== 'ready') return;
    const orders = await this.readOrders(batch);
    if (!orders) return drop();
    if (orders.stoppedLanes.includes(batch.lane)) client.stop();
    for (const id of orders.stoppedRuns) client.stopRun(id);
    client.reportAgents(orders.agents);
    await this.post(batch, {
      batch: batch.id,
      worker: this.member.name,
      kind: 'live',
      run: client.live[0],
    });
  }

  private async readOrders({ caller }: Batch): Promise<Orders | null> {
    return JSON.parse((await this.connection.redis.get(KEYS.orders(caller))) ?? 'null');
  }

  private async post({ caller }: Batch, message: QueueMessage, lines?: string[]): Promise<void> {
    const key = KEYS.inbox(caller);
    await this.connection.redis
      .pipeline()
      .rpush(key, encodeMessage(message, lines))
      .expire(key, KEEP_S)
      .exec();
  }
}
