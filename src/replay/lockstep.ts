// Plays two runs side by side, each in a process of its own, and finds where they first part.

import type { RunRecord } from '../formats/run-record.js';
import { hasWholeReports } from '../play/divergence.js';
import { sameFault } from '../play/faults.js';
import type { TraceStep } from '../play/observers/trace.js';
import { comparable } from '../play/reported.js';
import { type Diff, type Difference, diff, withoutOneSidedPrivate } from '../state/diff.js';
import type { Json } from '../state/json.js';
import type { PlayedRun } from '../workers/batch-progress.js';
import type { PlayRequest } from '../workers/protocol.js';
import type { WorkerClient } from '../workers/worker-client.js';
import { observing } from './replay-request.js';

export interface Side {
  worker: WorkerClient;
  spec: PlayRequest;
  seed: number;
}

export interface TickDifference extends Diff {
  /**
   * `reported`: the status, events or metrics. `ending`: one side stopped or faulted here, and the
   * other did not.
   */
  kind: 'state' | 'reported' | 'inputs' | 'ending';
  tick: number;
}

export interface Comparison {
  difference: TickDifference | undefined;
  /** Where `difference` is only of fields that hold the options: the next one, without those. */
  beyond?: TickDifference;
  /** For each side that was played to its end. */
  plays: [PlayedRun | undefined, PlayedRun | undefined];
  /** Only one side's states had private fields, so they were left out. */
  withoutPrivate: boolean;
}

interface CompareOptions {
  allowNewFields?: boolean;
  /** Whether a field differs at tick 0 only because it holds an option that does. */
  holdsOption?(difference: Difference): boolean;
  onTick?(tick: number): void;
}

type Step =
  | { kind: 'state'; tick: number; text: string; reported: string }
  | { kind: 'inputs'; tick: number; text: string }
  | { kind: 'end'; tick: number; played: PlayedRun };

/** Closes both players. */
export async function findFirstDifference(
  a: Side,
  b: Side,
  options: CompareOptions,
): Promise<Comparison> {
  const traces = [new Trace(a), new Trace(b)] as const;
  const comparer = new StepComparer(a.worker.build.hash !== b.worker.build.hash, options);
  let ofOptions: TickDifference | undefined;
  try {
    for (;;) {
      const [left, right] = [await traces[0].next(), await traces[1].next()];
      const found = comparer.compare(left, right);
      if (found && isOfOptions(found, options)) ofOptions = found;
      const difference = without(found, ofOptions) ?? comparer.compareReported(left, right);
      if (difference || left.kind === 'end') {
        const plays: Comparison['plays'] = [playOf(left), playOf(right)];
        const where = ofOptions ? { difference: ofOptions, beyond: difference } : { difference };
        return { ...where, plays, withoutPrivate: comparer.withoutPrivate };
      }
      if (left.kind === 'state') options.onTick?.(left.tick);
    }
  } finally {
    await Promise.all([a.worker.close(), b.worker.close()]);
  }
}

function isOfOptions(
  { kind, tick, differences, count }: TickDifference,
  { holdsOption }: CompareOptions,
) {
  const whole = kind === 'state' && tick === 0 && count === differences.length;
  return whole && holdsOption !== undefined && differences.every(holdsOption);
}

function without(
  found: TickDifference | undefined,
  known: TickDifference | undefined,
): TickDifference | undefined {
  if (found?.kind !== 'state' || !known) return found;
  const differences = found.differences.filter(
    ({ path }) => !known.differences.some((other) => other.path === path),
  );
  const count = found.count - (found.differences.length - differences.length);
  return count > 0 ? { ...found, differences, count } : undefined;
}

function playOf(step: Step): PlayedRun | undefined {
  return step.kind === 'end' ? step.played : undefined;
}

class StepComparer {
  withoutPrivate = false;
  private readonly buildsDiffer: boolean;
  private readonly allowNewFields: boolean | undefined;

  constructor(buildsDiffer: boolean, { allowNewFields }: CompareOptions) {
    this.buildsDiffer = buildsDiffer;
    this.allowNewFields = allowNewFields;
  }

  compare(left: Step, right: Step): TickDifference | undefined {
    if (left.kind === 'end' || right.kind === 'end') {
      const same =
        left.kind === right.kind &&
        sameFault(playOf(left)?.record.fault, playOf(right)?.record.fault);
      const tick = Math.min(left.tick, right.tick);
      return same
        ? undefined
        : { kind: 'ending', tick, differences: [], count: 0, onlyNewFields: false };
    }
    if (left.text === right.text) return undefined;
    const [ours, theirs] = [JSON.parse(left.text), JSON.parse(right.text)];
    if (left.kind === 'inputs')
      return this.find('inputs', left.tick, [{ inputs: ours }, { inputs: theirs }]);
    const trimmed = this.buildsDiffer ? withoutOneSidedPrivate(ours, theirs) : undefined;
    this.withoutPrivate ||= trimmed !== undefined;
    return this.find('state', left.tick, trimmed ?? [ours, theirs]);
  }

  compareReported(left: Step, right: Step): TickDifference | undefined {
    if (left.kind === 'end' && right.kind === 'end') {
      const [ours, theirs] = [left.played.record, right.played.record];
      // The metrics are sampled once more, after the last tick has been told.
      const whole = hasWholeReports(ours) && hasWholeReports(theirs);
      return whole
        ? this.find('reported', left.tick, [lastMetrics(ours), lastMetrics(theirs)])
        : undefined;
    }
    if (left.kind !== 'state' || right.kind !== 'state' || left.reported === right.reported)
      return undefined;
    return this.find(
      'reported',
      left.tick,
      comparable(JSON.parse(left.reported), JSON.parse(right.reported)),
    );
  }

  private find(
    kind: TickDifference['kind'],
    tick: number,
    pair: [Json, Json],
  ): TickDifference | undefined {
    const found = diff(...pair, this.allowNewFields);
    return found.count > 0 ? { kind, tick, ...found } : undefined;
  }
}

function lastMetrics({ metrics }: RunRecord): Json {
  return {
    metrics: Object.fromEntries(Object.entries(metrics).map(([name, { last }]) => [name, last])),
  };
}

/** How far a side may run ahead of the other, in characters. */
const MAX_AHEAD = 1 << 22;

/** A run's states and inputs in order: state 0, inputs 0, state 1 and so on, then its end. */
class Trace {
  private readonly worker: WorkerClient;
  private steps: Step[] = [];
  private read = 0;
  private ahead = 0;
  private failure: { error: unknown } | undefined;
  private wake = () => {};

  constructor({ worker, spec, seed }: Side) {
    this.worker = worker;
    let heard = 0;
    const trace = (step: TraceStep, text: string) => {
      // A worker that died is replaced, and its successor starts from tick 0 again.
      if (2 * step.tick + (step.kind === 'inputs' ? 1 : 0) < heard) return;
      heard++;
      this.ahead += text.length + (step.kind === 'state' ? step.reported.length : 0) + 50;
      if (this.ahead > MAX_AHEAD) worker.hold(true);
      this.push({ ...step, text });
    };
    worker.playOne(observing(spec, { trace: true }), { id: 'trace', seed }, { trace }).then(
      (played) => this.push({ kind: 'end', tick: played.record.ticks, played }),
      (error) => {
        this.failure = { error };
        this.wake();
      },
    );
  }

  async next(): Promise<Step> {
    while (this.read === this.steps.length) {
      if (this.failure) throw this.failure.error;
      this.steps = [];
      this.read = this.ahead = 0;
      this.worker.hold(false);
      await new Promise<void>((resolve) => {
        this.wake = resolve;
      });
    }
    return this.steps[this.read++] as Step;
  }

  private push(step: Step): void {
    this.steps.push(step);
    this.wake();
  }
}
