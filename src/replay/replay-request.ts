import type { Recording } from '../formats/recording.js';
import type { RunRecord } from '../formats/run-record.js';
import type { ObserverSettings } from '../workers/observers.js';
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
    setup: { scenario, options, limits },
    inputs: recording?.log,
    stop: fault?.kind === 'memory' ? undefined : { atTick: ticks + failedCall },
    observers: { verify: { checkpoints: recording?.checkpoints ?? [] } },
  };
}

/** The same request with more observers. */
export function observing(request: PlayRequest, observers: ObserverSettings): PlayRequest {
  return { ...request, observers: { ...request.observers, ...observers } };
}
