// The plays that an analysis is made of.
import { Interrupted } from '../errors.js';
import type { Job } from '../plans/job.js';
import type { Checkpoint } from '../play/recording.js';
import type { Json } from '../state/json.js';
import type { Played } from '../workers/player.js';
import type { PlaySpec } from '../workers/protocol.js';
import type { Subject } from './analyze-subject.js';
import { replaySpec } from './replay-spec.js';

/** From the seed to the subject's tick, and through the call that failed there, if one did. */
export function specFromSeed(subject: Subject, checkpoints: Checkpoint[] = []): PlaySpec {
  const { outline, tick, log, recorded } = subject;
  return {
    ...replaySpec({ ...outline, fault: recorded.fault, ticks: tick }, log && { log, checkpoints }),
    skipMetrics: recorded.fault?.hook !== 'metrics',
  };
}

/** From `load`, with no inputs. */
export function specFromState(
  { outline: { scenario, options, limits } }: Subject,
  from: { tick: number; state: Json },
  until: number,
): PlaySpec {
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
export async function playSubject(job: Job, subject: Subject, spec: PlaySpec): Promise<Played> {
  const ticket = { id: 'analyze', seed: subject.seed };
  const played = await subject.player.playOne({ ...spec, isolate: true }, ticket);
  if (job.signal.aborted) throw new Interrupted();
  const { fault, reason } = played.record;
  if (!spec.survey || (fault?.hook !== 'agents' && fault?.hook !== 'terrain')) return played;
  const again = await playSubject(job, subject, { ...spec, survey: undefined });
  again.notes.survey = { problem: `${fault.hook}() failed: ${reason}` };
  return again;
}
