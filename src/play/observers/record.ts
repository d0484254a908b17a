import { SCHEMA } from '../../formats/run-record.js';
import { type CheckpointBudget, CheckpointList } from '../checkpoints.js';
import { Stride } from '../clock-stride.js';
import { InputWriter } from '../input-writer.js';
import type { ObservedRun, Observer } from '../observer.js';

/** Logs a run's inputs, and takes checkpoints as the budget allows. */
export class RecordingObserver implements Observer {
  readonly onInputs: InputWriter['add'];
  private readonly log: InputWriter;
  private readonly budget: CheckpointBudget;
  private readonly checkpoints = new CheckpointList();
  private readonly stride = new Stride();

  constructor(budget: CheckpointBudget, countOwnBytes: (bytes: number) => void) {
    this.budget = budget;
    this.log = new InputWriter(countOwnBytes);
    this.onInputs = this.log.add;
  }

  onTick(run: ObservedRun): number {
    const { budget, checkpoints, stride } = this;
    const { tick } = run;
    const { elapsedMs } = stride;
    budget.earn(elapsedMs);
    if (budget.waitMs <= 0 && tick >= checkpoints.nextTick) {
      const hashNow = () => (tick === 0 ? run.startHash() : run.checkpointHash());
      try {
        budget.spend(() => checkpoints.add({ tick, hash: hashNow() }));
      } catch {
        // A fault here would depend on timing. A `save` that stays broken fails at the run's end.
        return Infinity;
      }
    }
    // Each stride costs a program an order, whose own time keeps the estimate low.
    const affordable = stride.next(
      budget.waitMs,
      elapsedMs,
      run.session.readsAhead ? Infinity : undefined,
    );
    return tick + stride.begin(Math.max(affordable, checkpoints.nextTick - tick));
  }

  /** The JSON of the `Recording`, unless its log grew too long to keep. */
  text(id: string): string | undefined {
    const log = this.log.text();
    const checkpoints = JSON.stringify(this.checkpoints.items);
    return (
      log &&
      `{"schema":${SCHEMA},"id":${JSON.stringify(id)},"log":${log},"checkpoints":${checkpoints}}`
    );
  }
}
