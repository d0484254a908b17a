// Whether a loaded world plays on as the original does.
import { createRandom } from '../../game/random.js';
import type { Json } from '../../state/json.js';
import { stride } from './budget.js';
import { type Check, type Patient, type Suspicion, suspect } from './fault-checks.js';
import { partingSpan, type Span } from './locate.js';
import type { Result, Trial } from './trial-runner.js';

const KIND = 'save_incomplete';
/** On fresh modules, each played to the run's end. */
const LOADS_PER_SEED = 4;
/** However quick the play, loading along the way may take this long. */
const FREE_MS = 100;
/** The play that loads on every tick may last as long as this many others. */
const HEAVY_PLAYS = 8;

export const saveIncomplete: Check = async (patient) => {
  const { lab, replayed, results, pace } = patient;
  const { seed, ticks } = results.replayed.record;
  const random = createRandom(seed, 'runback:doctor');
  const { hashEvery = 1 } = replayed;
  // One tick comes from each part of the run. It is a hashed one, so the load itself is compared.
  const saveAt = Array.from(
    { length: LOADS_PER_SEED },
    (_, part) =>
      hashEvery * Math.floor(((part + random.next()) * ticks) / LOADS_PER_SEED / hashEvery),
  );
  const saves = Object.entries((await lab.play({ ...replayed, saveAt })).saves);
  // What `create` left on a built-in is missing only from a new process.
  const trials = saves.map(([tick, state], index) =>
    loading(patient, Number(tick), state, patient.isFirst && index === saves.length - 1),
  );
  let loadMs = Infinity;
  for (let index = 0; index < trials.length; index += 2) {
    const [one, two] = trials.slice(index, index + 2) as [Trial, Trial?];
    const loaded = two ? await lab.playBoth(one, two) : [await lab.play(one, 1)];
    for (const [side, result] of loaded.entries()) {
      const trial = trials[index + side] as Trial;
      loadMs = Math.min(loadMs, result.setupMs);
      if (!partingSpan(results.replayed, result)) continue;
      const found: Suspicion = {
        kind: KIND,
        trials: [replayed, trial],
        results: [results.replayed, result],
      };
      return (await leakedState(patient, trial.from?.tick)) ?? found;
    }
  }
  if (saves.length === 0) return undefined;
  pace.loadMs = loadMs;
  const found = await reloadAlong(patient, loadMs);
  return found && ((await singleLoad(patient, found)) ?? found);
};

function loading(
  { replayed, known }: Patient,
  tick: number,
  state: Json,
  newProcess = false,
): Trial {
  // State in a module is missing from fresh modules too, and has been reported as what it is.
  const after = known('module_state') ? [{ ...replayed, stopAt: tick }] : undefined;
  return { ...replayed, from: { tick, state }, after, newProcess };
}

/** What a load lacks may be a module's variable, which whole runs happened to leave as they found it. */
async function leakedState(patient: Patient, tick?: number): Promise<Suspicion | undefined> {
  const { played, known } = patient;
  if (patient.isolated || known('module_state')) return undefined;
  return suspect(patient, 'module_state', 'played', {
    ...played,
    after: [{ ...played, stopAt: tick }],
  });
}

/** One play that goes on from a loaded copy again and again meets a cache that is live on few ticks. */
async function reloadAlong(patient: Patient, loadMs: number): Promise<Suspicion | undefined> {
  const { lab, replayed, results, pace, heavy } = patient;
  const { seed, ticks } = results.replayed.record;
  if (!heavy) {
    const every = stride(ticks, pace.hashMs + loadMs, Math.max(pace.playMs, FREE_MS));
    const reload = { every, first: seed % every, last: ticks };
    return suspect(patient, KIND, 'replayed', { ...replayed, reload });
  }
  const reloaded = { ...replayed, hashEvery: 1, reload: { every: 1, first: 0, last: ticks } };
  const result = await lab.play({ ...reloaded, stopAfterMs: pace.longestPlayMs * HEAVY_PLAYS }, 1);
  const stopAt = result.record.fault ? ticks : result.record.ticks;
  if (stopAt < ticks) patient.heavyStopped(stopAt);
  const original = { ...replayed, hashEvery: 1, stopAt };
  const pair: [Result, Result] = [await lab.play(original), result];
  return (
    partingSpan(...pair) && {
      kind: KIND,
      trials: [original, { ...reloaded, stopAt }],
      results: pair,
    }
  );
}

/** Of many loads, the first that does harm. Nothing if it does none alone. */
export async function singleLoad(
  patient: Patient,
  found: Suspicion,
): Promise<Suspicion | undefined> {
  const { lab, replayed } = patient;
  const reload = found.trials[1].reload as NonNullable<Trial['reload']>;
  const [, parted] = partingSpan(...found.results) as Span;
  const cut = { ...replayed, from: found.trials[1].from, stopAt: parted };
  const original = await lab.play(cut);
  const results: Suspicion['results'] = [patient.results.replayed, original];
  if (cut.from && partingSpan(...results)) return { kind: KIND, trials: [replayed, cut], results };
  let [low, high] = [0, Math.max(0, Math.floor((parted - reload.first) / reload.every))];
  while (low < high) {
    if (lab.late || lab.stuck) return undefined;
    const middle = (low + high) >> 1;
    const last = reload.first + middle * reload.every;
    if (partingSpan(original, await lab.play({ ...cut, reload: { ...reload, last } }, 1)))
      high = middle;
    else low = middle + 1;
  }
  const tick = reload.first + low * reload.every;
  const state = (await lab.play({ ...cut, saveAt: [tick] })).saves[tick];
  if (state === undefined) return undefined;
  return suspect(patient, KIND, 'replayed', loading(patient, tick, state));
}
