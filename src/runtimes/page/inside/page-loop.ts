// The page's event loop, as the game's clock sees it. Loads finish in any order, so their results are
// held until all have, and are then handed to the game in the order in which they began.
import type { EventLoop } from '../../../play/time/game-clock.js';

/** A game that starts a load from each result would never let its clock go on. */
const MAX_ROUNDS = 64;
/** Some loads end with no event. The polls slow down, so that a page which waits is seen to be idle. */
const POLL_MS = { first: 2, last: 250, growth: 1.3 };

const realTimeout = setTimeout.bind(window);
const postTask = scheduler.postTask.bind(scheduler);
const LAST = { priority: 'background' } as const;
const nothing = () => {};

/** Resolves once promise callbacks, messages and the reports of rejections have all run. */
const nextTurn = (): Promise<void> => postTask(nothing, LAST);

/** A step that ran none of the game's code returns false. */
export type Step = () => unknown;

export interface Load {
  /** Says whether the browser is done with it, where that has no event. */
  isDone?(): boolean;
  /** These hand its result to the game. */
  steps: Step[];
  end(step?: Step): void;
}

export class PageLoop implements EventLoop {
  /** How many loads have begun. */
  begun = 0;
  onBegin: (() => void) | undefined;
  onProgress: () => void = nothing;
  private readonly inFlight = new Set<Load>();
  private loads: Load[] = [];
  private readonly steps: Step[] = [];
  private resting: (() => void)[] = [];
  private failure: { error: unknown } | undefined;
  private settling: Promise<void> | undefined;
  private wake: () => void = nothing;

  /** The first error that nothing caught ends the run. */
  fail(error: unknown): void {
    this.failure ??= { error };
  }

  begin(isDone?: () => boolean): Load {
    const load: Load = {
      isDone,
      steps: [],
      end: (step) => {
        if (step) load.steps.push(step);
        this.inFlight.delete(load);
        this.wake();
      },
    };
    this.begun++;
    this.inFlight.add(load);
    this.loads.push(load);
    this.onBegin?.();
    this.wake();
    return load;
  }

  /** Gives a promise that settles as this one does, but in its turn. */
  hold<T>(work: Promise<T>): Promise<T> {
    const load = this.begin();
    return new Promise((resolve, reject) => {
      work.then(
        (value) => load.end(() => resolve(value)),
        (error) => load.end(() => reject(error)),
      );
    });
  }

  /** Runs this step once the loads before it have been handed over. */
  inTurn(step: Step): void {
    this.begin().end(step);
  }

  /** Runs these steps before the clock goes on, each after the promise callbacks of the last. */
  addSteps(steps: Step[]): void {
    this.steps.push(...steps);
  }

  /** Resolves when nothing is left to hand over, and just before the clock would go on. */
  rest(): Promise<void> {
    return new Promise((resolve, reject) => {
      this.resting.push(resolve);
      this.settle().catch(reject);
    });
  }

  settle(): Promise<void> {
    this.settling ??= this.run();
    return this.settling;
  }

  private async run(): Promise<void> {
    try {
      await nextTurn();
      for (
        let round = 0;
        round < MAX_ROUNDS && this.steps.length + this.loads.length > 0;
        round++
      ) {
        const { loads } = this;
        this.loads = [];
        for (const { steps } of [...loads, { steps: this.steps }]) {
          if (this.inFlight.size > 0) await this.waitForLoads();
          while (steps.length > 0) {
            if (this.inFlight.size > 0) await this.waitForLoads();
            if (this.failure) throw this.failure.error;
            if (steps.shift()?.() !== false) await nextTurn();
          }
        }
      }
      if (this.inFlight.size > 0) await this.waitForLoads();
      if (this.failure) throw this.failure.error;
    } finally {
      this.settling = undefined;
    }
    if (this.resting.length === 0) return;
    for (const resolve of this.resting.splice(0)) resolve();
    await nextTurn();
  }

  private async waitForLoads(): Promise<void> {
    for (let pollMs = POLL_MS.first; ; pollMs = Math.min(pollMs * POLL_MS.growth, POLL_MS.last)) {
      const before = this.inFlight.size;
      for (const load of this.inFlight) if (load.isDone?.()) this.inFlight.delete(load);
      if (this.inFlight.size < before) {
        this.onProgress();
        pollMs = POLL_MS.first;
      }
      if (this.inFlight.size > 0) {
        await new Promise<void>((resolve) => {
          this.wake = resolve;
          realTimeout(resolve, pollMs);
        });
      } else {
        // A load's events come just after its end, and may begin others.
        await nextTurn();
        this.onProgress();
        if (this.inFlight.size === 0) return;
      }
    }
  }
}
