// Each check plays a seed in two ways that a sound game cannot tell apart.
import { isUnheld, nameUse } from '../../formats/real-time.js';
import { type Baseline, compareWith } from './baseline.js';
import type { CheckName } from './coverage.js';
import { checkLoads } from './load-check.js';
import { findMismatch, type Mismatch } from './mismatch.js';
import type { Trial } from './trial-runner.js';

/** One toss of a coin falls the same way in this many trials once in 65,000 times. */
const TOSSES = 16;

/** Each check may assume that those before it passed, or were allowed for. */
export const FAULT_CHECKS: [CheckName, (baseline: Baseline) => Promise<Mismatch | undefined>][] = [
  ['unseeded', checkUnseeded],
  ['module_state', checkModuleState],
  ['bot_changes_world', checkBot],
  ['observer_changes_world', checkReadHooks],
  ['save_incomplete', checkLoads],
];

async function checkUnseeded(baseline: Baseline) {
  const { runner, played, results, context } = baseline;
  const watched = context.can('interception') ? { ...played, intercept: {} } : played;
  const [{ intercept, record }, again] = await runner.playBoth(watched, played);
  let found = findMismatch('unseeded', [played, played], [results.played, again]);
  if (found) return found;
  const before = context.unseededSites.size;
  for (const { site } of intercept?.unseeded ?? []) context.unseededSites.add(site);
  for (const use of record.realTimeUses?.filter(isUnheld) ?? [])
    context.unseededSites.add(nameUse(use));
  // Only a new site causes more trials, so that a harmless call does not slow every seed.
  if (context.unseededSites.size === before || context.known('unseeded')) return undefined;
  for (let toss = 1; toss < TOSSES && !found && !runner.isOverBudget; toss++)
    found = await compareWith(baseline, 'unseeded', 'played', played);
  return found;
}

function checkModuleState(baseline: Baseline) {
  const { played, previous } = baseline;
  return compareWith(baseline, 'module_state', 'played', { ...played, after: [previous] });
}

async function checkBot({ played, replayed, results }: Baseline) {
  return findMismatch('bot_changes_world', [played, replayed], [results.played, results.replayed]);
}

/** Gives the same trial with no call of `save` or `metrics` before its end. */
export function unwatched(trial: Trial): Trial {
  return { ...trial, stateHashes: undefined, sampleMetrics: false };
}

export async function checkReadHooks(baseline: Baseline): Promise<Mismatch | undefined> {
  const kind = 'observer_changes_world';
  const { runner, replayed, results, hooks, costs } = baseline;
  const calling = (count: number): Trial => ({
    ...replayed,
    callHooks: { hooks: hooks.slice(0, count), every: costs.hooksEvery },
  });
  const [none, all] = [unwatched(replayed), calling(hooks.length)];
  const [withNone, withAll] = await runner.playBoth(none, all);
  const bySave = findMismatch(kind, [none, replayed], [withNone, results.replayed]);
  if (bySave) {
    if (!replayed.sampleMetrics) return { ...bySave, hook: 'save' };
    const onlySave = { ...replayed, sampleMetrics: false };
    const found = findMismatch(kind, [none, onlySave], [withNone, await runner.play(onlySave)]);
    return found ? { ...found, hook: 'save' } : { ...bySave, hook: 'metrics' };
  }
  const byAll = findMismatch(kind, [replayed, all], [results.replayed, withAll]);
  if (!byAll) return undefined;
  // Each trial adds one hook, since `terrain` is asked about the zones that those before it name.
  for (const [index, hook] of hooks.entries()) {
    const found = await compareWith(baseline, kind, 'replayed', calling(index + 1));
    if (found) return { ...found, hook };
  }
  return { ...byAll, hook: hooks.at(-1) };
}
