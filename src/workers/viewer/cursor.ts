// A cursor is a run that stands still between a viewer's requests, and goes forward when it is asked to.
import type { Outcome } from '../../formats/run-record.js';
import { ABORTED } from '../../play/judge.js';
import type { ObservedRun, Observer } from '../../play/observer.js';
import { Run, type RunRequest } from '../../play/run.js';
import type { GameSession } from '../../play/session.js';

/** A visitor sees a tick that it asked for, or the run's last, and returns the next that it wants, if any. */
export type Visitor = (run: ObservedRun) => number | undefined;

export class Cursor {
  readonly run: Run;
  private wantedTick: number | undefined;
  private visitor: Visitor = () => undefined;
  private visitedTick = -1;

  constructor(session: GameSession, request: RunRequest, seed: number, observers: Observer[]) {
    const visiting: Observer = {
      onTick: ({ tick }) => {
        if (this.wantedTick !== undefined && tick >= this.wantedTick) this.visit();
        return this.wantedTick ?? tick + 1;
      },
      onEnd: ({ tick }) => {
        if (this.wantedTick !== undefined && tick !== this.visitedTick) this.visit();
      },
    };
    this.run = new Run(session, { ...request, skipMetrics: true }, seed, [...observers, visiting]);
  }

  /** The outcome is undefined until the run is over. */
  get outcome(): Outcome | undefined {
    return this.run.ending && this.run.outcome();
  }

  /** Plays on until the visitor has seen all that it wants, or the run is over. */
  async advance(firstTick: number, visitor: Visitor): Promise<void> {
    const { run } = this;
    [this.wantedTick, this.visitor, this.visitedTick] = [firstTick, visitor, -1];
    if (run.session.isOpen && run.tick >= firstTick) this.visit();
    if (this.wantedTick !== undefined) await run.play();
    run.beginOwnWork();
  }

  /** Disposes of the world. */
  async close(): Promise<void> {
    if (!this.run.session.isOpen) return;
    this.run.end(ABORTED);
    await this.run.play();
  }

  private visit(): void {
    this.visitedTick = this.run.tick;
    this.wantedTick = this.visitor(this.run);
    if (this.wantedTick === undefined) this.run.pause();
  }
}
