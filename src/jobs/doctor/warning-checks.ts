// Finds what repeats under Runback and will not for players, by perturbing one kind of call at a time.
import {
  MATH_CALLS,
  OTHER_LOCALES,
  OTHER_TIME_ZONES,
  type PerturbableCall,
  variantCount,
} from '../../runtimes/node/doctor/perturbations.js';
import { addFault } from './add-fault.js';
import { advise } from './advice.js';
import type { Baseline } from './baseline.js';
import type { CheckName } from './coverage.js';
import { diagnose } from './diagnose.js';
import type { Diagnosis } from './diagnosis.js';
import { failureOf } from './failure.js';
import { diverge, findMismatch } from './mismatch.js';
import { type Trial, type TrialResult, type TrialRunner, unlessOutOfTime } from './trial-runner.js';

export const CHECK_OF_CALL = new Map<PerturbableCall, CheckName>([
  ['Math.random', 'ambient_random'],
  ['clock', 'ambient_clock'],
  ['locale', 'ambient_locale'],
  ['time zone', 'ambient_time_zone'],
  ...MATH_CALLS.map((call) => [call, 'engine_dependent'] as const),
  ['sort', 'engine_dependent'],
]);

const VARIANT_NAMES: Partial<Record<PerturbableCall, string[]>> = {
  locale: OTHER_LOCALES,
  'time zone': OTHER_TIME_ZONES,
};

/** A check may also meet a fault, such as `unseeded`. `ran` hears of each kind once it is done. */
export async function findWarnings(baseline: Baseline, ran?: (kind: CheckName) => void) {
  const { runner, context, replayed } = baseline;
  if (!context.can('interception')) return;
  // A replay has no bot, whose calls are no concern of a player's.
  const usual: Trial = { ...replayed, intercept: {} };
  const result = await runner.play(usual);
  if (!result.intercept) return context.add(failureOf(result));
  const { counts, unseen } = result.intercept;
  context.hookNotes.addUnseen(unseen);
  const due = [...CHECK_OF_CALL].filter(([call]) => counts[call] && !context.hasWarnedOf(call));
  for (const kind of CHECK_OF_CALL.values()) if (!due.some(([, its]) => its === kind)) ran?.(kind);
  for (const [index, [call, kind]] of due.entries()) {
    const warning = await tryVariants(runner, call, usual, result);
    if (warning?.kind === kind) context.warnings.push(warning);
    else if (warning) await addFault(baseline, warning);
    if (warning?.kind === 'unseeded') return;
    if (due[index + 1]?.[1] !== kind) ran?.(kind);
  }
}

function perturbed(trial: Trial, call: PerturbableCall, variant: number, from = 0): Trial {
  return { ...trial, intercept: { perturbation: { calls: [call], variant, from } } };
}

async function tryVariants(
  runner: TrialRunner,
  call: PerturbableCall,
  usual: Trial,
  result: TrialResult,
): Promise<Diagnosis | undefined> {
  const kind = CHECK_OF_CALL.get(call) as CheckName;
  for (let variant = 0; variant < variantCount(call); variant++) {
    const other = perturbed(usual, call, variant);
    const mismatch = findMismatch(kind, [usual, other], [result, await runner.play(other, 1)]);
    if (!mismatch) continue;
    const found = await diagnose(runner, mismatch);
    if (found.kind !== kind) return found;
    const short = { ...usual, stopAt: found.tick };
    const { site, librarySite } =
      (await unlessOutOfTime(findSite(runner, short, call, variant))) ?? {};
    const tried = VARIANT_NAMES[call]?.[variant];
    return advise({ ...found, call, site, librarySite, ...(tried && { tried }) });
  }
  return undefined;
}

/**
 * Bisects for a call such that perturbing from it on changes the run, and from the next on does not.
 * That takes one stack a trial, however many harmless calls there are.
 */
async function findSite(runner: TrialRunner, usual: Trial, call: PerturbableCall, variant: number) {
  let [expected, changed] = await runner.playBoth(usual, perturbed(usual, call, variant));
  let [matters, harmless] = [0, expected.intercept?.counts[call] ?? 0];
  while (harmless - matters > 1) {
    const middle = Math.floor((matters + harmless) / 2);
    const result = await runner.play(perturbed(usual, call, variant, middle));
    if (diverge(expected, result)) [matters, changed] = [middle, result];
    else harmless = middle;
  }
  return changed.intercept?.firstPerturbed;
}

/** A line that turns an angle into a heading calls both `sin` and `cos`, and has one fix. */
export function onceForEachSite(warnings: Diagnosis[]): Diagnosis[] {
  return warnings.flatMap((warning) => {
    const { kind, site, call, advice } = warning;
    if (!site || !isMath(call)) return warning;
    const [first, ...others] = warnings.filter(
      (it) => it.kind === kind && it.site === site && isMath(it.call),
    );
    if (first !== warning) return [];
    if (others.length === 0) return warning;
    const calls = others.map((it) => `${it.call}()`).join(' and ');
    return { ...warning, advice: `${advice} The same goes for ${calls} there.` };
  });
}

const isMath = (call: string | undefined) => MATH_CALLS.some((it) => it === call);
