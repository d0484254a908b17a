// Reads a state as a search sees it: the fields that have changed, and a few hashes of the whole.
import type { Ignore } from '../../state/ignore.js';
import type { TypedArray } from '../../state/typed-arrays.js';
import { StateWalk } from '../symptoms/state-walk.js';
import { type Bulk, combine, type Field, type FieldTree } from './fields.js';
import { type Kind, MAX_CHANGES_OF_KIND } from './kind.js';

/** A longer typed array is read as this many blocks. */
const MAX_BLOCKS = 256;
/** Costs are in values walked. */
const COST = { change: 4, blockItem: 1 / 8 };
/** A clock's values are kept for this many ticks. */
const CLOCK_TICKS = 16;
const MIN_BULK_COST = 200;

/** The first look of a seed is `first`, and that of each later play is `return`. */
export type LookMode = 'first' | 'return' | 'idle' | 'play';

/** What a reading needs to know of its look, which has the number `looks`. */
export interface Look {
  readonly tree: FieldTree;
  readonly hasPlace: boolean;
  readonly mode: LookMode;
  readonly looks: number;
  readonly lastFullLook: number;
  readonly isFull: boolean;
  readonly tick: number;
  readonly elapsed: number;
  readonly bulkWeight: number;
}

export class Reading extends StateWalk {
  /** These fields have moved to another bucket since the last look. */
  readonly changed: Field[] = [];
  /** The first hashes all fields but clocks, counters and crowds, and the second only the slow ones. */
  cell = 0;
  context = 0;
  readonly gainers: Kind[] = [];
  hasNan = false;
  /** A quick look would have cost this much less. */
  sparedCost = 0;
  private readonly reader: Look;
  private field: Field;
  /** A change here counts for this many. */
  private weight = 1;

  constructor(reader: Look) {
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
    if (typeof value !== 'object') super.visitChild(key, value, ignore, depth, isMapKey);
    else if (field.bulk && !this.reader.isFull) this.skip(field.bulk, value);
    else {
      const { cost, cell, context, weight, gainers } = this;
      const { sparedCost } = this;
      const isSame = field.bulk?.object === value;
      const gainersBefore = gainers.length;
      if (field.bulk) this.weight = this.reader.bulkWeight;
      super.visitChild(key, value, ignore, depth, isMapKey);
      this.weight = weight;
      // Only a collection has a value of its own, which is its size.
      const isBulk = this.cost - cost > MIN_BULK_COST && typeof field.value === 'number';
      if (isBulk && isSame) this.sparedCost = sparedCost + this.cost - cost;
      field.bulk = !isBulk
        ? undefined
        : {
            object: value,
            cost: this.cost - cost,
            cell: this.cell - cell,
            context: this.context - context,
            gains: gainers.slice(gainersBefore).map((kind) => [kind, kind.gainInLook]),
          };
    }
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
    if (value !== field.value || field.seenAt < reader.lastFullLook || reader.mode === 'return')
      this.noteChange(value, isSize);
    field.seenAt = reader.looks;
    if (field.clock && this.isStillClock(field, field.clock)) return;
    const { kind, hash } = field;
    const isNoise = kind.isCrowd || (kind.isCounter && !field.partner);
    if (!isNoise || reader.hasPlace) this.cell = (this.cell + hash) | 0;
    if (!kind.isSlow) return;
    this.context = (this.context + hash) | 0;
    if (field.gain > 0 && kind.isLasting) this.gain(kind, field.gain);
  }

  private skip(bulk: Bulk, object: unknown): void {
    // A `save` that copies the collection has spent its time, whether or not the copy is read.
    if (object !== bulk.object) this.cost += bulk.cost;
    this.cell = (this.cell + bulk.cell) | 0;
    this.context = (this.context + bulk.context) | 0;
    for (const [kind, gain] of bulk.gains) this.gain(kind, gain);
  }

  private gain(kind: Kind, gain: number): void {
    if (kind.gainedAt !== this.reader.looks) {
      kind.gainedAt = this.reader.looks;
      kind.gainInLook = 0;
      this.gainers.push(kind);
    }
    kind.gainInLook += gain;
  }

  private noteChange(value: unknown, isSize: boolean): void {
    const { field, reader } = this;
    const { kind, hash, value: before } = field;
    const { mode, looks } = reader;
    const wasThere = field.seenAt >= reader.lastFullLook;
    const isPlayed = mode === 'play' || mode === 'idle';
    if (mode === 'first') field.first = value;
    if (Number.isNaN(value)) this.hasNan = true;
    if (isPlayed && wasThere && Object.is(value, before)) return;
    if (isPlayed && wasThere && typeof value === 'number' && typeof before === 'number')
      kind.noteStep(before, value, reader.elapsed);
    field.set(value, isSize, reader.hasPlace);
    if (!isPlayed) {
      field.formerHash = 0;
      return;
    }
    this.cost += COST.change;
    if (mode === 'idle' && !reader.hasPlace) field.clock ??= new Map();
    if (kind.changedAt !== looks) {
      kind.changedAt = looks;
      kind.changesInLook = 0;
      kind.seen.changes += this.weight;
    }
    if (field.hash === hash && wasThere) return;
    if (field.hash === field.formerHash) kind.seen.undoings += this.weight;
    field.formerHash = hash;
    if (field.clock) return;
    if (kind.changesInLook < MAX_CHANGES_OF_KIND) this.changed.push(field);
    else if (kind.changesInLook === MAX_CHANGES_OF_KIND) kind.seen.crowds += this.weight;
    kind.changesInLook++;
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
