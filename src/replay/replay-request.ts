import type { Recording } from '../formats/recording.js';
import type { RunRecord } from '../formats/run-record.js';
import type { PlayRequest } from '../workers/protocol.js';

/** Plays a stored run to where it ended: from its recording, or else from its setup with the bot. */
export function replayRequest(
  run: Pick<RunRecord, 'scenario' | 'options' | 'limits' | 'fault' | 'ticks'>,
  recording: Pick<Recording, 'log' | 'checkpoints'> | undefined,
): PlayRequest {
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
