// Finds the stored screenshots of failed pages.
import { isFailure, type RunRecord } from '../../formats/run-record.js';
import { failureKind, type StoredScreenshot } from '../../formats/screenshot.js';
import { readBuild } from '../../project/read-build.js';
import { type JobOptions, runReadingJob } from '../../schedule/job.js';
import type { Results } from '../../store/results.js';
import { readJpeg } from '../../store/screenshots.js';
import type { Store } from '../../store/store.js';

/** A report holds this many at most. */
const MOST_SHOWN = 12;

export interface LastFrame extends StoredScreenshot {
  jpeg?: string;
}

/** Gives undefined for a run that is not meant to have one. */
export async function lastFrameOf(
  options: JobOptions,
  run: RunRecord,
): Promise<LastFrame | undefined> {
  if (!isFailure(run.verdict)) return undefined;
  return runReadingJob({ ...options, onWarning: undefined }, async ({ store }) => {
    const found = store.screenshots.find(run);
    const isPage =
      found.file ?? found.missing ?? readBuild(store.buildsDir, run.build)?.runtime === 'page';
    return isPage ? { ...found, jpeg: readJpeg(found) } : undefined;
  });
}

/** Gives the shortest pictured failure of each kind in these plans or comparisons. */
export function lastFramesOf({ screenshots }: Store, results: Results, groups: string[]) {
  const found = groups
    .flatMap((group) => screenshots.runsOf(group))
    .flatMap((id) => results.get('runs', id) ?? [])
    .map((run) => ({ run, ...screenshots.find(run) }))
    .sort((a, b) => +!a.file - +!b.file || a.run.ticks - b.run.ticks || a.run.seed - b.run.seed);
  const kinds = found.map(({ run }) => failureKind(run));
  return found
    .filter(({ run }, index) => kinds.indexOf(failureKind(run)) === index)
    .slice(0, MOST_SHOWN)
    .map((it) => ({ ...it, jpeg: readJpeg(it) }));
}
