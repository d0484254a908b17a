// Each check plays a seed in two ways that a sound game cannot tell apart.
import { OBSERVERS, type Observer } from '../../runtimes/node/doctor/exam.js';
import type { Pace } from './budget.js';
import { partingSpan } from './locate.js';
import type { Lab, Result, Trial } from './trial-runner.js';

/** One seed under examination. */
export interface Patient {
  lab: Lab;
  /** The bot's play on fresh modules, with hashes along the way. */
  played: Trial;
  /** Its inputs again, with no bot. Checks after the bot's start from this, so that one cause shows once. */
  replayed: Trial;
  /** The results of those two. */
  results: { played: Result; replayed: Result };
  /** The seed below this one, in the scenario that was played last. */
  previous: Trial;
  /** The game's hooks, less those that have failed. */
  hooks: string[];
  pace: Pace;
  /** No seed has been examined before. */
  isFirst: boolean;
  heavy: boolean;
  /** Every run of this game gets fresh modules. */
  isolated: boolean;
  /** Where this seed or an earlier one calls something unseeded, such as `crypto`. */
  chanceSites: Set<string>;
  /** Notes that --heavy loaded on every tick only up to this one. */
  heavyStopped(tick: number): void;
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

/** As `suspect`, for two others at once. */
async function suspectBoth(
  patient: Patient,
  kind: string,
  others: [Trial, Trial],
): Promise<(Suspicion | undefined)[]> {
  const played = await patient.lab.playBoth(...others);
  return played.map((result, index) => {
    const results: Suspicion['results'] = [patient.results.replayed, result];
    const trials: Suspicion['trials'] = [patient.replayed, others[index] as Trial];
    return partingSpan(...results) && { kind, trials, results };
  });
}

/** One toss of a coin falls the same way in all of these once in 65,000 times. */
const TOSSES = 16;

export const unseeded: Check = async (patient) => {
  const { lab, played, chanceSites } = patient;
  const [{ spied }, again] = await lab.playBoth({ ...played, spy: true }, played);
  const results: Suspicion['results'] = [patient.results.played, again];
  if (partingSpan(...results)) return { kind: 'unseeded', trials: [played, played], results };
  const before = chanceSites.size;
  for (const { site } of spied?.unseeded ?? []) chanceSites.add(site);
  // Each site is tossed for once, so that a harmless call does not slow every seed.
  if (chanceSites.size === before || patient.known('unseeded')) return undefined;
  let found: Suspicion | undefined;
  for (let toss = 1; toss < TOSSES && !found && !lab.late; toss++)
    found = await suspect(patient, 'unseeded', 'played', played);
  return found;
};

export const moduleState: Check = (patient) =>
  suspect(patient, 'module_state', 'played', { ...patient.played, after: [patient.previous] });

export const botChangesWorld: Check = async ({ played, replayed, results: own }) => {
  const results: Suspicion['results'] = [own.played, own.replayed];
  return (
    partingSpan(...results) && { kind: 'bot_changes_world', trials: [played, replayed], results }
  );
};

const OBSERVED = 'observer_changes_world';

/** The same play, with no call of `save` or `metrics` before its end. */
export const unwatched = (trial: Trial): Trial => ({
  ...trial,
  hashEvery: undefined,
  sampleMetrics: false,
});

export const observerChangesWorld: Check = async (patient) => {
  const { replayed, hooks, pace } = patient;
  const watched = (observe: Observer[]): Trial => ({
    ...replayed,
    observe,
    observeEvery: pace.observeEvery,
  });
  const observers = OBSERVERS.filter((hook) => hooks.includes(hook));
  const others: [Trial, Trial] = [unwatched(replayed), watched(observers)];
  const [alone, together] = await suspectBoth(patient, OBSERVED, others);
  if (alone) return blameSaveOrMetrics(patient.lab, alone);
  if (!together) return undefined;
  // One more each time, since `terrain` is asked about the zones that those before it name.
  for (const [index, hook] of observers.entries()) {
    const trial = watched(observers.slice(0, index + 1));
    const found = await suspect(patient, OBSERVED, 'replayed', trial, hook);
    if (found) return found;
  }
  return { ...together, hook: observers.at(-1) };
};

/** For a play that parts from its unwatched twin. The twin, which is the one to expect, goes first. */
async function blameSaveOrMetrics(lab: Lab, found: Suspicion): Promise<Suspicion> {
  const [trials, results] = [flip(found.trials), flip(found.results)];
  if (!trials[1].sampleMetrics) return { kind: OBSERVED, hook: 'save', trials, results };
  const saved = { ...trials[1], sampleMetrics: false };
  const result = await lab.play(saved);
  return partingSpan(results[0], result)
    ? { kind: OBSERVED, hook: 'save', trials: [trials[0], saved], results: [results[0], result] }
    : { kind: OBSERVED, hook: 'metrics', trials, results };
}

const flip = <T>([a, b]: [T, T]): [T, T] => [b, a];
