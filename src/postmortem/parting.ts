// Plays two runs side by side, each in a process of its own, and finds where they first part.
import { sameFault } from '../play/faults.js';
import type { RunRecord } from '../play/record.js';
import { type Diff, type Difference, diff } from '../state/diff.js';
import type { Player } from '../workers/player.js';
import type { PlaySpec } from '../workers/protocol.js';

export interface Side {
  player: Player;
  spec: PlaySpec;
  seed: number;
}

export interface Parting extends Diff {
  /** `ending`: one side stopped or faulted here, and the other did not. */
  kind: 'state' | 'inputs' | 'ending';
  tick: number;
}

export interface Comparison {
  parting: Parting | undefined;
  /** Where `parting` is only of fields that hold the options: the next one, without those. */
  beyond?: Parting;
  /** For each side that was played to its end. */
  records: [RunRecord | undefined, RunRecord | undefined];
}

interface CompareOptions {
  allowNewFields?: boolean;
  /** Whether a field differs at tick 0 only because it holds an option that does. */
  holdsOption?(difference: Difference): boolean;
  onTick?(tick: number): void;
}

type Step =
  | { kind: 'state' | 'inputs'; tick: number; text: string }
  | { kind: 'end'; tick: number; record: RunRecord };

/** Closes both players. */
export async function findParting(a: Side, b: Side, options: CompareOptions): Promise<Comparison> {
  const traces = [new Trace(a), new Trace(b)] as const;
  let ofOptions: Parting | undefined;
  try {
    for (;;) {
      const [left, right] = [await traces[0].next(), await traces[1].next()];
      const found = compareSteps(left, right, options.allowNewFields);
      if (found && isOfOptions(found, options)) ofOptions = found;
      const parting = without(found, ofOptions);
      if (parting || left.kind === 'end') {
        const records: Comparison['records'] = [recordOf(left), recordOf(right)];
        return ofOptions ? { parting: ofOptions, beyond: parting, records } : { parting, records };
      }
      if (left.kind === 'state') options.onTick?.(left.tick);
    }
  } finally {
    await Promise.all([a.player.close(), b.player.close()]);
  }
}

function isOfOptions({ kind, tick, differences, count }: Parting, { holdsOption }: CompareOptions) {
  const whole = kind === 'state' && tick === 0 && count === differences.length;
  return whole && holdsOption !== undefined && differences.every(holdsOption);
}

function without(found: Parting | undefined, known: Parting | undefined): Parting | undefined {
  if (found?.kind !== 'state' || !known) return found;
  const differences = found.differences.filter(
    ({ path }) => !known.differences.some((other) => other.path === path),
  );
  const count = found.count - (found.differences.length - differences.length);
  return count > 0 ? { ...found, differences, count } : undefined;
}

function recordOf(step: Step): RunRecord | undefined {
  return step.kind === 'end' ? step.record : undefined;
}

function compareSteps(left: Step, right: Step, allowNewFields = false): Parting | undefined {
  if (left.kind === 'end' || right.kind === 'end') {
    const same =
      left.kind === right.kind && sameFault(recordOf(left)?.fault, recordOf(right)?.fault);
    const tick = Math.min(left.tick, right.tick);
    return same
      ? undefined
      : { kind: 'ending', tick, differences: [], count: 0, onlyNewFields: false };
  }
  if (left.text === right.text) return undefined;
  const read = (text: string) =>
    left.kind === 'inputs' ? { inputs: JSON.parse(text) } : JSON.parse(text);
  const found = diff(read(left.text), read(right.text), allowNewFields);
  return found.count > 0 ? { kind: left.kind, tick: left.tick, ...found } : undefined;
}

/** How far a side may run ahead of the other, in characters. */
const MAX_AHEAD = 1 << 22;

/** A run's states and inputs in order: state 0, inputs 0, state 1 and so on, then its end. */
class Trace {
  private readonly player: Player;
  private steps: Step[] = [];
  private read = 0;
  private ahead = 0;
  private failure: { error: unknown } | undefined;
  private wake = () => {};

  constructor({ player, spec, seed }: Side) {
    this.player = player;
    let heard = 0;
    player.onAnswer = ([kind, tick, text]) => {
      if (kind !== 'state' && kind !== 'inputs') return;
      // A worker that died is replaced, and its successor starts from tick 0 again.
      if (2 * Number(tick) + (kind === 'inputs' ? 1 : 0) < heard) return;
      heard++;
      this.ahead += text.length + 50;
      if (this.ahead > MAX_AHEAD) player.hold(true);
      this.push({ kind, tick: Number(tick), text });
    };
    player.playOne({ ...spec, trace: true }, { id: 'trace', seed }).then(
      ({ record }) => this.push({ kind: 'end', tick: record.ticks, record }),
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
      this.player.hold(false);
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
