// What a search has learned of the fields that share a path but for its indices and ids.

/** Whole numbers up to this size may be ids, and are never rounded. */
const SMALL_INTEGER = 128;
/** A bucket spans about this many usual steps of its field. */
const STEPS_PER_BUCKET = 4;
/** A jump counts as a step of at most this many times the usual. */
const MAX_STEP = 8;
/** A kind becomes fast above the first rate of changes for each tick, and slow again below the second. */
const RATE = { fast: 1 / 16, slow: 1 / 32 };
const MIN_CHANGES = 8;
/** A look notes this many changed fields of one kind. More are a crowd, which says little. */
export const MAX_CHANGES_OF_KIND = 4;
/** A kind is no achievement if this share of its changes undo the one before. */
const UNDONE_SHARE = 0.15;

export class Kind {
  readonly id: number;
  readonly children = new Map<string, Kind>();
  fields = 0;
  /** The slow fields, such as keys held and doors open, make up a state's context. */
  isSlow = true;
  /** A slow kind whose changes last may be an achievement. */
  isLasting = true;
  isCrowd = false;
  /** A counter, such as of steps taken, is fast and only ever rises. */
  isCounter = false;
  bucketSize = 1;
  /** This many looks saw a change, a crowd of changes, and a change undone. */
  readonly seen = { changes: 0, crowds: 0, undoings: 0 };
  /** These hold for the looks `changedAt` and `gainedAt`. */
  changedAt = -1;
  changesInLook = 0;
  gainedAt = -1;
  gainInLook = 0;
  private steps = 0;
  private unitSteps = 0;
  private meanStep = 0;
  private isWhole = true;
  private isSmall = true;
  private hasFallen = false;

  constructor(id: number) {
    this.id = id;
  }

  /** Buckets follow the size of a step, so pixels, metres and a generator's words all get a useful few. */
  noteStep(from: number, to: number, ticks: number): void {
    const distance = Math.abs(to - from);
    if (!(distance > 0 && distance < Infinity)) return;
    this.isWhole &&= Number.isInteger(to);
    this.isSmall &&= Math.abs(to) <= SMALL_INTEGER;
    this.hasFallen ||= to < from;
    if (distance <= ticks) this.unitSteps++;
    const steps = ++this.steps;
    const step = Math.min(distance / Math.sqrt(ticks), MAX_STEP * this.meanStep || Infinity);
    this.meanStep += (step - this.meanStep) / steps;
    // Each new size makes old states look new, so it is chosen ever more seldom.
    if ((steps & (steps - 1)) !== 0) return;
    const size = Math.log2(STEPS_PER_BUCKET * this.meanStep);
    if (this.isWhole && (this.isSmall || this.unitSteps * 4 >= steps)) this.bucketSize = 1;
    else if (Math.abs(size - Math.log2(this.bucketSize)) > 0.75)
      this.bucketSize = 2 ** Math.round(size);
  }

  classify(looks: number, ticks: number): void {
    const { changes, crowds, undoings } = this.seen;
    if (changes < MIN_CHANGES) return;
    // Where looks lie far apart, a field cannot be seen to change more often than they come.
    const rate = changes / Math.min(ticks, 4 * looks);
    this.isSlow = rate < (this.isSlow ? RATE.fast : RATE.slow);
    this.isLasting = this.isSlow && undoings < UNDONE_SHARE * changes;
    this.isCrowd = !this.isSlow && 2 * crowds > changes;
    this.isCounter = !this.isSlow && this.steps > 0 && !this.hasFallen;
  }
}

/** What a state has gained in each kind. The sum follows what is learned later of those kinds. */
export type Gains = readonly (readonly [Kind, number])[];

export function sumOfGains(gains: Gains): number {
  let sum = 0;
  for (const entry of gains) if (entry[0].isLasting) sum += entry[1];
  return sum;
}
