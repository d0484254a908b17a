import { compareStates } from '../../replay/compare-states.js';
import type { Replay } from '../../replay/replay.js';
import { explainFailure } from '../../replay/verify.js';
import type { Job } from '../../schedule/job.js';
import type { DivergenceNotice, ViewerDivergence } from '../../workers/viewer/protocol.js';
import type { WorkerClient } from '../../workers/worker-client.js';

const CAUSES = {
  code_changed: 'The code has changed since it was recorded.',
  nondeterministic:
    'The code is the same, so look for state kept in a module, or a hook that changes the world where it should only read. `runback doctor` finds both.',
  node_changed: '',
  timers_fired: '',
};

/** This check warns once if what a viewer shows is no longer the run that was recorded. */
export class ViewerCheck {
  diverged: DivergenceNotice | undefined;
  private readonly job: Job;
  private readonly replay: Replay;
  private readonly ask: WorkerClient['call'];
  private hasComparedSnapshot = false;

  constructor(job: Job, replay: Replay, ask: WorkerClient['call']) {
    this.job = job;
    this.replay = replay;
    this.ask = ask;
  }

  /** Takes in what the worker's plays have shown since the last call. */
  async update(reachedEnd: boolean): Promise<DivergenceNotice | undefined> {
    if (this.diverged || !this.replay.source.origin) return this.diverged;
    const found = (await this.ask('divergence')) ?? (reachedEnd && (await this.compareSnapshot()));
    if (!found || this.diverged) return this.diverged;
    const { tick, lastGoodTick = null } = found;
    this.diverged = { tick, lastGoodTick, message: this.describe(found) };
    this.job.warn({ code: 'replay_diverged', message: this.diverged.message });
    return this.diverged;
  }

  private async compareSnapshot(): Promise<ViewerDivergence | undefined> {
    const { snapshot, lastTick: tick = 0 } = this.replay.source;
    if (!snapshot || this.hasComparedSnapshot) return undefined;
    this.hasComparedSnapshot = true;
    // The file has a state there, so a replay that can give none differs from it.
    const state = await this.ask('stateAt', tick).catch(() => undefined);
    const { ignore } = this.replay.worker.game;
    const isSame = state !== undefined && compareStates(snapshot, state, ignore).count === 0;
    return isSame ? undefined : { tick, lastGoodTick: null };
  }

  private describe({ tick, lastGoodTick = null, timersFired }: ViewerDivergence): string {
    const { source, worker } = this.replay;
    const { cause, timersNote, nodeNote } = explainFailure(
      source.origin,
      worker.build.hash,
      timersFired,
    );
    const since = lastGoodTick === null ? '' : `matches at tick ${lastGoodTick}, and `;
    return [
      `This replay ${since}differs from what was recorded by tick ${tick}, so it may not show what happened.`,
      cause && CAUSES[cause],
      timersNote,
      nodeNote,
    ]
      .filter(Boolean)
      .join(' ');
  }
}
