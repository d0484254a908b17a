// What repeats under Runback and will not for players: each check changes one thing that Runback holds still.
import {
  type CallSite,
  MATH_CALLS,
  type Nudge,
  type Nudgeable,
  OTHER_LOCALES,
  OTHER_TIME_ZONES,
  waysToNudge,
} from '../../workers/exam.js';
import { adviceFor } from './advice.js';
import type { Patient } from './checks.js';
import { type Diagnosis, diagnose } from './diagnose.js';
import type { Lab, Result, Trial } from './lab.js';
import { partingSpan } from './locate.js';

const KINDS: [Nudgeable, kind: string][] = [
  ['Math.random', 'ambient_random'],
  ['clock', 'ambient_clock'],
  ['locale', 'ambient_locale'],
  ['time zone', 'ambient_time_zone'],
  ...MATH_CALLS.map((call): [Nudgeable, string] => [call, 'engine_dependent']),
  ['sort', 'engine_dependent'],
];

const SETTINGS: Partial<Record<Nudgeable, string[]>> = {
  locale: OTHER_LOCALES,
  'time zone': OTHER_TIME_ZONES,
};

/** The seed's warnings that are not among `earlier`. A check may also meet an `unseeded` fault. */
export async function findWarnings(
  { lab, replayed }: Patient,
  earlier: Diagnosis[],
): Promise<Diagnosis[]> {
  // A replay has no bot, whose calls are no concern of a player's.
  const usual: Trial = { ...replayed, spy: true };
  const result = await lab.play(usual);
  if (!result.spied) return [];
  const { counts, timers } = result.spied;
  const found: Diagnosis[] = [];
  if (timers[0] && !earlier.some(({ kind }) => kind === 'ambient_timer')) {
    const { scenario, seed } = usual.subject;
    found.push(advise({ kind: 'ambient_timer', scenario, seed, ...timers[0] }));
  }
  for (const [call, kind] of KINDS) {
    if (!counts[call] || earlier.some((it) => it.call === call)) continue;
    const warning = await tryNudges(lab, kind, call, usual, result);
    if (warning) found.push(warning);
    if (warning?.kind === 'unseeded') break;
  }
  return found;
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
    const culprit = await findCulprit(lab, { ...usual, stopAt: found.tick }, nudge);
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

/**
 * Gives an `unseeded` fault its site. Chance cannot be nudged, so this is the call that began last
 * before the plays parted: one that had long been made did no harm until then.
 */
export async function traceChance({ lab, played }: Patient, fault: Diagnosis): Promise<Diagnosis> {
  // Where the bot's inputs part, the bot must get to play that tick.
  const stopAt = (fault.tick ?? 0) + (/^inputs\b/.test(fault.path ?? '') ? 1 : 0);
  const { spied } = await lab.play({ ...played, spy: true, stopAt });
  const isCrypto = ({ call }: CallSite) => Number(call.startsWith('crypto.'));
  const [likeliest, ...others] = [...(spied?.unseeded ?? []), ...(spied?.timers ?? [])].sort(
    (a, b) => b.tick - a.tick || isCrypto(b) - isCrypto(a),
  );
  if (!likeliest) return fault;
  const { call, site, librarySite } = likeliest;
  const otherSites = others.length > 0 ? others.map((it) => it.site) : undefined;
  return advise({ ...fault, call, site, librarySite, otherSites });
}

/** A timer that makes runs part is told once, as that fault, which has the tick and the field. */
export function withoutFaults(warnings: Diagnosis[], faults: Diagnosis[]): Diagnosis[] {
  const blamed = faults.flatMap(({ kind, site, otherSites = [] }) =>
    kind === 'unseeded' ? [site, ...otherSites] : [],
  );
  return warnings.filter(({ kind, site }) => kind !== 'ambient_timer' || !blamed.includes(site));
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

const advise = (facts: Omit<Diagnosis, 'advice'>): Diagnosis => ({
  ...facts,
  advice: adviceFor(facts),
});
