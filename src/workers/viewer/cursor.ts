// A run that stands still between requests, and goes forward when it is asked to.

import type { Outcome } from '../../formats/run-record.js';
import { HOOK } from '../../play/call-state.js';
import { ABORTED } from '../../play/judge.js';
import { Run, type RunSpec } from '../../play/run.js';
import type { LoadedGame } from '../../runtimes/node/loaded-game.js';

/** Is shown a tick that it asked for, or the run's last. Gives the next that it wants, or nothing. */
export type Visitor = (run: Run) => number | undefined;

export class Cursor {
  readonly run: Run;
  /** Once the run is over. */
  outcome: Outcome | undefined;
  private readonly loaded: LoadedGame;
  private readonly seed: number;
  private wanted: number | undefined;
  private visitor: Visitor = () => undefined;
  private visitedTick = -1;
  private release: (() => void) | undefined;
  private arrived = () => {};

  constructor(loaded: LoadedGame, spec: RunSpec) {
    this.loaded = loaded;
    this.seed = spec.setup.seed;
    const visit = (run: Run) => {
      if (this.wanted !== undefined && run.tick >= this.wanted) this.visit();
      return this.wanted === undefined ? run.tick + 1 : this.wanted;
    };
    this.run = new Run(
      loaded.game,
      {
        ...spec,
        skipMetrics: true,
        watchers: [...(spec.watchers ?? []), visit],
        gate: () => (this.wanted === undefined ? this.standStill() : undefined),
        atEnd: (run) => {
          if (this.wanted === undefined && run.tick !== spec.until) return;
          spec.atEnd?.(run);
          if (this.wanted !== undefined && run.tick !== this.visitedTick) this.visit();
        },
      },
      loaded,
    );
  }

  /** Plays on until the visitor has seen all that it wants, or the run is over. */
  async advance(firstTick: number, visitor: Visitor): Promise<void> {
    this.wanted = firstTick;
    this.visitor = visitor;
    this.visitedTick = -1;
    const { release } = this;
    if (release && this.run.tick >= firstTick) this.visit();
    if (this.wanted === undefined) return;
    await new Promise<void>((resolve) => {
      this.arrived = resolve;
      if (release) release();
      else void this.play();
    });
  }

  /** Disposes of the world. */
  async close(): Promise<void> {
    if (!this.release || this.outcome) return;
    this.run.end(ABORTED);
    await new Promise<void>((resolve) => {
      this.arrived = resolve;
      this.release?.();
    });
  }

  private visit(): void {
    this.visitedTick = this.run.tick;
    this.wanted = this.visitor(this.run);
  }

  private standStill(): Promise<void> {
    this.run.enter(HOOK.idle);
    return new Promise((resolve) => {
      this.release = resolve;
      this.arrived();
    });
  }

  private async play(): Promise<void> {
    const { loaded, run } = this;
    loaded.fresh = false;
    loaded.globals.setSeed(this.seed);
    await run.play();
    loaded.clock.reset();
    this.outcome = run.outcome();
    this.arrived();
  }
}
