// A reporter tells the viewer how far the overview's play has come, and hands it the frames so far.
import type { Channel } from '../../play/observer.js';
import { realNow } from '../../play/time/real-clock.js';
import type { FrameRecorder } from './frame-recorder.js';
import type { OverviewSampler } from './overview.js';
import type { FillingReport } from './protocol.js';

/** A run that plays through sooner than this is shown whole at once. */
const EVERY_MS = 300;

export function fillingReporter(channel: Channel<FillingReport>, sampler: OverviewSampler) {
  let startMs: number | undefined;
  let dueMs = EVERY_MS;
  return (tick: number, recorder: FrameRecorder | undefined): void => {
    startMs ??= realNow();
    const elapsedMs = realNow() - startMs;
    if (elapsedMs < dueMs) return;
    dueMs = elapsedMs + EVERY_MS;
    const frameCache = recorder?.writer.flush() ?? [];
    channel.send({ tick, elapsedMs, ...sampler.outline(), frameCache });
  };
}
