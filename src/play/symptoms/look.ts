// One look at a run finds its NaNs, and the sizes of its collections.
import type { Ignore } from '../../state/ignore.js';
import { isObject } from '../../state/json.js';
import type { TypedArray } from '../../state/typed-arrays.js';
import type { ObservedRun } from '../observer.js';
import { isAllowed } from './allow.js';
import type { Growth } from './growth.js';
import { type Place, StateWalk } from './state-walk.js';

/** A look notes this many groups of NaNs at most. */
const MAX_GROUPS = 32;
/** A smaller collection is not worth the making of its path. */
const MIN_SIZE = 16;
/** The engine searches this many floats for a NaN in the time that a walk takes for one value. */
const FLOATS_PER_VALUE = 8;

/** Holds the first NaN of each group that `allow` does not quiet. */
export class NanPlaces {
  readonly byPattern = new Map<string, Place>();
  private readonly allow: readonly string[];

  constructor(allow: readonly string[]) {
    this.allow = allow;
  }

  add(place: Place): void {
    const { byPattern } = this;
    if (byPattern.size >= MAX_GROUPS || byPattern.has(place.pattern)) return;
    if (!isAllowed(this.allow, 'nan', place.path)) byPattern.set(place.pattern, place);
  }

  addMetric(name: string): void {
    const path = `metrics.${name}`;
    this.add({ path, pattern: path });
  }

  addAgents(run: ObservedRun): void {
    for (const agent of run.read.uncheckedAgents()) {
      if (!isObject(agent)) continue;
      const { id, x, y, work, bars } = agent;
      const add = (key: string) =>
        this.add({ path: `agents.${id}.${key}`, pattern: `agents.*.${key}` });
      if (Number.isNaN(x)) add('x');
      if (Number.isNaN(y)) add('y');
      if (Number.isNaN(work)) add('work');
      if (isObject(bars)) for (const bar in bars) if (Number.isNaN(bars[bar])) add(`bars.${bar}`);
    }
  }
}

class Look extends StateWalk {
  private readonly nans: NanPlaces;
  private readonly growth: Growth | undefined;

  constructor(nans: NanPlaces, growth: Growth | undefined) {
    super();
    this.onlyNans = true;
    this.nans = nans;
    this.growth = growth;
  }

  protected onScalar(value: unknown, depth: number): void {
    if (Number.isNaN(value)) this.nans.add(this.placeAt(depth));
  }

  protected onCollection(size: number, depth: number): void {
    if (size >= MIN_SIZE) this.growth?.note(this.pathAt(depth), size, () => this.placeAt(depth));
  }

  protected onTypedArray(items: TypedArray, ignore: Ignore | undefined, depth: number): void {
    if (!(items instanceof Float32Array || items instanceof Float64Array)) return;
    this.cost += items.length / FLOATS_PER_VALUE;
    if (!items.includes(Number.NaN) || ignore?.any?.whole) return;
    // The items are one group, so the first that is not ignored speaks for all.
    const isNan = (item: number, at: number) =>
      Number.isNaN(item) && !ignore?.named.get(`${at}`)?.whole;
    const index = items.findIndex(isNan);
    if (index >= 0) this.visitChild(index, Number.NaN, ignore, depth);
  }
}

/** Gives the look's cost, in values. */
export function lookAtState(run: ObservedRun, nans: NanPlaces, growth?: Growth): number {
  return StateWalk.over(run, () => new Look(nans, growth)).cost;
}
