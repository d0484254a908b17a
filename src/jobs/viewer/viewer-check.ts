import { compareStates } from '../../replay/compare-states.js';
import type { Replay } from '../../replay/replay.js';
import { explainFailure } from '../../replay/verify.js';
import type { Job } from '../../schedule/job.js';
import type { DivergenceNotice, ViewerDivergence } from '../../workers/viewer/protocol.js';
import type { WorkerClient } from '../../workers/worker-client.js';

const CAUSES: Record<string, string> = {
  code_changed: 'The code has changed since it was recorded.',
  nondeterministic:
    'The code is the same, so look for state kept in a module, or a hook that changes the world where it should only read. `runback doctor` finds both.',
};

/** The check warns once if what a viewer shows is no longer the run that was recorded. */
export function createViewerCheck(job: Job, replay: Replay, ask: WorkerClient['call']) {
  const { origin, snapshot, lastTick = 0 } = replay.source;
  let isCompared = false;
  const compareSnapshot = async (): Promise<ViewerDivergence | undefined> => {
    if (!snapshot || isCompared) return undefined;
    isCompared = true;
    // The file has a state there, so a replay that can give none differs from it.
    const state = await ask('stateAt', lastTick).catch(() => undefined);
    const { ignore } = replay.worker.game;
    const isSame = state !== undefined && compareStates(snapshot, state, ignore).count === 0;
    return isSame ? undefined : { tick: lastTick };
  };
  const check = {
    diverged: undefined as DivergenceNotice | undefined,
    /** Takes in what the worker's plays have shown since the last call. */
    async update(reachedEnd: boolean): Promise<void> {
      if (check.diverged || !origin) return;
      const found = (await ask('divergence')) ?? (reachedEnd && (await compareSnapshot()));
      if (!found || check.diverged) return;
      check.diverged = toNotice(found, replay);
      job.warn({ code: 'replay_diverged', message: check.diverged.message });
    },
  };
  return check;
}

export function toNotice(found: ViewerDivergence, { source, worker }: Replay): DivergenceNotice {
  const { tick, lastGoodTick = null, timersFired } = found;
  const why = explainFailure(source.origin, worker.build.hash, timersFired);
  const since = lastGoodTick === null ? '' : `matches at tick ${lastGoodTick}, and `;
  const lead = `This replay ${since}differs from what was recorded by tick ${tick}, so it may not show what happened.`;
  const sentences = [lead, why.cause && CAUSES[why.cause], why.timersNote, why.nodeNote];
  return { tick, lastGoodTick, message: sentences.filter(Boolean).join(' ') };
}
