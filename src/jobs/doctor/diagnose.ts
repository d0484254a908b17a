// Turns two plays that part into a cause, a place and advice.

import { OBSERVERS } from '../../runtimes/node/doctor/exam.js';
import type { Difference } from '../../state/diff.js';
import type { Json } from '../../state/json.js';
import { advise } from './advice.js';
import { failureOf } from './failure.js';
import type { Suspicion } from './fault-checks.js';
import { locate, type Place, partingSpan, type Span } from './locate.js';
import { findBuiltInState, findChance } from './reclassify.js';
import { type Lab, OutOfTime, type Trial } from './trial-runner.js';

export interface Diagnosis {
  kind: string;
  scenario: string;
  seed: number;
  /** The first tick that differs. With `exact` false, they differ by then. */
  tick?: number;
  exact?: boolean;
  /** The first field that differs, and its value in the usual play and in the other. */
  path?: string;
  expected?: Json;
  actual?: Json;
  differences?: Difference[];
  /** The states agree, and the paths lie in the status, events or metrics. */
  reported?: true;
  /** The hook to blame. */
  hook?: string;
  /** For `save_incomplete`: the tick of the save that was loaded. */
  loadedAt?: number;
  /** For `save_incomplete`, where `path` is what the load lost: how the plays part later. */
  damage?: { tick: number; exact: boolean; path?: string };
  /** For `save_incomplete`: what holds the lost state, where no field of the world does. */
  lostIn?: 'module' | 'timers';
  /** For `save_incomplete`: how many timers were pending at the save, which holds none. */
  pendingTimers?: number;
  /** For `save_incomplete`: fields in which the loaded world differs, and that may be the cause. */
  suspects?: string[];
  /** `file:line:column` in the game's source. */
  site?: string;
  /** What is called at `site`, such as `Math.sin`, `sort` or `clock`. */
  call?: string;
  /** The call itself, where `site` leads to it through a library. */
  librarySite?: string;
  /** The locale or time zone in which the run differs. */
  tried?: string;
  /** For `unseeded`: other calls that may be the cause. */
  otherSites?: string[];
  /** An error that the game met. */
  message?: string;
  /** For `module_state`: the run that came first. */
  after?: { scenario: string; seed: number };
  advice: string;
}

/** For a game left to chance, tries at making it part again, and sooner. */
const TRIES = 16;

/** `previous` is the run before this seed's. */
export async function diagnose(lab: Lab, first: Suspicion, previous?: Trial): Promise<Diagnosis> {
  const failed = failedHook(first);
  if (failed) return failed;
  let suspicion = first;
  let place: Place | undefined;
  try {
    if (first.kind !== 'unseeded' && !lab.stuck)
      suspicion = (await findChance(lab, first)) ?? first;
    if (suspicion.kind === 'unseeded' && previous && !lab.stuck)
      suspicion = (await findBuiltInState(lab, suspicion, previous)) ?? suspicion;
    for await (const sooner of places(lab, suspicion)) place = sooner;
  } catch (error) {
    if (!(error instanceof OutOfTime)) throw error;
  }
  const { kind, hook, trials, results } = suspicion;
  place ??= { tick: (partingSpan(...results) as Span)[1], exact: false, differences: [] };
  const before = kind === 'module_state' ? trials[1].after?.[0]?.subject : undefined;
  const [difference] = place.differences;
  const fault = results[1].record.fault ?? results[0].record.fault;
  const { scenario, seed } = trials[0].subject;
  const found = {
    kind,
    scenario,
    seed,
    ...place,
    ...(difference && {
      path: difference.path,
      expected: difference.expected,
      actual: difference.actual,
    }),
    ...(hook && { hook }),
    ...(before && { after: { scenario: before.scenario, seed: before.seed } }),
    ...(trials[1].from && { loadedAt: trials[1].from.tick }),
    ...(!difference && fault && { message: fault.message, site: fault.site ?? undefined }),
  };
  return advise(found);
}

/** Each is sooner than the last. */
async function* places(lab: Lab, { kind, trials, results }: Suspicion): AsyncGenerator<Place> {
  let span = partingSpan(...results) as Span;
  let soonest = Infinity;
  for (let tries = kind === 'unseeded' ? TRIES : 1; tries > 0; tries--) {
    const found = await locate(lab, ...trials, span);
    if (!found || found.tick >= soonest) continue;
    yield found;
    if (lab.late) return;
    soonest = found.tick;
    span = [Math.min(span[0], soonest), Math.min(span[1], soonest + 1)];
  }
}

const CALLED_BY_CHECKS: string[] = [...OBSERVERS, 'save', 'load', 'dispose'];

/** A hook that fails in a world which had not yet parted has a fault of its own, and changed nothing. */
function failedHook({ results }: Suspicion): Diagnosis | undefined {
  const [, partedBy] = partingSpan(...results) as Span;
  const failed = results.find(
    ({ record: { fault } }) =>
      fault && CALLED_BY_CHECKS.includes(fault.hook) && fault.tick <= partedBy,
  );
  return failed && failureOf(failed);
}
