import type { Json } from '../../state/json.js';
import type { ObservedRun, Observer } from '../observer.js';
import { PathReader } from './read-paths.js';

const MAX_VALUES = 10_000;

/** The state has no such path. */
export interface MissingPath {
  path: string;
  nearest?: string;
}

export interface Values {
  values: Record<string, Json>;
  omitted: number;
  missing: MissingPath[];
}

/** With no paths, this reads the top of the state. */
export function readValues(run: ObservedRun, paths: string[]): Values {
  const reader = new PathReader(run.read, run.ignore);
  const missing: MissingPath[] = [];
  let found = paths.flatMap((path) => {
    const values = reader.valuesAt(path);
    if (values.length === 0) missing.push({ path, nearest: reader.nearestTo(path) });
    return values;
  });
  if (paths.length === 0) found = reader.valuesAt('*');
  if (paths.length === 0 && found.length === 0) found = reader.valuesAt('');
  const omitted = Math.max(0, found.length - MAX_VALUES);
  return { values: Object.fromEntries(found.slice(0, MAX_VALUES)), omitted, missing };
}

/** Calls `look` once at each tick of a range. */
export function overTicks(from: number, to: number, look: (run: ObservedRun) => void): Observer {
  let next = from;
  const onTick = (run: ObservedRun) => {
    if (run.tick >= next && run.tick <= to) {
      next = run.tick + 1;
      look(run);
    }
    return next > to ? Infinity : next;
  };
  // A fault in `status` ends the run before its observers see that tick.
  return { onTick, onEnd: onTick };
}

/** Gives the values at some paths at one tick, if the run gets there. */
export function values(settings: { paths: string[]; tick: number }): Observer<Values | undefined> {
  const { paths, tick } = settings;
  let found: Values | undefined;
  const look = (run: ObservedRun) => {
    found = readValues(run, paths);
  };
  return { ...overTicks(tick, tick, look), result: () => found };
}
