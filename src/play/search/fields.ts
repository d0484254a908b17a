// The paths of a state, each with the value that a search last saw there.
import { avalanche, hashWord } from '../../state/hash.js';
import { type Gains, Kind } from './kind.js';

/** An object with more names than this is a dictionary, whose further entries are all alike. */
const MAX_NAMES = 64;
const MAX_RECORD_ITEMS = 12;
const MAX_KINDS = 2000;
const MAX_FIELDS = { ofKind: 20_000, inAll: 100_000 };
/** Past this many buckets, an amount has a fixed number for each doubling. */
const LINEAR_BUCKETS = 64;
const BUCKETS_PER_DOUBLING = 16;
const REGION_BUCKETS = 6;

export const combine = (a: number, b: number): number => avalanche(Math.imul(a, 0x9e3779b1) + b);

/** What a large collection added to the last full look. A quick look takes it as unchanged. */
export interface Bulk {
  object: unknown;
  cost: number;
  cell: number;
  context: number;
  gains: Gains;
}

/** One path of a state, with the value that the last look saw there. */
export class Field {
  readonly id: number;
  readonly kind: Kind;
  named: Map<string, Field> | undefined;
  items: Field[] | undefined;
  /** An `x` and its `y` are one position. */
  partner: Field | undefined;
  value: unknown;
  /** The value at tick 0, if the field was there. */
  first: unknown;
  /** This hashes the field's id and the bucket of its value. */
  hash = 0;
  /** How far the value has come from `first`, in a direction that may be an achievement. */
  gain = 0;
  seenAt = -1;
  bulk: Bulk | undefined;
  /** This was the hash before the last change in this play. */
  formerHash = 0;
  /** A field that moved with no input has the values that it had at some ticks, until an input alters one. */
  clock: Map<number, unknown> | undefined;

  constructor(id: number, kind: Kind) {
    this.id = id;
    this.kind = kind;
  }

  set(value: unknown, isSize: boolean, isExact: boolean): void {
    const { first } = this;
    this.value = value;
    if (typeof value !== 'number') {
      const word = typeof value === 'boolean' ? Number(value) : hashWord(String(value));
      this.hash = combine(this.id, word);
      this.gain = value === first ? 0 : 1;
      return;
    }
    this.hash = combine(this.id, isExact ? hashWord(value) : this.bucketOf(value));
    const rise = value - (typeof first === 'number' ? first : 0);
    // A number that falls may be health, but a list that shrinks is mostly of things to collect.
    const gain = isSize ? Math.abs(rise) : Math.log2(1 + rise / this.kind.bucketSize);
    this.gain = gain > 0 && gain < Infinity && !this.partner ? gain : 0;
  }

  regionHash(): number {
    const region = Math.floor(Number(this.value) / (REGION_BUCKETS * this.kind.bucketSize));
    return combine(this.id, region | 0);
  }

  private bucketOf(value: number): number {
    if (!Number.isFinite(value)) return 2 ** 30;
    const buckets = value / this.kind.bucketSize;
    const size = Math.abs(buckets) / LINEAR_BUCKETS;
    if (this.partner || size <= 1) return Math.floor(buckets) | 0;
    return Math.sign(value) * Math.floor(LINEAR_BUCKETS + BUCKETS_PER_DOUBLING * Math.log2(size));
  }
}

const PARTNERS: [RegExp, string][] = [
  [/x$/, 'y'],
  [/y$/, 'x'],
  [/X$/, 'Y'],
  [/Y$/, 'X'],
  [/^row$/, 'col'],
  [/^col$/, 'row'],
];

export class FieldTree {
  readonly kinds = [new Kind(0)];
  readonly root = new Field(0, this.kinds[0] as Kind);
  private size = 0;

  /** A state with ever new ids must not fill the memory, so past a limit there is no further field. */
  child(parent: Field, key: string | number, isId: boolean): Field | undefined {
    const known = typeof key === 'number' ? parent.items?.[key] : parent.named?.get(key);
    if (known || this.size >= MAX_FIELDS.inAll) return known;
    const tag = tagOf(parent);
    const name = tag ? `${tag} ${key}` : isId || /\d/.test(`${key}`) ? '*' : `${key}`;
    const kind = this.kindOf(parent.kind, name);
    if (!kind || kind.fields >= MAX_FIELDS.ofKind) return undefined;
    const field = new Field(combine(parent.id, hashWord(key)), kind);
    kind.fields++;
    this.size++;
    if (typeof key === 'number') {
      parent.items ??= [];
      parent.items[key] = field;
      const before = parent.items[key - 1];
      if ((tag || parent.value === 2) && !before?.partner) pair(field, before);
    } else {
      parent.named ??= new Map();
      const rule = PARTNERS.find(([ending]) => ending.test(key));
      if (rule) pair(field, parent.named.get(key.replace(...rule)));
      parent.named.set(key, field);
    }
    return field;
  }

  private kindOf({ children }: Kind, key: string): Kind | undefined {
    const name = children.has(key) || children.size < MAX_NAMES ? key : '*';
    if (!children.has(name) && this.kinds.length < MAX_KINDS) {
      const kind = new Kind(this.kinds.length);
      this.kinds.push(kind);
      children.set(name, kind);
    }
    return children.get(name);
  }
}

/** A short list that begins with a word, as a page's drawing call does, is a record with no names. */
function tagOf({ value: size, items }: Field): string | undefined {
  const tag = items?.[0]?.value;
  const isTag = typeof tag === 'string' && /^[a-z]{1,24}$/i.test(tag);
  return isTag && Number(size) <= MAX_RECORD_ITEMS ? tag : undefined;
}

function pair(field: Field, other: Field | undefined): void {
  if (typeof other?.value === 'number') [field.partner, other.partner] = [other, field];
}
