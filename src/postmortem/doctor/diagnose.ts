// Turns two plays that part into a cause, a place and advice.
import type { Difference } from '../../state/diff.js';
import type { Json } from '../../state/json.js';
import { adviceFor } from './advice.js';
import type { Suspicion } from './checks.js';
import type { Lab, Trial } from './lab.js';
import { locate, type Place, partingSpan } from './locate.js';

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
  /** The hook to blame. */
  hook?: string;
  /** For `save_incomplete`: the tick of the save that was loaded. */
  loadedAt?: number;
  /** `file:line:column` in the game's source. */
  site?: string;
  /** What is called at `site`, such as `Math.sin`, `sort` or `clock`. */
  call?: string;
  /** The call itself, where `site` leads to it through a library. */
  librarySite?: string;
  /** For `unseeded`: other calls that may be the cause. */
  otherSites?: string[];
  /** An error that the game met. */
  message?: string;
  advice: string;
}

/** A tie that a coin breaks gets past this many repeats of both plays once in 65,000 times. */
const REPEATS = 8;
/** For a game left to chance, tries at making it part again, and sooner. */
const TRIES = 16;

export async function diagnose(lab: Lab, first: Suspicion): Promise<Diagnosis> {
  const suspicion = first.kind === 'unseeded' ? first : ((await findChance(lab, first)) ?? first);
  const { kind, hook, trials, results } = suspicion;
  let span = partingSpan(...results) as [number, number];
  let place: Place = { tick: span[1], exact: false, differences: [] };
  for (let tries = kind === 'unseeded' ? TRIES : 1; tries > 0; tries--) {
    const found = await locate(lab, ...trials, span);
    if (!found || (place.exact && found.tick >= place.tick)) continue;
    place = found;
    span = [Math.min(span[0], found.tick), Math.min(span[1], found.tick + 1)];
  }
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
    ...(trials[1].from && { loadedAt: trials[1].from.tick }),
    ...(!difference && fault && { message: fault.message, site: fault.site ?? undefined }),
  };
  return { ...found, advice: adviceFor(found) };
}

/** Two plays may have agreed by luck. A play that does not repeat itself is `unseeded`, whatever check met it. */
async function findChance(
  lab: Lab,
  { trials, results }: Suspicion,
): Promise<Suspicion | undefined> {
  const stopAt = (partingSpan(...results) as [number, number])[1];
  const cut = trials.map((trial) => ({ ...trial, stopAt })) as [Trial, Trial];
  const firsts = await lab.playBoth(...cut);
  for (let repeat = 0; repeat < REPEATS; repeat++) {
    const again = await lab.playBoth(...cut);
    const side = ([0, 1] as const).find((it) => partingSpan(firsts[it], again[it]));
    if (side !== undefined) {
      return {
        kind: 'unseeded',
        trials: [cut[side], cut[side]],
        results: [firsts[side], again[side]],
      };
    }
  }
  return undefined;
}
