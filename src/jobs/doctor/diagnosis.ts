import type { Difference } from '../../state/diff.js';
import type { Json } from '../../state/json.js';

/** The doctor gives one of these for each fault and each warning. */
export interface Diagnosis {
  kind: string;
  scenario: string;
  seed: number;
  /** The trials first differ at this tick or, if `exact` is false, by then. */
  tick?: number;
  exact?: boolean;
  /** This field differs first. `expected` is its value in the usual trial, and `actual` in the other. */
  path?: string;
  expected?: Json;
  actual?: Json;
  differences?: Difference[];
  /** The states agree, and the paths lie in the status, events or metrics. */
  reported?: true;
  /** This hook is to blame. */
  hook?: string;
  /** For `save_incomplete`, the save of this tick was loaded. */
  loadedAt?: number;
  /** If `path` is what a load lost, the trials diverge later here. */
  damage?: { tick: number; exact: boolean; path?: string };
  /** This holds the state that a load lost, where no field of the world does. */
  lostIn?: 'module' | 'timers';
  /** This many timers were pending at the save, which holds none. */
  pendingTimers?: number;
  /** The loaded world differs in these fields, which may be the cause. */
  suspects?: string[];
  /** The site is a `file:line:column` in the game's source. */
  site?: string;
  /** This is called at `site`: `Math.sin`, `sort` or `clock`, for example. */
  call?: string;
  /** The call itself is here, if `site` leads to it through a library. */
  librarySite?: string;
  /** The run differs in this locale or time zone. */
  tried?: string;
  /** For `unseeded`, these other calls may be the cause. */
  otherSites?: string[];
  /** The game met this error. */
  message?: string;
  /** For `module_state`, this run came first. */
  after?: { scenario: string; seed: number };
  advice: string;
}
