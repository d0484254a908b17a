// A page's pictures come from a worker of their own, so that a request for a state or for agents at
// another tick does not send it back to the seed.
import type { Replay } from '../../replay/replay.js';
import type { Job } from '../../schedule/job.js';
import { readJpeg } from '../../store/screenshots.js';
import type { ViewRequest } from '../../workers/viewer/protocol.js';
import { createSideWorker } from './side-worker.js';

/** This many pictures are kept, since going back costs a play from the seed. */
const KEPT = 120;

/** Gives a function from a tick to its JPEG, in base64. */
export function createPictures(job: Job, { worker, source }: Replay, view: ViewRequest) {
  const kept = new Map<number, string>();
  const { run } = source;
  const lastFrame = run?.build === worker.build.hash && readJpeg(job.store.screenshots.find(run));
  const drawer = createSideWorker(job, worker.build, view);
  return async (tick: number): Promise<string> => {
    if (lastFrame && tick === view.lastTick) return lastFrame;
    const jpeg = kept.get(tick) ?? (await drawer.ask('pictureAt', tick));
    kept.set(tick, jpeg);
    if (kept.size > KEPT) kept.delete(kept.keys().next().value as number);
    return jpeg;
  };
}
