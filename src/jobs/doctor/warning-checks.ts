// What repeats under Runback and will not for players: each check changes one thing that Runback holds still.
import {
  type CallSite,
  MATH_CALLS,
  type Nudge,
  type Nudgeable,
  OTHER_LOCALES,
  OTHER_TIME_ZONES,
  waysToNudge,
} from '../../runtimes/node/doctor/exam.js';
import { advise } from './advice.js';
import type { Findings } from './check-context.js';
import type { CheckName } from './coverage.js';
import { type Diagnosis, diagnose } from './diagnose.js';
import { failureOf } from './failure.js';
import type { Patient } from './fault-checks.js';
import { partingSpan } from './locate.js';
import { type Lab, type Result, type Trial, unlessOutOfTime } from './trial-runner.js';

export const NUDGES: [Nudgeable, kind: CheckName][] = [
  ['Math.random', 'ambient_random'],
  ['clock', 'ambient_clock'],
  ['locale', 'ambient_locale'],
  ['time zone', 'ambient_time_zone'],
  ...MATH_CALLS.map((call): [Nudgeable, CheckName] => [call, 'engine_dependent']),
  ['sort', 'engine_dependent'],
];

const SETTINGS: Partial<Record<Nudgeable, string[]>> = {
  locale: OTHER_LOCALES,
  'time zone': OTHER_TIME_ZONES,
};

/** A check may also meet a fault, such as `unseeded`. `ran` hears of each kind once it is done. */
export async function findWarnings(
  patient: Patient,
  findings: Findings,
  ran: (kind: CheckName) => void = () => {},
): Promise<void> {
  const { lab, replayed } = patient;
  // A replay has no bot, whose calls are no concern of a player's.
  const usual: Trial = { ...replayed, spy: true };
  const result = await lab.play(usual);
  if (!result.spied) return findings.add(failureOf(result));
  const { counts, unseen } = result.spied;
  findings.hookNotes.addUnseen(unseen);
  const due = NUDGES.filter(([call]) => counts[call] && !findings.hasWarnedOf(call));
  for (const [, kind] of NUDGES) if (!due.some(([, its]) => its === kind)) ran(kind);
  for (const [index, [call, kind]] of due.entries()) {
    const warning = await tryNudges(lab, kind, call, usual, result);
    if (warning?.kind === kind) findings.warnings.push(warning);
    else if (warning) await findings.addFault(patient, warning);
    if (warning?.kind === 'unseeded') return;
    if (due[index + 1]?.[1] !== kind) ran(kind);
  }
}

async function tryNudges(
  lab: Lab,
  kind: string,
  call: Nudgeable,
  usual: Trial,
  result: Result,
): Promise<Diagnosis | undefined> {
  for (let way = 0; way < waysToNudge(call); way++) {
    const nudge = { calls: [call], way, from: 0 };
    const nudged = { ...usual, nudge };
    const other = await lab.play(nudged, 1);
    if (!partingSpan(result, other)) continue;
    const found = await diagnose(lab, { kind, trials: [usual, nudged], results: [result, other] });
    if (found.kind !== kind) return found;
    const culprit = await unlessOutOfTime(
      findCulprit(lab, { ...usual, stopAt: found.tick }, nudge),
    );
    const tried = SETTINGS[call]?.[way];
    const { site, librarySite } = culprit ?? {};
    return advise({ ...found, call, site, librarySite, ...(tried && { tried }) });
  }
  return undefined;
}

/**
 * Bisects for a call such that nudging from it on changes the run, and from the next on does not.
 * That takes one stack a play, however many harmless calls there are.
 */
async function findCulprit(lab: Lab, usual: Trial, nudge: Nudge): Promise<CallSite | undefined> {
  const nudgedFrom = (from: number): Trial => ({ ...usual, nudge: { ...nudge, from } });
  const [expected, all] = await lab.playBoth(usual, nudgedFrom(0));
  let culprit = all.spied?.firstNudged;
  let [matters, harmless] = [0, expected.spied?.counts[nudge.calls[0] as Nudgeable] ?? 0];
  while (harmless - matters > 1) {
    const middle = Math.floor((matters + harmless) / 2);
    const result = await lab.play(nudgedFrom(middle));
    if (partingSpan(expected, result)) [matters, culprit] = [middle, result.spied?.firstNudged];
    else harmless = middle;
  }
  return culprit;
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
