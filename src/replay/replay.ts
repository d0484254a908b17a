import { Interrupted } from '../errors.js';
import type { InputLog } from '../formats/recording.js';
import type { Setup } from '../game/contract.js';
import type { Limits } from '../game/limits.js';
import type { SavedState } from '../play/session.js';
import type { PlayedRun } from '../workers/batch-progress.js';
import type { ObserverListeners } from '../workers/observers.js';
import type { PlayRequest, RunKey } from '../workers/protocol.js';
import type { WorkerClient } from '../workers/worker-client.js';

/** A source says what to play. */
export interface ReplaySource {
  setup: Setup & { limits: Limits };
  /** Without a log, the bot plays. */
  log?: InputLog;
  from?: SavedState;
  /** The replay plays to this tick whatever the outcome. Without one, it plays to its verdict. */
  lastTick?: number;
}

/** A replay is played by a `WorkerClient`, or by a page of Chromium. */
export interface ReplayWorker<Played> {
  readonly stopped?: boolean;
  playOne(request: PlayRequest, key: RunKey, listeners?: ObserverListeners): Promise<Played>;
}

/** A replay is one setup and its inputs on one worker. Each play of it starts afresh. */
export class Replay<Worker extends ReplayWorker<unknown> = WorkerClient> {
  readonly worker: Worker;
  readonly source: ReplaySource;

  constructor(worker: Worker, source: ReplaySource) {
    this.worker = worker;
    this.source = source;
  }

  /** Plays once, with `changes` laid over the source's request. It throws if the worker is stopped. */
  async play<Played = PlayedRun>(
    this: Replay<ReplayWorker<Played>>,
    changes: Partial<PlayRequest> = {},
    listeners?: ObserverListeners,
  ): Promise<Played> {
    const { log, from, lastTick } = this.source;
    const { seed, ...setup } = this.source.setup;
    const stop = lastTick === undefined ? undefined : { atTick: lastTick };
    const request = { setup, from, inputs: log, stop, ...changes };
    const played = await this.worker.playOne(request, { id: 'replay', seed }, listeners);
    if (this.worker.stopped) throw new Interrupted();
    return played;
  }
}
