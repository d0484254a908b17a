// A side worker plays a viewer's run apart from the viewer's own worker, and starts when it is first asked.
import pLimit from 'p-limit';
import type { Build } from '../../formats/build.js';
import type { Job } from '../../schedule/job.js';
import type { ViewRequest } from '../../workers/viewer/protocol.js';
import type { WorkerClient } from '../../workers/worker-client.js';

export function createSideWorker(job: Job, build: Build, view: ViewRequest) {
  const inTurn = pLimit(1);
  let worker: WorkerClient | undefined;
  const close = async () => {
    await worker?.close();
    worker = undefined;
  };
  const ask: WorkerClient['call'] = (name, ...args) =>
    inTurn(async () => {
      try {
        if (!worker) {
          worker = await job.startWorker(build);
          await worker.openReplay(view);
        }
        return await worker.call(name, ...args);
      } catch (error) {
        await close();
        throw error;
      }
    });
  return { ask, closeWhenIdle: () => inTurn(close) };
}
