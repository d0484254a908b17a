import { Interrupted } from '../../errors.js';
import { hash } from '../../state/hash.js';
import type { PlayRequest } from '../../workers/protocol.js';
import type { PlayedRun, WorkerClient } from '../../workers/worker-client.js';

/** Plays one seed on fresh modules. */
export async function playTestRun(
  client: WorkerClient,
  spec: PlayRequest,
  seed: number,
): Promise<PlayedRun> {
  const alone: PlayRequest = {
    ...spec,
    isolate: true,
    keep: 'none',
    fullLog: false,
    live: undefined,
  };
  const played = await client.playOne(alone, { id: 'test', seed });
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
