// Tells chance from the causes that look like it.
import type { Suspicion } from './fault-checks.js';
import { partingSpan, type Span } from './locate.js';
import { GRACE_MS, type Lab, type Result, type Trial } from './trial-runner.js';

/** A tie that a coin breaks gets past this many repeats of both plays once in 130,000 times. */
const REPEATS = 8;
/** New processes are dear. A coin gets past these once in 2,000 times. */
const PROCESS_REPEATS = 5;
/** Past the budget. */
const HURRIED_REPEATS = 2;

/** Repeats that have taken this long are hurried too. */
const UNHURRIED_MS = 10_000;
/** With time for fewer plays than this, what is left goes to finding the tick and the field. */
const FEWEST_PLAYS = 12;

/** To a tick past where they part, since that call may be the one that fails. */
function cutShort({ trials, results }: Suspicion): [Trial, Trial] {
  const [, parted] = partingSpan(...results) as Span;
  const cut = (trial: Trial) => ({
    ...trial,
    stopAt: Math.min(trial.stopAt ?? Infinity, parted + 1),
  });
  return [cut(trials[0]), cut(trials[1])];
}

/** The first of the two trials that does not repeat itself. */
async function repeat(lab: Lab, trials: [Trial, Trial], firsts: [Result, Result], times: number) {
  const hurryAtMs = performance.now() + UNHURRIED_MS;
  const isHurried = () => lab.late || performance.now() > hurryAtMs;
  for (let done = 0; done < (isHurried() ? HURRIED_REPEATS : times); done++) {
    const again = await lab.playBoth(...trials);
    const side = ([0, 1] as const).find((it) => partingSpan(firsts[it], again[it]));
    if (side !== undefined) return unseeded(trials[side], firsts[side], again[side]);
  }
  return undefined;
}

function unseeded(trial: Trial, ...results: [Result, Result]): Suspicion {
  return { kind: 'unseeded', trials: [trial, trial], results };
}

/** Two plays may have agreed by luck. A play that does not repeat itself is `unseeded`, whatever check met it. */
export async function findChance(lab: Lab, suspicion: Suspicion): Promise<Suspicion | undefined> {
  const playMs = Math.max(...suspicion.results.map(({ record }) => record.durationMs));
  if (playMs * FEWEST_PLAYS > lab.leftMs + GRACE_MS) return undefined;
  const cut = cutShort(suspicion);
  const firsts = await lab.playBoth(...cut);
  if (!partingSpan(...firsts)) return unseeded(suspicion.trials[0], ...suspicion.results);
  return repeat(lab, cut, firsts, REPEATS);
}

/** State on a built-in outlives fresh modules, and so looks like chance. Only new processes tell. */
export async function findBuiltInState(
  lab: Lab,
  suspicion: Suspicion,
  previous: Trial,
): Promise<Suspicion | undefined> {
  if (lab.alwaysNewProcess) return undefined;
  const [cut] = cutShort(suspicion);
  const alone = { ...cut, after: undefined, newProcess: true };
  const trials: [Trial, Trial] = [alone, { ...alone, after: [previous, cut] }];
  const results = await lab.playBoth(...trials);
  if (!partingSpan(...results) || (await repeat(lab, trials, results, PROCESS_REPEATS)))
    return undefined;
  lab.alwaysNewProcess = true;
  return { kind: 'module_state', trials, results };
}
