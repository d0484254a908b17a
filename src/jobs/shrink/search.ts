// This search for a smaller failing case knows nothing of games, processes or clocks.
import { hash } from '../../state/hash.js';

export interface Case {
  /** Each remaining input has its index in the run's log, and its tick in this case. */
  inputs: { index: number; tick: number }[];
  /** The length counts calls of `tick`. Every input's tick is lower. */
  length: number;
}

/** Plays a case. If it fails in the same way, gives the calls of `tick` that this took. */
export type StillFails = (candidate: Case) => Promise<number | undefined>;

/** Takes the inputs from `from` up to `to` out of a case. */
type Removal = (whole: Case, from: number, to: number) => Case;

/** Past this many needed inputs, the next one is likely to be near. */
const FEW = 4;

/** This removal suits inputs that matter only at their own tick. */
const inPlace: Removal = ({ inputs, length }, from, to) => ({
  inputs: inputs.toSpliced(from, to - from),
  length,
});

/** This removal takes the ticks too, for games that need an input on every turn. */
const withTicks: Removal = (whole, from, to) => {
  const [first, next] = [whole.inputs[from], whole.inputs[to]];
  const shorter = inPlace(whole, from, to);
  return first && next ? shift(shorter, from, next.tick - first.tick) : shorter;
};

const REMOVALS = [inPlace, withTicks];

/** Moves the inputs from `from` on, and the end, earlier. */
function shift({ inputs, length }: Case, from: number, by: number): Case {
  return {
    inputs: inputs.map((input, at) => (at < from ? input : { ...input, tick: input.tick - by })),
    length: length - by,
  };
}

/** Counts the ticks with no input just before an input or, past the last one, before the end. */
function idleBefore({ inputs, length }: Case, at: number): number {
  return Math.max(0, (inputs[at]?.tick ?? length) - (inputs[at - 1]?.tick ?? -1) - 1);
}

function withoutIdleTicks(whole: Case): Case {
  let removed = 0;
  const inputs = whole.inputs.map((input, at) => {
    removed += idleBefore(whole, at);
    return { ...input, tick: input.tick - removed };
  });
  return { inputs, length: whole.length - removed };
}

export class Search {
  /** The best case always fails, so it is valid even if `stillFails` throws to end the search. */
  best: Case;
  private readonly stillFails: StillFails;
  private readonly rejected = new Set<string>();
  private readonly worked = new Set<Removal>();

  constructor(failing: Case, stillFails: StillFails) {
    this.best = failing;
    this.stillFails = stillFails;
  }

  /** Ends when no single input and no single idle tick can go. */
  async run(): Promise<Case> {
    for (let before: Case | undefined; before !== this.best; ) {
      before = this.best;
      await this.removeInputs();
      await this.removeIdleTicks();
      if (before === this.best) await this.removePairs();
    }
    return this.best;
  }

  private async accept(candidate: Case): Promise<boolean> {
    const { inputs } = candidate;
    const key = hash([candidate.length, inputs.flatMap(({ index, tick }) => [index, tick])]);
    if (this.rejected.has(key)) return false;
    const length = await this.stillFails(candidate);
    if (length === undefined) this.rejected.add(key);
    else this.best = { inputs: inputs.filter(({ tick }) => tick < length), length };
    return length !== undefined;
  }

  /**
   * Finds the needed inputs from last to first. What comes before them is always a start of the
   * log, so no input there loses an earlier one that it depends on.
   */
  private async removeInputs(): Promise<void> {
    const total = this.best.inputs.length;
    // Inputs from this index of the log on are needed.
    let frontier = Infinity;
    const open = () => this.best.inputs.findLastIndex(({ index }) => index < frontier) + 1;
    const remove = (removal: Removal, amount: number) =>
      this.accept(removal(this.best, open() - amount, open()));

    for (let needed = 0; open() > 0; ) {
      const removal = await firstThatWorks(REMOVALS, (next) => remove(next, 1));
      if (!removal) {
        frontier = this.best.inputs[open() - 1]?.index ?? 0;
        needed++;
        continue;
      }
      this.worked.add(removal);
      const usualGap = Math.ceil((total - open()) / needed);
      await takeMost(open, (amount) => remove(removal, amount), needed < FEW ? Infinity : usualGap);
    }
  }

  /** Two neighbours may undo each other, as opening and closing a door do. */
  private async removePairs(): Promise<void> {
    const removals = this.worked.size > 0 ? [...this.worked] : REMOVALS;
    for (let to = this.best.inputs.length; to >= 2; to = Math.min(to - 1, this.best.inputs.length))
      await firstThatWorks(removals, (removal) => this.accept(removal(this.best, to - 2, to)));
  }

  private async removeIdleTicks(): Promise<void> {
    const dense = withoutIdleTicks(this.best);
    if (dense.length < this.best.length) await this.accept(dense);
    for (let at = 0; at <= this.best.inputs.length; at++) {
      const idle = () => (at > this.best.inputs.length ? 0 : idleBefore(this.best, at));
      const remove = (amount: number) => this.accept(shift(this.best, at, amount));
      // If one tick cannot go, it is rare that more can.
      if (idle() > 0 && (await remove(1))) await takeMost(idle, remove);
    }
  }
}

async function firstThatWorks(
  removals: Removal[],
  attempt: (removal: Removal) => Promise<boolean>,
) {
  for (const removal of removals) if (await attempt(removal)) return removal;
  return undefined;
}

/** Takes as many of what is `left` as it can: in strides that double, and then by bisection. */
async function takeMost(
  left: () => number,
  take: (amount: number) => Promise<boolean>,
  firstStride = Infinity,
): Promise<void> {
  let tooMany = Infinity;
  for (let stride = firstStride; tooMany > 1 && left() > 0; stride *= 2) {
    const amount = Math.min(left(), tooMany === Infinity ? stride : Math.floor(tooMany / 2));
    tooMany = (await take(amount)) ? tooMany - amount : amount;
  }
}
