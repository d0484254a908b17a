// Checks that a loaded world plays on as the original does.
import { createRandom } from '../../game/random.js';
import type { ReloadSettings } from '../../runtimes/node/doctor/reload.js';
import type { Json } from '../../state/json.js';
import { type Baseline, compareWith } from './baseline.js';
import { intervalFor } from './budget.js';
import { diverge, findMismatch, type Mismatch } from './mismatch.js';
import type { Trial } from './trial-runner.js';

const KIND = 'save_incomplete';
/** Each of these loads is on fresh modules, and is played to the run's end. */
const LOADS_PER_SEED = 4;
/** However quick the trial, loading along the way may take this long. */
const FREE_MS = 100;
/** The trial that loads on every tick may last as long as this many others. */
const HEAVY_PLAYS = 8;

export async function checkLoads(baseline: Baseline): Promise<Mismatch | undefined> {
  const { runner, replayed, results, costs } = baseline;
  const { seed, ticks } = results.replayed.record;
  const random = createRandom(seed, 'runback:doctor');
  const { stateHashes: every = 1 } = replayed;
  // One tick comes from each part of the run. It is a hashed one, so the load itself is compared.
  const atTicks = Array.from(
    { length: LOADS_PER_SEED },
    (_, part) => every * Math.floor(((part + random.next()) * ticks) / LOADS_PER_SEED / every),
  );
  const saves = Object.entries((await runner.play({ ...replayed, saves: atTicks })).saves ?? {});
  if (saves.length === 0) return undefined;
  // What `create` left on a built-in is missing only from a new process.
  const trials = saves.map(([tick, state], index) => ({
    ...loading(baseline, Number(tick), state),
    newProcess: baseline.isFirst && index === saves.length - 1,
  }));
  let loadMs = Infinity;
  for (let index = 0; index < trials.length; index += 2) {
    const pair = trials.slice(index, index + 2) as Trial[] as [Trial, Trial?];
    const loaded = pair[1]
      ? await runner.playBoth(pair[0], pair[1])
      : [await runner.play(pair[0], 1)];
    for (const [side, result] of loaded.entries()) {
      loadMs = Math.min(loadMs, result.setupMs ?? 0);
      const found = findMismatch(KIND, [replayed, pair[side] as Trial], [results.replayed, result]);
      if (found) return (await asModuleState(baseline, pair[side]?.from?.tick)) ?? found;
    }
  }
  costs.loadMs = loadMs;
  const found = await reloadAlong(baseline);
  return found && ((await findHarmfulLoad(baseline, found)) ?? found);
}

function loading({ replayed, context }: Baseline, tick: number, state: Json): Trial {
  // State in a module is missing from fresh modules too, and has been reported as what it is.
  const after = context.known('module_state') ? [{ ...replayed, stopAt: tick }] : undefined;
  return { ...replayed, from: { tick, state }, after };
}

/** What a load lacks may be a module's variable, which whole runs happened to leave as they found it. */
async function asModuleState(baseline: Baseline, stopAt?: number) {
  const { played, context } = baseline;
  if (context.game.isolate || context.known('module_state')) return undefined;
  const after = [{ ...played, stopAt }];
  return compareWith(baseline, 'module_state', 'played', { ...played, after });
}

/** One trial that reloads again and again meets a cache that is live on few ticks. */
async function reloadAlong(baseline: Baseline): Promise<Mismatch | undefined> {
  const { runner, replayed, results, costs, context } = baseline;
  const { seed, ticks } = results.replayed.record;
  if (!context.heavy) {
    const every = intervalFor(ticks, costs.hashMs + costs.loadMs, Math.max(costs.playMs, FREE_MS));
    const reload = { every, first: seed % every, last: ticks };
    return compareWith(baseline, KIND, 'replayed', { ...replayed, reload });
  }
  const reloaded = { ...replayed, stateHashes: 1, reload: { every: 1, first: 0, last: ticks } };
  const timeLimit = { ms: costs.longestPlayMs * HEAVY_PLAYS };
  const result = await runner.play({ ...reloaded, timeLimit }, 1);
  const stopAt = result.record.fault ? ticks : result.record.ticks;
  if (stopAt < ticks) context.noteHeavyStop(stopAt);
  const usual = { ...replayed, stateHashes: 1, stopAt };
  return findMismatch(KIND, [usual, { ...reloaded, stopAt }], [await runner.play(usual), result]);
}

/** Bisects for the first of many loads that does harm. Gives undefined if it does none alone. */
export async function findHarmfulLoad(baseline: Baseline, { trials, range }: Mismatch) {
  const { runner, replayed, results } = baseline;
  const reload = trials[1].reload as ReloadSettings;
  const short = { ...replayed, from: trials[1].from, stopAt: range[1] };
  const original = await runner.play(short);
  const byFirst = short.from && findMismatch(KIND, [replayed, short], [results.replayed, original]);
  if (byFirst) return byFirst;
  let [low, high] = [0, Math.max(0, Math.floor((range[1] - reload.first) / reload.every))];
  while (low < high) {
    if (runner.isOverBudget || runner.overLimit) return undefined;
    const middle = (low + high) >> 1;
    const last = reload.first + middle * reload.every;
    const result = await runner.play({ ...short, reload: { ...reload, last } }, 1);
    if (diverge(original, result)) high = middle;
    else low = middle + 1;
  }
  const atTick = reload.first + low * reload.every;
  const { capture } = await runner.play({ ...short, capture: { atTick } });
  if (capture === undefined) return undefined;
  return compareWith(baseline, KIND, 'replayed', loading(baseline, atTick, capture));
}
