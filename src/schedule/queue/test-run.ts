import { Interrupted } from '../../errors.js';
import { hash } from '../../state/hash.js';
import type { PlayedRun } from '../../workers/batch-progress.js';
import type { PlayRequest } from '../../workers/protocol.js';
import type { WorkerClient } from '../../workers/worker-client.js';

/** Plays one seed on fresh modules. */
export async function playTestRun(
  worker: WorkerClient,
  request: PlayRequest,
  seed: number,
): Promise<PlayedRun> {
  const played = await worker.playOne(
    { setup: request.setup, plan: request.plan },
    { id: 'test', seed },
  );
  if (played.record.verdict === 'aborted') throw new Interrupted();
  return played;
}

/** Two machines that give one hash play the build alike. */
export function testHashOf({ record }: PlayedRun): string {
  const { verdict, ticks, stateHash, fault } = record;
  // The tick at which time or memory ran out differs even on one machine.
  const machineBound = verdict === 'hung' || fault?.kind === 'memory';
  return hash(machineBound ? [verdict] : [verdict, ticks, stateHash]);
}
