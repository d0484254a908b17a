// Each check plays a seed in two ways that a sound game cannot tell apart.
import { OBSERVERS, type Observer } from '../../workers/exam.js';
import type { Lab, Result, Trial } from './lab.js';
import { partingSpan } from './locate.js';
import type { Pace } from './pace.js';

/** One seed under examination. */
export interface Patient {
  lab: Lab;
  /** The bot's play on fresh modules, with hashes along the way. */
  played: Trial;
  /** Its inputs again, with no bot. Checks after the bot's start from this, so that one cause shows once. */
  replayed: Trial;
  /** The results of those two. */
  results: { played: Result; replayed: Result };
  /** The seed before this one. */
  previous: Trial;
  /** The game's hooks, less those that have failed. */
  hooks: string[];
  pace: Pace;
  /** No seed has been examined before. */
  isFirst: boolean;
  heavy: boolean;
  /** Where this seed or an earlier one calls something unseeded, such as `crypto`. */
  chanceSites: Set<string>;
  /** Notes that a check went no further than this tick. */
  cutShort(tick: number): void;
  /** What is known already, by kind and hook. */
  known(kind: string, hook?: string): boolean;
}

/** Two trials whose results part. */
export interface Suspicion {
  kind: string;
  hook?: string;
  trials: [Trial, Trial];
  results: [Result, Result];
}

export type Check = (patient: Patient) => Promise<Suspicion | undefined>;

/** Plays `other`, and sets it beside one of the patient's own plays. */
export async function suspect(
  patient: Patient,
  kind: string,
  usual: 'played' | 'replayed',
  other: Trial,
  hook?: string,
): Promise<Suspicion | undefined> {
  const results: Suspicion['results'] = [patient.results[usual], await patient.lab.play(other, 1)];
  return partingSpan(...results) && { kind, hook, trials: [patient[usual], other], results };
}

/** One toss of a coin falls the same way in all of these once in 65,000 times. */
const TOSSES = 16;

export const unseeded: Check = async (patient) => {
  const again = () => suspect(patient, 'unseeded', 'played', patient.played);
  let found = await again();
  if (found || patient.known('unseeded') || !(await meetsNewChance(patient))) return found;
  for (let toss = 1; toss < TOSSES && !found && !patient.lab.late; toss++) found = await again();
  return found;
};

/** Once for each site, so that a harmless call does not slow every seed. */
async function meetsNewChance({ lab, played, chanceSites }: Patient): Promise<boolean> {
  const before = chanceSites.size;
  const { spied } = await lab.play({ ...played, spy: true });
  for (const { site } of spied?.unseeded ?? []) chanceSites.add(site);
  return chanceSites.size > before;
}

export const moduleState: Check = (patient) =>
  suspect(patient, 'module_state', 'played', { ...patient.played, after: [patient.previous] });

export const botChangesWorld: Check = async ({ played, replayed, results: own }) => {
  const results: Suspicion['results'] = [own.played, own.replayed];
  return (
    partingSpan(...results) && { kind: 'bot_changes_world', trials: [played, replayed], results }
  );
};

export const observerChangesWorld: Check = async (patient) => {
  const kind = 'observer_changes_world';
  const { replayed, hooks } = patient;
  const unsaved = await suspect(
    patient,
    kind,
    'replayed',
    { ...replayed, hashEvery: undefined },
    'save',
  );
  // The play that nobody watched is the one to expect.
  if (unsaved) return { ...unsaved, trials: flip(unsaved.trials), results: flip(unsaved.results) };
  const watched = (observe: Observer[]) =>
    suspect(
      patient,
      kind,
      'replayed',
      { ...replayed, observe, observeEvery: patient.pace.observeEvery },
      observe.at(-1),
    );
  const observers = OBSERVERS.filter((hook) => hooks.includes(hook));
  const together = observers.length > 0 ? await watched(observers) : undefined;
  if (!together) return undefined;
  // One more each time, since `terrain` is asked about the zones that those before it name.
  for (const index of observers.keys()) {
    const found = await watched(observers.slice(0, index + 1));
    if (found) return found;
  }
  return together;
};

const flip = <T>([a, b]: [T, T]): [T, T] => [b, a];
