// Plays a pool's seeds through a queue. The caller plays one itself, to learn what a worker's test
// run must come to. That run is not stored.

import { fileError, Interrupted } from '../../../errors.js';
import type { Build } from '../../../formats/build.js';
import { newRunId } from '../../../store/ids.js';
import type { WorkerClient } from '../../../workers/worker-client.js';
import { checkRepeats } from '../../checked-batch.js';
import type { Job } from '../../job.js';
import { handOver, liveRequest, nextBatchSize, type PoolWork } from '../../pool-work.js';
import { playTestRun, testHashOf } from '../test-run.js';
import type { QueueCaller, Reply } from './queue-caller.js';

/** So that a worker has its next batch at hand while its last is on the way back. */
const BATCHES_PER_CORE = 2;
/** Seeds and workers may come while every batch is still out. */
const LOOK_EVERY_MS = 100;

export class QueuePool {
  private readonly job: Job;
  private readonly queue: QueueCaller;
  private readonly work: PoolWork;
  private readonly lane = newRunId();
  private readonly flying = new Set<Promise<void>>();
  private readonly refusals = new Map<string, string>();
  private failure: { error: unknown } | undefined;
  private wake = () => {};
  private size = 1;

  constructor(job: Job, queue: QueueCaller, work: PoolWork) {
    this.job = job;
    this.queue = queue;
    this.work = work;
  }

  async play(build: Build, local: Promise<WorkerClient>): Promise<void> {
    const { job, queue, flying } = this;
    const { seeds } = this.work;
    const parcel = queue.offer(build);
    const [testSeed] = seeds.take(1);
    if (testSeed === undefined) return;
    seeds.putBack([testSeed]);
    const expected = local.then((client) => this.vet(client, testSeed));
    for (const work of [expected, queue.broken]) work.catch(this.fail);
    const timer = setInterval(() => this.wake(), LOOK_EVERY_MS);
    while (!job.signal.aborted && !this.failure) {
      const slots =
        BATCHES_PER_CORE * queue.workersFor(this.lane).reduce((sum, { cores }) => sum + cores, 0);
      while (seeds.size > 0 && flying.size < slots) {
        const batch = seeds.take(Math.min(this.size, Math.ceil(seeds.size / slots)));
        const flight = this.fly(build, parcel, testSeed, batch, expected).catch(this.fail);
        flying.add(flight);
        void flight.then(() => flying.delete(flight) && this.wake());
      }
      if (flying.size === 0 && seeds.size === 0) {
        if (await seeds.wait?.()) continue;
        break;
      }
      await new Promise<void>((resolve) => {
        this.wake = resolve;
      });
    }
    clearInterval(timer);
    await queue.stopLane(this.lane);
    await Promise.all(flying);
    if (this.failure) throw this.failure.error;
  }

  private readonly fail = (error: unknown): void => {
    if (!(error instanceof Interrupted)) this.failure ??= { error };
    this.wake();
  };

  /** Gives the hash of the test run. */
  private async vet(client: WorkerClient, testSeed: number): Promise<string> {
    const request = this.work.request();
    const testRun = await playTestRun(client, request, testSeed);
    const warning = testRun.notes.fatal
      ? undefined
      : await checkRepeats(client, request, testRun.record);
    if (warning) this.work.onWarning(warning);
    return testHashOf(testRun);
  }

  private async fly(
    build: Build,
    parcel: string,
    testSeed: number,
    seeds: number[],
    expected: Promise<string>,
  ): Promise<void> {
    const { job, work, lane } = this;
    const keys = seeds.map((seed) => ({ id: newRunId(), seed }));
    const reply = await this.queue.send({
      lane,
      parcel,
      testSeed,
      keys,
      request: liveRequest(job, work),
    });
    if (!reply || this.failure) return;
    const problem = problemWith(reply, testSeed, await expected);
    if (problem === undefined) {
      if (reply.kind === 'played')
        this.size = nextBatchSize(work.request(), this.size, seeds.length, reply.ms);
      await job.refuseMissingFiles(build, reply.played);
      handOver(job, work, reply);
    } else if (!job.signal.aborted) {
      work.seeds.putBack(seeds);
      this.turnAway(reply.worker, problem);
    }
  }

  private turnAway(worker: string, problem: string): void {
    const { job, queue, lane, refusals } = this;
    if (refusals.has(worker)) return;
    refusals.set(worker, `The worker ${worker} is turned away: ${problem}`);
    queue.turnAway(worker, lane);
    if (queue.workersFor(lane).length === 0)
      throw fileError(`No worker is left. ${[...refusals.values()].join(' ')}`);
    job.warn({ code: 'worker_refused', message: refusals.get(worker) as string });
  }
}

function problemWith(reply: Reply, seed: number, expected: string): string | undefined {
  if (reply.kind === 'failed') return reply.message;
  if (reply.testHash === expected) return undefined;
  const cause =
    reply.node === process.version
      ? 'Both run the same Node, so see `runback doctor`.'
      : `It runs Node ${reply.node}, and this is ${process.version}.`;
  return `seed ${seed} plays differently there than here. ${cause}`;
}
