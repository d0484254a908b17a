// Reads a state as a search sees it: the fields that have changed, and a few hashes of the whole.
import type { Ignore } from '../../state/ignore.js';
import type { TypedArray } from '../../state/typed-arrays.js';
import type { ObservedRun } from '../observer.js';
import { StateWalk } from '../symptoms/state-walk.js';
import { combine, type Field, FieldTree } from './fields.js';

/** A look notes this many changed fields of one kind. More are a crowd, which says little. */
const MAX_CHANGES_OF_KIND = 4;
/** A longer typed array is read as this many blocks. */
const MAX_BLOCKS = 256;
/** Costs are in values walked. */
const COST = { change: 4, blockItem: 1 / 8 };
/** A clock's values are kept for this many ticks. */
const CLOCK_TICKS = 16;

/** The first look of a seed is `first`, and that of each later play is `return`. */
export type LookMode = 'first' | 'return' | 'idle' | 'play';

export class Reading extends StateWalk {
  /** These fields have moved to another bucket since the last look. */
  readonly changed: Field[] = [];
  /** The first hashes all fields but clocks, and the second only the slow ones. */
  cell = 0;
  context = 0;
  gain = 0;
  hasNan = false;
  private readonly reader: StateReader;
  private field: Field;

  constructor(reader: StateReader) {
    super();
    this.reader = reader;
    this.field = reader.tree.root;
  }

  /** Reads a value that is no part of the state, as if it lay under this key. */
  add(key: string, value: unknown): void {
    this.visitChild(key, value, undefined, 0);
  }

  protected override visitChild(
    key: string | number,
    value: unknown,
    ignore: Ignore | undefined,
    depth: number,
    isMapKey = false,
  ): void {
    const parent = this.field;
    const field = this.reader.tree.child(parent, key, isMapKey);
    if (!field) return;
    this.field = field;
    super.visitChild(key, value, ignore, depth, isMapKey);
    this.field = parent;
  }

  protected onScalar(value: unknown): void {
    this.note(value, false);
  }

  protected onCollection(size: number): void {
    this.note(size, true);
  }

  protected onTypedArray(items: TypedArray, ignore: Ignore | undefined, depth: number): void {
    if (items.length <= MAX_BLOCKS || ignore) {
      this.visitItems(items, ignore, depth);
      return;
    }
    const size = Math.ceil(items.length / MAX_BLOCKS);
    this.cost += MAX_BLOCKS + items.length * COST.blockItem;
    for (let block = 0; block * size < items.length; block++) {
      const end = Math.min(items.length, (block + 1) * size);
      let word = 0;
      for (let index = block * size; index < end; index++) {
        const item = Number(items[index]);
        if (Number.isNaN(item)) this.hasNan = true;
        word = (Math.imul(word, 31) + (item | 0)) | 0;
      }
      // A hash has no order, so it is read as text.
      this.visitChild(block, word.toString(36), undefined, depth);
    }
  }

  private note(value: unknown, isSize: boolean): void {
    const { field, reader } = this;
    if (value !== field.value || field.seenAt !== reader.looks - 1 || reader.mode === 'return')
      this.noteChange(value, isSize);
    field.seenAt = reader.looks;
    if (field.clock && this.isStillClock(field, field.clock)) return;
    this.cell = (this.cell + field.hash) | 0;
    if (!field.kind.isSlow) return;
    this.context = (this.context + field.hash) | 0;
    this.gain += field.gain;
  }

  private noteChange(value: unknown, isSize: boolean): void {
    const { field, reader } = this;
    const { kind, hash, value: before } = field;
    const { mode, looks } = reader;
    const wasThere = field.seenAt === looks - 1;
    const isPlayed = mode === 'play' || mode === 'idle';
    if (mode === 'first') field.first = value;
    if (Number.isNaN(value)) this.hasNan = true;
    if (isPlayed && wasThere && Object.is(value, before)) return;
    if (isPlayed && wasThere && typeof value === 'number' && typeof before === 'number')
      kind.noteStep(before, value, reader.elapsed);
    field.set(value, isSize, reader.hasPlace);
    if (!isPlayed) return;
    this.cost += COST.change;
    if (mode === 'idle' && !reader.hasPlace) field.clock ??= new Map();
    if (kind.changedAt !== looks) {
      kind.changedAt = looks;
      kind.changesInLook = 0;
      kind.changes++;
    }
    const hasMoved = field.hash !== hash || !wasThere;
    if (hasMoved && !field.clock && kind.changesInLook++ < MAX_CHANGES_OF_KIND)
      this.changed.push(field);
  }

  /** Two values at one tick show that inputs bear on a field, as they do on a falling player's height. */
  private isStillClock(field: Field, values: Map<number, unknown>): boolean {
    const { tick } = this.reader;
    if (!values.has(tick)) {
      // The ticks kept move on with the search, since a field may answer to inputs only later.
      if (combine(tick, 1) % 4 !== 0) return true;
      if (values.size >= CLOCK_TICKS) values.delete(values.keys().next().value as number);
      values.set(tick, field.value);
    } else if (!Object.is(values.get(tick), field.value)) field.clock = undefined;
    return field.clock !== undefined;
  }
}

/** Reads the states of one seed, and learns from them. */
export class StateReader {
  readonly tree = new FieldTree();
  /** The game's `place` stands for its state, and is taken as it is. */
  readonly hasPlace: boolean;
  mode: LookMode = 'first';
  looks = 0;
  tick = 0;
  /** This many ticks lie between the last two looks. */
  elapsed = 1;
  private played = { looks: 0, ticks: 0 };

  constructor(hasPlace: boolean) {
    this.hasPlace = hasPlace;
  }

  read(run: ObservedRun, mode: LookMode): Reading {
    this.elapsed = Math.max(1, run.tick - this.tick);
    this.mode = mode;
    this.tick = run.tick;
    this.looks++;
    if (mode === 'return') this.classify();
    if (mode === 'play') {
      this.played.looks++;
      this.played.ticks += this.elapsed;
    }
    if (!this.hasPlace) {
      const reading = StateWalk.over(run, () => new Reading(this));
      reading.add('$state', run.status.state);
      return reading;
    }
    const reading = new Reading(this);
    reading.add('place', run.read.place());
    return reading;
  }

  private classify(): void {
    const { looks, ticks } = this.played;
    for (const kind of this.tree.kinds) kind.classify(looks, ticks);
  }
}
