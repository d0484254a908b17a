// Each check plays a seed in two ways that a sound game cannot tell apart.
import { createRandom } from '../../game/random.js';
import { OBSERVERS, type Observer } from '../../workers/exam.js';
import type { Lab, Result, Trial } from './lab.js';
import { partingSpan } from './locate.js';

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
  hooks: string[];
  heavy: boolean;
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

const unseeded: Check = (patient) => suspect(patient, 'unseeded', 'played', patient.played);

const moduleState: Check = (patient) =>
  suspect(patient, 'module_state', 'played', { ...patient.played, after: [patient.previous] });

const botChangesWorld: Check = async ({ played, replayed, results: own }) => {
  const results: Suspicion['results'] = [own.played, own.replayed];
  return (
    partingSpan(...results) && { kind: 'bot_changes_world', trials: [played, replayed], results }
  );
};

const observerChangesWorld: Check = async (patient) => {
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
      { ...replayed, observe, observeEvery: replayed.hashEvery },
      observe[0],
    );
  const observers = OBSERVERS.filter((hook) => hooks.includes(hook));
  const together = observers.length > 0 ? await watched(observers) : undefined;
  if (!together) return undefined;
  for (const hook of observers) {
    const alone = await watched([hook]);
    if (alone) return alone;
  }
  return { ...together, hook: observers.join(' and ') };
};

const flip = <T>([a, b]: [T, T]): [T, T] => [b, a];

const LOADS_PER_SEED = 4;

const saveIncomplete: Check = async (patient) => {
  const { lab, replayed, results, hooks, known } = patient;
  if (!hooks.includes('load') || known('observer_changes_world', 'save')) return undefined;
  const { seed, ticks } = results.replayed.record;
  const random = createRandom(seed, 'runback:doctor');
  // One tick from each part of the run.
  const saveAt = Array.from({ length: LOADS_PER_SEED }, (_, part) =>
    Math.floor(((part + random.next()) * ticks) / LOADS_PER_SEED),
  );
  const { saves } = await lab.play({ ...replayed, saveAt });
  for (const [key, state] of Object.entries(saves)) {
    const from = { tick: Number(key), state };
    // State in a module is missing from a fresh process too, and has been reported as what it is.
    const after = known('module_state') ? [{ ...replayed, stopAt: from.tick }] : undefined;
    const found = await suspect(patient, 'save_incomplete', 'replayed', {
      ...replayed,
      from,
      after,
    });
    if (found) return found;
  }
  return patient.heavy
    ? suspect(patient, 'save_incomplete', 'replayed', { ...replayed, reload: true })
    : undefined;
};

/** In order: each may take for granted that those before it passed, or were allowed for. */
export const FAULT_CHECKS: Record<string, Check> = {
  unseeded,
  module_state: moduleState,
  bot_changes_world: botChangesWorld,
  observer_changes_world: observerChangesWorld,
  save_incomplete: saveIncomplete,
};
