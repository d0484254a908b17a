import { Interrupted } from '../errors.js';
import type { Options } from '../game/contract.js';
import type { PlayedRun } from '../workers/batch-progress.js';
import type { ObserverListeners } from '../workers/observers.js';
import type { PlayRequest, RunKey } from '../workers/protocol.js';
import type { WorkerClient } from '../workers/worker-client.js';
import { type LockstepOptions, type LockstepResult, playInLockstep } from './lockstep.js';
import type { ReplaySource } from './source.js';
import { type ReplayCheck, verifyPlay } from './verify.js';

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

  with(changes: Partial<ReplaySource>): Replay<Worker> {
    return new Replay(this.worker, { ...this.source, ...changes });
  }

  /** Another build may need other options, since a game's list of them can change. */
  on(worker: Worker, options: Options = this.source.setup.options): Replay<Worker> {
    return new Replay(worker, { ...this.source, setup: { ...this.source.setup, options } });
  }

  /** Plays once, with `changes` laid over the source's request. It throws if the worker is stopped. */
  async play<Played = PlayedRun>(
    this: Replay<ReplayWorker<Played>>,
    changes: Partial<PlayRequest> = {},
    listeners?: ObserverListeners,
    id = this.source.run?.id ?? 'replay',
  ): Promise<Played> {
    const { setup } = this.source;
    const own = requestOf(this.source);
    const request = { ...own, ...changes, observers: { ...own.observers, ...changes.observers } };
    const key = { id, seed: setup.seed };
    const played = await this.worker.playOne(request, key, listeners);
    if (this.worker.stopped) throw new Interrupted();
    return played;
  }

  /** Plays once, and gives the whole encoded state at `tick` if the play got there. */
  async stateAt(
    this: Replay,
    tick: number,
    changes: Partial<PlayRequest> = {},
    listeners?: ObserverListeners,
  ) {
    const observers = { ...changes.observers, capture: { atTick: tick } };
    const played = await this.play({ ...changes, observers }, listeners);
    return { played, state: played.observed.capture };
  }

  /** Checks a play of this replay against what was recorded. */
  verify(this: Replay, played: PlayedRun, allowNewFields?: boolean): ReplayCheck {
    return verifyPlay(this.source, played, this.worker.game.ignore, allowNewFields);
  }

  /** Plays this replay beside one on another worker, and closes both workers. */
  firstDifference(this: Replay, other: Replay, options?: LockstepOptions): Promise<LockstepResult> {
    return playInLockstep(this, other, options);
  }
}

function requestOf(source: ReplaySource): PlayRequest {
  const { log, botFrom, from, lastTick, fault, skipMetrics, checkpoints, snapshot } = source;
  const { seed, ...setup } = source.setup;
  // A fault in `tick` or `bot` comes in the call that starts at the last tick.
  const failedCall = fault?.hook === 'tick' || fault?.hook === 'bot' ? 1 : 0;
  // A run meets its memory limit at no fixed tick.
  const isOpenEnded = lastTick === undefined || fault?.kind === 'memory';
  return {
    setup,
    from,
    inputs: log,
    botFrom,
    stop: isOpenEnded ? undefined : { atTick: lastTick + failedCall },
    skipMetrics: skipMetrics && fault?.hook !== 'metrics',
    observers: {
      verify: checkpoints && { checkpoints },
      capture: snapshot && { atTick: lastTick as number },
    },
  };
}
