import { nearest } from '../../game/nearest.js';
import { encode } from '../../state/encode.js';
import type { Ignore } from '../../state/ignore.js';
import type { Json } from '../../state/json.js';
import { breadthFirst, childrenOf, idOf, select, stepsOf } from '../../state/paths.js';
import { joinPath } from '../../state/walk.js';
import { contractFieldsOf } from '../check-agents.js';
import type { WorldReader } from '../session.js';

const SEARCHED_VALUES = 100_000;

/** Reads paths of a world as it is now, and calls each hook once at most. */
export class PathReader {
  readonly saved: unknown;
  private readonly read: WorldReader;
  private readonly ignore: Ignore | undefined;
  private readonly derived = new Map<string, unknown>();

  constructor(read: WorldReader, ignore: Ignore | undefined) {
    this.read = read;
    this.ignore = ignore;
    this.saved = read.state('save');
  }

  /** Gives encoded values. A symptom names `metrics.NAME` and `agents.ID.x`, so those are paths too. */
  valuesAt(path: string): [path: string, value: Json][] {
    let found = select(this.saved, path, this.ignore);
    const [head] = stepsOf(path);
    if (found.length === 0 && (head === 'metrics' || head === 'agents'))
      found = select({ [head]: this.resultOf(head) }, path);
    return found.map((it) => [it.path, encode(it.value, it.ignore)]);
  }

  /** Gives the path of the state that is most like one that it lacks. */
  nearestTo(path: string): string | undefined {
    const steps = stepsOf(path.replace(/\[(\w+|\*)\]/g, '.$1').replace(/^\./, ''));
    const has = (candidate: string) => select(this.saved, candidate, this.ignore).length > 0;
    let mended = '';
    let isWhole = true;
    for (const step of steps) {
      const keys = has(joinPath(mended, step)) ? [step] : this.keysUnder(mended);
      const key = nearest(step, keys);
      if (key === undefined) isWhole = false;
      else mended = joinPath(mended, key);
    }
    const last = steps.at(-1);
    if (isWhole && stepsOf(mended).at(-1) === last) return mended;
    // The name may be right, and its place wrong.
    for (const found of breadthFirst(this.saved, this.ignore, SEARCHED_VALUES))
      if (found.key === last && !/^\d+$/.test(last)) return found.path;
    return mended || undefined;
  }

  private keysUnder(path: string): string[] {
    const parents = select(this.saved, path, this.ignore).slice(0, 100);
    const keys = parents.flatMap(({ value, ignore }) =>
      [...childrenOf(value).keys()].filter((key) => !ignore?.named.get(key)?.whole),
    );
    return [...new Set(keys)];
  }

  private resultOf(hook: 'metrics' | 'agents'): unknown {
    const { read, derived } = this;
    const byId = () =>
      new Map(Array.from(read.uncheckedAgents(), (it) => [idOf(it), contractFieldsOf(it)]));
    if (!derived.has(hook)) derived.set(hook, hook === 'metrics' ? read.metrics() : byId());
    return derived.get(hook);
  }
}
