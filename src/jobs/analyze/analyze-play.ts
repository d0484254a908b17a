// The plays that an analysis is made of.
import { Interrupted } from '../../errors.js';
import type { Checkpoint } from '../../formats/recording.js';
import type { Subject } from '../../replay/open-replay.js';
import { replayRequest } from '../../replay/replay-request.js';
import type { Job } from '../../schedule/job.js';
import type { Json } from '../../state/json.js';
import type { PlayRequest } from '../../workers/protocol.js';
import type { PlayedRun } from '../../workers/worker-client.js';

/** From the seed to the subject's tick, and through the call that failed there, if one did. */
export function specFromSeed(subject: Subject, checkpoints: Checkpoint[] = []): PlayRequest {
  const { outline, tick, log, recorded } = subject;
  return {
    ...replayRequest(
      { ...outline, fault: recorded.fault, ticks: tick },
      log && { log, checkpoints },
    ),
    skipMetrics: recorded.fault?.hook !== 'metrics',
  };
}

/** From `load`, with no inputs. */
export function specFromState(
  { outline: { scenario, options, limits } }: Subject,
  from: { tick: number; state: Json },
  until: number,
): PlayRequest {
  const replay = { log: { ticks: [], inputs: [] }, checkpoints: [] };
  return {
    scenario,
    options,
    limits,
    planId: null,
    keep: 'none',
    skipMetrics: true,
    from,
    until,
    replay,
  };
}

/** Plays in fresh module state. A survey that takes the run down is dropped, and says why. */
export async function playSubject(
  job: Job,
  subject: Subject,
  spec: PlayRequest,
): Promise<PlayedRun> {
  const key = { id: 'analyze', seed: subject.seed };
  const played = await subject.worker.playOne({ ...spec, isolate: true }, key);
  if (job.signal.aborted) throw new Interrupted();
  const { fault, reason } = played.record;
  if (!spec.survey || (fault?.hook !== 'agents' && fault?.hook !== 'terrain')) return played;
  const again = await playSubject(job, subject, { ...spec, survey: undefined });
  again.notes.survey = { problem: `${fault.hook}() failed: ${reason}` };
  return again;
}
