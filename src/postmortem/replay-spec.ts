import type { RunRecord } from '../play/record.js';
import type { Recording } from '../play/recording.js';
import type { PlaySpec } from '../workers/protocol.js';

/** Plays a stored run to where it ended: from its recording, or else from its setup with the bot. */
export function replaySpec(
  run: Pick<RunRecord, 'scenario' | 'options' | 'limits' | 'fault' | 'ticks'>,
  recording: Pick<Recording, 'log' | 'checkpoints'> | undefined,
): PlaySpec {
  const { scenario, options, limits, fault, ticks } = run;
  // The call that failed is made too.
  const failedCall = fault?.hook === 'tick' || fault?.hook === 'bot' ? 1 : 0;
  return {
    scenario,
    options,
    limits,
    planId: null,
    keep: 'none',
    noteEnd: true,
    replay: recording && { log: recording.log, checkpoints: recording.checkpoints },
    until: fault?.kind === 'memory' ? undefined : ticks + failedCall,
  };
}
