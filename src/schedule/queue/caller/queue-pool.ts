import { fileError, Interrupted } from '../../../errors.js';
import type { Build } from '../../../formats/build.js';
import { newRunId } from '../../../store/ids.js';
import type { PlayedRun } from '../../../workers/batch-progress.js';
import type { WorkerClient } from '../../../workers/worker-client.js';
import { checkRepeats, mustRepeat } from '../../isolation-check.js';
import { deliverBatch, nextBatchSize, type PoolWork } from '../../pool-work.js';
import type { BatchReply } from '../protocol.js';
import { playTestRun, testHashOf } from '../test-run.js';
import type { QueueCaller } from './queue-caller.js';

/** A server then has its next batch at hand while its last is on the way back. */
const BATCHES_PER_CORE = 2;
/** Seeds and servers may come while every batch is still out. */
const POLL_MS = 100;

interface QueuePoolHost {
  build: Build;
  signal: AbortSignal;
  /** This worker plays one seed, which is not stored, to learn what a server's test run must give. */
  localWorker: Promise<WorkerClient>;
  checkBatch(played: PlayedRun[]): Promise<void>;
}

/** Plays seeds on the servers of a queue. */
export async function playOnQueue(queue: QueueCaller, work: PoolWork, host: QueuePoolHost) {
  const { seeds } = work;
  const { signal } = host;
  const [pool, archive] = [newRunId(), queue.offer(host.build)];
  const [testSeed] = seeds.take(1) as [number];
  seeds.putBack([testSeed]);
  const expected = host.localWorker.then((worker) => expectedHash(worker, work, testSeed));
  const pending = new Set<Promise<void>>();
  const refusals = new Map<string, string>();
  let failure: { error: unknown } | undefined;
  let wake = () => {};
  let size = 1;

  const fail = (error: unknown) => {
    if (!(error instanceof Interrupted)) failure ??= { error };
    wake();
  };
  const refuse = (server: string, problem: string) => {
    if (refusals.has(server)) return;
    const message = `The worker ${server} is turned away: ${problem}`;
    refusals.set(server, message);
    queue.refuse(server, pool);
    if (queue.coresFor(pool) === 0)
      throw fileError(`No worker is left. ${[...refusals.values()].join(' ')}`);
    queue.warn({ code: 'worker_refused', message });
  };
  const playBatch = async (batch: number[]) => {
    const keys = batch.map((seed) => ({ id: newRunId(), seed }));
    const reply = await queue.send({ pool, archive, testSeed, keys, request: work.request() });
    if (!reply || failure) return;
    const problem = problemWith(reply, testSeed, await expected);
    if (problem === undefined) {
      if (reply.kind === 'played')
        size = nextBatchSize(work.request(), size, keys.length, reply.ms);
      await host.checkBatch(reply.played);
      deliverBatch(work, reply);
    } else if (!signal.aborted) {
      seeds.putBack(batch);
      refuse(reply.server, problem);
    }
  };

  for (const promise of [expected, queue.broken]) promise.catch(fail);
  const timer = setInterval(() => wake(), POLL_MS);
  while (!failure && !signal.aborted && (pending.size > 0 || (await seeds.wait(signal)))) {
    const slots = BATCHES_PER_CORE * queue.coresFor(pool);
    while (seeds.size > 0 && pending.size < slots) {
      const sent = playBatch(seeds.take(Math.min(size, Math.ceil(seeds.size / slots)))).catch(fail);
      pending.add(sent);
      void sent.then(() => pending.delete(sent) && wake());
    }
    await new Promise<void>((resolve) => {
      wake = resolve;
    });
  }
  clearInterval(timer);
  await queue.stopPool(pool);
  await Promise.all(pending);
  if (failure) throw failure.error;
}

async function expectedHash(worker: WorkerClient, work: PoolWork, seed: number): Promise<string> {
  const request = work.request();
  const testRun = await playTestRun(worker, request, seed);
  const warning = mustRepeat(testRun) && (await checkRepeats(worker, request, testRun.record));
  if (warning) work.onWarning(warning);
  return testHashOf(testRun);
}

function problemWith(reply: BatchReply, seed: number, expected: string): string | undefined {
  if (reply.kind === 'failed') return reply.message;
  if (reply.testHash === expected) return undefined;
  const cause =
    reply.node === process.version
      ? 'Both run the same Node, so see `runback doctor`.'
      : `It runs Node ${reply.node}, and this is ${process.version}.`;
  return `seed ${seed} plays differently there than here. ${cause}`;
}
