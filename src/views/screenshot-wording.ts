import type { RunRecord } from '../formats/run-record.js';
import type { LastFrame } from '../jobs/history/screenshots.js';
import { verdictTag } from './cells.js';
import { count, shorten } from './format-value.js';
import type { Section } from './result-view.js';
import { seedName } from './seed-wording.js';

export function whyNoScreenshot({ missing }: LastFrame): string {
  return missing
    ? `There is no screenshot: ${missing}.`
    : 'No screenshot is stored. A plan pictures its first and shortest failures, and `clean` removes old ones. The Deck draws any tick.';
}

export function lastFrames(frames: (LastFrame & { run: RunRecord })[]): Section[] {
  const pictures = frames.map(({ run, ...frame }) => ({
    jpeg: frame.jpeg,
    text: frame.jpeg ? `The last frame of run ${run.id}` : whyNoScreenshot(frame),
    caption: [
      verdictTag(run.verdict),
      shorten(run.reason.split('\n')[0] ?? '', 160),
      {
        kind: 'aside' as const,
        text: `${seedName(run.seed)}, after ${count(run.ticks, 'tick')}, run ${run.id}`,
      },
    ],
  }));
  return pictures.length > 0 ? [{ title: 'Last frame of each kind of failure', pictures }] : [];
}
