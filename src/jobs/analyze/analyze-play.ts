// The plays that an analysis is made of.
import { Interrupted } from '../../errors.js';
import type { Checkpoint } from '../../formats/recording.js';
import type { Subject } from '../../replay/open-replay.js';
import { observing, replayRequest } from '../../replay/replay-request.js';
import type { Job } from '../../schedule/job.js';
import type { Json } from '../../state/json.js';
import type { PlayedRun } from '../../workers/batch-progress.js';
import type { ObserverListeners } from '../../workers/observers.js';
import type { PlayRequest } from '../../workers/protocol.js';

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
  const inputs = { ticks: [], inputs: [] };
  return {
    setup: { scenario, options, limits },
    from,
    inputs,
    stop: { atTick: until },
    skipMetrics: true,
  };
}

/** Plays in fresh module state. A survey that takes the run down is dropped, and says why. */
export async function playSubject(
  job: Job,
  subject: Subject,
  spec: PlayRequest,
  listeners?: ObserverListeners,
): Promise<PlayedRun> {
  const key = { id: 'analyze', seed: subject.seed };
  const played = await subject.worker.playOne(spec, key, listeners);
  if (job.signal.aborted) throw new Interrupted();
  const { fault, reason } = played.record;
  if (!spec.observers?.findings || (fault?.hook !== 'agents' && fault?.hook !== 'terrain'))
    return played;
  const again = await playSubject(
    job,
    subject,
    observing(spec, { findings: undefined }),
    listeners,
  );
  again.observed.findings = { problem: `${fault.hook}() failed: ${reason}` };
  return again;
}
