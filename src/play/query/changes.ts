import type { GameEvent } from '../../formats/run-record.js';
import { eachDifference } from '../../state/diff.js';
import { cloneJson, type Json } from '../../state/json.js';
import { joinPath } from '../../state/walk.js';
import type { ObservedRun, Observer } from '../observer.js';
import { PathReader } from './read-paths.js';
import { type MissingPath, overTicks } from './values.js';

const MAX_CHANGES = 10_000;
const MAX_CHARACTERS = 16_000_000;
/** A change lists this many of its tick's inputs, and as many of its events. */
const MAX_CAUSES = 20;

export interface Change {
  /** The state first holds `value` at this tick. */
  tick: number;
  path: string;
  /** It is null where the path was `removed`. */
  value: Json;
  /** It is absent where the path is new. */
  before?: Json;
  removed?: true;
  /** These belong to the call of `tick` that made the change. */
  inputs: Json[];
  events: GameEvent[];
}

export interface ChangeSettings {
  paths: string[];
  from: number;
  to: number;
  /** Only the last change of each path is kept. */
  lastOnly?: boolean;
}

interface Changes {
  changes: Change[];
  omitted: number;
  missing: MissingPath[];
}

/** Lists each change under some paths, down to the innermost value that changed. */
export function changes(settings: ChangeSettings): Observer<Changes> {
  const { paths, from, to, lastOnly } = settings;
  const kept = new Map<string | number, Change>();
  const unseen = new Set(paths);
  let missing: MissingPath[] = [];
  let previous: Map<string, Json> | undefined;
  let inputs: Json[] = [];
  let events: GameEvent[] = [];
  let [omitted, characters] = [0, 0];

  const keep = (change: Change) => {
    const key = lastOnly ? change.path : kept.size;
    const replaced = kept.get(key);
    if (replaced) characters -= JSON.stringify(replaced).length;
    else if (kept.size >= MAX_CHANGES || characters > MAX_CHARACTERS) return void omitted++;
    characters += JSON.stringify(change).length;
    kept.delete(key);
    kept.set(key, change);
  };

  const compare = (tick: number, old: Map<string, Json>, now: Map<string, Json>) => {
    const met = new Set<string>();
    for (const root of new Set([...now.keys(), ...old.keys()])) {
      eachDifference(old.get(root), now.get(root), (steps, { expected, actual }) => {
        const path = steps.map(String).reduce(joinPath, root);
        // One asked path may lie under another.
        if (met.has(path)) return;
        met.add(path);
        const removed = actual === undefined || undefined;
        keep({ tick, path, value: actual ?? null, before: expected, removed, inputs, events });
      });
    }
  };

  const look = (run: ObservedRun) => {
    const reader = new PathReader(run.read, run.ignore);
    const now = new Map<string, Json>();
    for (const path of paths) {
      for (const [found, value] of reader.valuesAt(path)) {
        unseen.delete(path);
        now.set(found, value);
      }
    }
    if (run.tick === to)
      missing = [...unseen].map((path) => ({ path, nearest: reader.nearestTo(path) }));
    run.beginOwnWork();
    if (previous) compare(run.tick, previous, now);
    previous = now;
  };

  const isInRange = (call: number) => call >= from - 1 && call < to;
  return {
    ...overTicks(Math.max(0, from - 1), to, look),
    onInputs(tick, given) {
      if (!isInRange(tick)) return;
      inputs = cloneJson(given.slice(0, MAX_CAUSES));
      events = [];
    },
    onEvent(event) {
      if (isInRange(event.tick) && events.length < MAX_CAUSES) events.push(event);
    },
    result: () => ({ changes: [...kept.values()], omitted, missing }),
  };
}
