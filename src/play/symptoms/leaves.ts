// Two states are compared as lists of their leaves: each scalar, and each collection's size.
import { avalanche, hashWord } from '../../state/hash.js';
import type { Ignore } from '../../state/ignore.js';
import type { TypedArray } from '../../state/typed-arrays.js';
import type { ObservedRun } from '../observer.js';
import { StateWalk } from './state-walk.js';

/** A longer typed array is one leaf, which is a hash of its bytes. */
const MAX_LISTED_ITEMS = 64;
/** Hashing this many bytes takes about as long as walking one value. */
const BYTES_PER_VALUE = 16;

/** A listener ends the walk by returning false. It must ask for the path at once, if at all. */
type OnLeaf = (value: unknown, key: unknown, pathOf: () => string) => boolean;

class LeafWalk extends StateWalk {
  private readonly onLeaf: OnLeaf;
  private depth = 0;
  private readonly pathOf = () => this.pathAt(this.depth);

  constructor(onLeaf: OnLeaf) {
    super();
    this.onLeaf = onLeaf;
  }

  protected onScalar(value: unknown, depth: number): void {
    this.depth = depth;
    if (!this.onLeaf(value, this.keyAt(depth), this.pathOf)) this.done = true;
  }

  protected onCollection(size: number, depth: number): void {
    // A size is no scalar, so that a list which gains an item each tick is never taken for a clock.
    if (!this.onLeaf(size, this.keyAt(depth), () => '')) this.done = true;
  }

  protected onTypedArray(items: TypedArray, ignore: Ignore | undefined, depth: number): void {
    if (items.length <= MAX_LISTED_ITEMS || ignore) this.visitItems(items, ignore, depth);
    else {
      this.cost += items.byteLength / BYTES_PER_VALUE;
      this.onScalar(`#${hashBytes(items)}`, depth);
    }
  }
}

function hashBytes({ buffer, byteOffset, byteLength }: TypedArray): number {
  const wordCount = byteOffset % 4 === 0 ? byteLength >>> 2 : 0;
  const words = new Int32Array(buffer, wordCount > 0 ? byteOffset : 0, wordCount);
  const rest = new Uint8Array(buffer, byteOffset + 4 * wordCount, byteLength - 4 * wordCount);
  let digest = 0;
  for (let at = 0; at < wordCount; at++) digest = mix(digest, words[at] as number);
  for (const byte of rest) digest = mix(digest, byte);
  return digest;
}

function mix(digest: number, word: number): number {
  const mixed = Math.imul(digest ^ word, 0x9e3779b1);
  return mixed ^ (mixed >>> 15);
}

/** A game whose progress moves is not frozen, whatever its state holds, so that is a leaf too. */
function walkLeaves(run: ObservedRun, listen: () => OnLeaf): number {
  return StateWalk.over(run, () => {
    const onLeaf = listen();
    onLeaf(run.status.progress, '', () => '');
    return new LeafWalk(onLeaf);
  }).cost;
}

export interface Leaves {
  keys: unknown[];
  values: unknown[];
  /** What the walk cost, in values. */
  cost: number;
}

export function leavesOf(run: ObservedRun): Leaves {
  const leaves: Leaves = { keys: [], values: [], cost: 0 };
  leaves.cost =
    (run.session.readCost ?? 0) +
    walkLeaves(run, () => {
      [leaves.keys, leaves.values] = [[], []];
      return (value, key) => {
        leaves.keys.push(key);
        leaves.values.push(value);
        return true;
      };
    });
  return leaves;
}

/** Says whether the state has the shape of `base`, and `accepts` each scalar that differs from it. */
export function compareLeaves(
  run: ObservedRun,
  base: Leaves,
  accepts: (path: string, before: unknown, after: unknown) => boolean,
): boolean {
  let [index, isAlike] = [0, true];
  walkLeaves(run, () => {
    [index, isAlike] = [0, true];
    return (value, key, pathOf) => {
      const before = base.values[index];
      isAlike &&= key === base.keys[index++];
      if (isAlike && !Object.is(before, value)) {
        const path = pathOf();
        isAlike = path !== '' && accepts(path, before, value);
      }
      return isAlike;
    };
  });
  return isAlike && index === base.values.length;
}

/** Hashes the state apart from its clocks, whose paths are listed under their last key. */
export function digestOf(run: ObservedRun, clocks: Map<string, Set<string>>): number {
  let digest = 0;
  walkLeaves(run, () => {
    digest = 0;
    return (value, key, pathOf) => {
      const name = String(key);
      if (clocks.get(name)?.has(pathOf())) return true;
      const isSmall = typeof value === 'number' && value === (value | 0);
      const word = isSmall ? value : hashWord(String(value));
      digest = avalanche(mix(digest, hashWord(name)) + word);
      return true;
    };
  });
  return digest;
}
