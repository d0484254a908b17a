// Whether what a viewer shows is still the run that was recorded.

import { compareStates } from '../../replay/compare-states.js';
import type { Subject } from '../../replay/open-replay.js';
import { explainFailure } from '../../replay/replay-check.js';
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

export class ViewerCheck {
  diverged: DivergenceNotice | undefined;
  private readonly job: Job;
  private readonly subject: Subject;
  private readonly ask: WorkerClient['call'];
  /** A file's state, until the replay's has been set beside it. */
  private capture: Subject['capture'];

  constructor(job: Job, subject: Subject, lastTick: number, ask: WorkerClient['call']) {
    this.job = job;
    this.subject = subject;
    this.ask = ask;
    this.capture = lastTick === subject.tick ? subject.capture : undefined;
  }

  /** Takes in what the worker's plays have shown since the last call. */
  async update(reachedEnd: boolean): Promise<DivergenceNotice | undefined> {
    if (this.diverged) return this.diverged;
    const parted = (await this.ask('divergence')) ?? (reachedEnd && (await this.checkCapture()));
    if (!parted || this.diverged) return this.diverged;
    const { tick, lastGoodTick } = parted;
    this.diverged = { tick, lastGoodTick, message: this.describe(parted) };
    this.job.warn({ code: 'replay_diverged', message: this.diverged.message });
    return this.diverged;
  }

  private async checkCapture(): Promise<ViewerDivergence | undefined> {
    const { capture, subject } = this;
    const { tick, outline } = subject;
    if (!capture) return undefined;
    this.capture = undefined;
    // The file has a state there, so a replay that can give none differs from it.
    const state = await this.ask('stateAt', tick).catch(() => undefined);
    const isSame = state !== undefined && compareStates(capture, state, outline.ignore).count === 0;
    return isSame ? undefined : { tick, lastGoodTick: null };
  }

  private describe({ tick, lastGoodTick, timersFired }: ViewerDivergence): string {
    const { recorded, worker } = this.subject;
    const playing = { build: worker.build.hash, timersFired };
    const { cause, timersNote, nodeNote } = explainFailure(recorded, playing);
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
