import type { Build } from '../formats/build.js';
import { WorkerClient } from '../workers/worker-client.js';
import type { Job } from './job.js';
import { LocalPool } from './local-pool.js';
import { passLog } from './log-and-debug.js';
import type { PoolWork } from './pool-work.js';
import type { QueueCaller } from './queue/caller/queue-caller.js';

export interface Pool {
  /** The work must have a seed to take. */
  play(work: PoolWork): Promise<void>;
}

/** Gives the job a pool for one build. If `source` is a worker, it is the pool's first. */
export function openPool(job: Job, source: WorkerClient | Build, signal = job.signal): Pool {
  const [build, first] = source instanceof WorkerClient ? [source.build, source] : [source];
  if (first && signal !== job.signal) signal.addEventListener('abort', first.stop);
  const startWorker = () => job.startWorker(build, signal);
  const local = new LocalPool({ signal, startWorker }, first);
  const playRemotely = async (queue: QueueCaller, work: PoolWork) => {
    const { playOnQueue } = await import('./queue/caller/queue-pool.js');
    const localWorker = first ? Promise.resolve(first) : startWorker();
    const checkBatch = job.refuseMissingFiles.bind(job, build);
    await playOnQueue(queue, work, { build, signal, localWorker, checkBatch });
  };
  return {
    async play(asked) {
      const work = withJobObservers(job, asked);
      const playing = job.queue ? playRemotely(job.queue, work) : local.play(work);
      job.workers.closeSpares();
      await playing;
    },
  };
}

/** Watches the work's runs for symptoms, and shows them to other processes and to the user's log. */
function withJobObservers({ live, onLog, registration }: Job, work: PoolWork): PoolWork {
  return {
    ...work,
    request() {
      const request = work.request();
      const observers = {
        cost: {},
        ...request.observers,
        live,
        log: onLog && true,
        startHash: true,
        symptoms: true,
        screenshot: request.keep === 'none' ? undefined : { group: request.plan?.id ?? '' },
      } as const;
      return { ...request, observers };
    },
    onRuns(played) {
      for (const run of played) passLog({ onLog }, run);
      work.onRuns(played);
    },
    onAborted(played) {
      // Runs that Ctrl-C cut short are dropped, and those that another process stopped are kept.
      if (registration.stopRequested) work.onAborted(played);
    },
  };
}
