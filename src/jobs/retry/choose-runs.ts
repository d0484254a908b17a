import { usageError } from '../../errors.js';
import { isFailure, type RunRecord } from '../../formats/run-record.js';
import { type ShownKind, shows } from '../../formats/shown-kinds.js';
import { mergeMotion } from '../../motion/settings.js';
import { needReplayable } from '../../schedule/find-build.js';
import { type Job, type JobOptions, runReadingJob } from '../../schedule/job.js';
import { isExplorationId } from '../../store/ids.js';
import { readResults } from '../../store/results.js';
import { type EarlierShowing, showingOf } from './is-gone.js';

export type EarlierRun = Pick<RunRecord, 'id' | 'verdict'> & { showing?: EarlierShowing };

/** Finds, by seed, the runs that showed `aim`, or with no aim those that failed. */
export function chooseRuns(job: Job, typed: string, aim: ShownKind | undefined) {
  return readResults(job.store, (results) => {
    const { table, entry } = results.find(typed, ['runs', 'plans']);
    needReplayable(entry);
    const isOne = table === 'runs';
    if (isOne && isExplorationId(entry.planId ?? ''))
      throw usageError(
        `No bot played ${entry.id}, which an exploration found. retryCases({ id }) plays its inputs.`,
      );
    const before = new Map<number, EarlierRun>();
    let [checked, unchecked] = [0, 0];
    for (const run of isOne ? [entry] : results.runsOf(entry.id)) {
      const { id, seed, verdict } = run;
      if (!aim) {
        if (isOne || isFailure(verdict)) before.set(seed, { id, verdict });
      } else if (isOne || verdict !== 'aborted') {
        const showed = shows(run, aim);
        if (showed === undefined) unchecked++;
        else checked++;
        // A single run has no scan, and its user has seen the finding in `analyze`.
        if (showed ?? isOne) before.set(seed, { id, verdict, showing: showingOf(run, aim) });
      }
    }
    if (aim && !isOne && checked === 0) throw neverLookedFor(entry.id, aim, Boolean(entry.scan));
    // What a scan left unchanged is the default, so `changed` gives all of its thresholds.
    const thresholds = entry.scan && mergeMotion(entry.scan.changed);
    return { source: entry, before, unchecked: isOne ? 0 : unchecked, thresholds };
  });
}

function neverLookedFor(id: string, { of, kind }: ShownKind, scanned: boolean) {
  const advice =
    of === 'symptom'
      ? 'Play the plan anew.'
      : scanned
        ? 'Its runs were too short, or the game lacked a hook that this kind needs.'
        : 'Play the plan with --motion.';
  return usageError(`No run of ${id} was looked at for ${kind}. ${advice}`);
}

/** Says whether this id names an exploration or one of its runs, which are retried as cases. */
export function isExplored(options: JobOptions, id: string): Promise<boolean> {
  return runReadingJob(options, async ({ store }) => {
    const { table, entry } = readResults(store, (results) =>
      results.find(id, ['runs', 'plans', 'explorations']),
    );
    return table === 'runs' ? isExplorationId(entry.planId ?? '') : table === 'explorations';
  });
}
