import type { Change } from '../../play/query/changes.js';
import type { Story, Stretch } from '../../play/query/story.js';
import type { Write } from '../../play/query/writes.js';
import type { ReplayCheck } from '../../replay/verify.js';
import type { JobOptions } from '../../schedule/job.js';
import type { Json } from '../../state/json.js';

export interface QueryOptions extends JobOptions {
  /** The target is a snapshot's path or a run's id. */
  target: string;
  /** By default, `target` is a file if it looks like a path or if a file has its name. */
  as?: 'run' | 'file';
  paths?: string[];
  /** The default is the last tick. */
  tick?: number;
  /** Either one asks for the changes in a range, which includes both ends. */
  from?: number;
  to?: number;
  agent?: string | number;
  /** Find the source line that made each change. */
  writes?: boolean;
  /** Replay a run on today's code. A file always is. */
  current?: boolean;
  allowNewFields?: boolean;
  onProgress?(progress: { tick: number; ticks: number }): void;
}

export type QueryChange = Change & Write;

export interface QueryResult {
  /** The replay that the answer comes from matched the record. */
  verified: boolean;
  replay: ReplayCheck;
  /** This is the run's id, or the file as it was named. */
  target: string;
  current?: boolean;
  /** The answer is about this tick, or about a range that ends at it. */
  tick: number;
  from?: number;
  /** A replay that diverged may end before `tick`. */
  endedAt?: number;
  values?: Record<string, Json>;
  changes?: QueryChange[];
  story?: Stretch[];
  agent?: { id: string } & Partial<
    Pick<NonNullable<Story['end']>, 'paths' | 'tile' | 'onTileSince' | 'loop' | 'map'>
  >;
  /** This invariant broke at `tick`. If `isNarrowed`, the changes are those of the write that broke it. */
  invariant?: { name: string; isNarrowed: boolean };
  /** The limits on an answer left out this many of each. */
  omitted: { values?: number; changes?: number; story?: number };
}
