// A resume adds runs to stored ones, which is right only if those would still come out as they did.
import { usageError } from '../../errors.js';
import type { RunRecord } from '../../formats/run-record.js';
import { needOwnBuild } from '../../schedule/find-build.js';
import type { Job } from '../../schedule/job.js';
import { readResults } from '../../store/results.js';

/** Plays a few runs of these plans again, and refuses to resume `id` if one has changed. */
export async function checkStoredRuns(job: Job, id: string, planIds: string[]): Promise<void> {
  const runs = readResults(job.store, (results) =>
    sampleOf(planIds.map((planId) => results.runsOf(planId))),
  );
  for (const build of new Set(runs.map((run) => run.build))) {
    const ofBuild = runs.filter((run) => run.build === build);
    const worker = await job.startWorker(
      await needOwnBuild(job, { ...(ofBuild[0] as RunRecord), id }),
    );
    for (const run of ofBuild) {
      const { scenario, options, limits, seed } = run;
      const play = () => worker.playOne({ setup: { scenario, options, limits } }, { id, seed });
      const { record, notes } = await play();
      // A game that does not repeat has its own warning, and its rate is as good as before.
      if (
        !isRepeatable(record) ||
        endAlike(run, record) ||
        !endAlike(record, (await play()).record)
      )
        continue;
      throw usageError(
        `${id} cannot be resumed: seed ${seed} now plays differently than its stored run ${run.id}, so the rate would mix two games. ` +
          `${likelyCause(run, notes.timersFired)} Start it anew.`,
      );
    }
    await worker.close();
  }
}

/** Takes the 1st, 4th, 16th run and so on, and the last, which a leak had most time to reach. */
function sampleOf(plans: Iterable<RunRecord>[]): RunRecord[] {
  const sample = new Set<RunRecord>();
  let [count, last]: [number, RunRecord?] = [0];
  for (const runs of plans) {
    for (const run of runs) {
      if (!isRepeatable(run)) continue;
      if (++count === 4 ** sample.size) sample.add(run);
      last = run;
    }
  }
  return [...(last ? sample.add(last) : sample)];
}

function isRepeatable({ verdict, stateHash }: RunRecord): boolean {
  return verdict !== 'aborted' && stateHash !== null;
}

function endAlike(a: RunRecord, b: RunRecord): boolean {
  return a.verdict === b.verdict && a.ticks === b.ticks && a.stateHash === b.stateHash;
}

function likelyCause({ schema, node }: RunRecord, timersFired: number | undefined): string {
  if (schema === 1 && timersFired)
    return 'Its timers now fire on game time, and under the Runback that began it most never fired.';
  if (node !== process.version) return `It began on Node ${node}, and this is ${process.version}.`;
  const leak = schema === 1 ? ', or its runs shared their modules under an earlier Runback' : '';
  return `An environment variable or an external package may have changed${leak}.`;
}
