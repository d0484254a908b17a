// A seed's baseline is the pair of trials that the checks compare their own trials with.
import type { ReadHook } from '../../runtimes/node/doctor/read-hooks.js';
import { measureCosts, type TrialCosts } from './budget.js';
import type { CheckContext } from './check-context.js';
import { findMismatch, type Mismatch } from './mismatch.js';
import {
  type Trial,
  type TrialResult,
  type TrialRunner,
  type TrialSetup,
  wasStopped,
} from './trial-runner.js';

export interface Baseline {
  context: CheckContext;
  runner: TrialRunner;
  /** The bot plays on fresh modules, and the state is hashed along the way. */
  played: Trial;
  /** Its inputs are replayed with no bot. Later checks start from this, so that one cause shows once. */
  replayed: Trial;
  results: { played: TrialResult; replayed: TrialResult };
  /** This trial is of the seed below, in the scenario that was played last. */
  previous: Trial;
  hooks: ReadHook[];
  costs: TrialCosts;
  /** No seed has had a baseline before. */
  isFirst: boolean;
}

/** Plays `other`, and compares it with one of the baseline's trials. */
export async function compareWith(
  baseline: Baseline,
  kind: string,
  usual: 'played' | 'replayed',
  other: Trial,
): Promise<Mismatch | undefined> {
  const result = await baseline.runner.play(other, 1);
  return findMismatch(kind, [baseline[usual], other], [baseline.results[usual], result]);
}

/** Gives undefined if the game faults on this seed. `last` is the latest baseline's `played`. */
export async function playBaseline(
  context: CheckContext,
  setup: TrialSetup,
  longestPlayMs: number,
  last: Trial | undefined,
): Promise<Baseline | undefined> {
  const { runner, coverage } = context;
  const plain = { setup, timeLimit: { ms: longestPlayMs } };
  const below = { ...(last?.setup ?? setup), seed: setup.seed - 1 || 2 };
  // The two workers begin on different seeds, so that what a first run leaves on a built-in shows.
  const [first, other] = last
    ? [await runner.play(plain)]
    : await runner.playBoth(plain, { ...plain, setup: below });
  if (context.failed(first) || runner.overLimit) return undefined;
  const previous = { setup: below, stopAt: last?.stopAt ?? other?.record.ticks };
  const { ticks } = first.record;
  coverage.noteRun(setup, ticks, !wasStopped(first));
  const inspected = context.can('reading') ? await inspectHooks(context, setup, ticks) : first;
  if (!inspected) return undefined;
  coverage.noteCheck('hook_failed', setup, ticks);
  context.hookNotes.add(first, inspected);
  const costs = measureCosts(first, inspected, longestPlayMs, context.heavy);
  const hooks = context.readHooks;
  const played: Trial = {
    setup,
    stateHashes: costs.hashEvery,
    sampleMetrics: hooks.includes('metrics') && !context.known('observer_changes_world', 'metrics'),
    // An unseeded game may go on for longer this time.
    stopAt: wasStopped(first) ? ticks : ticks * 2 + 1000,
  };
  const result = await runner.play(played);
  if (context.failed(result)) return undefined;
  const replayed: Trial = { ...played, log: result.inputLog, stopAt: result.record.ticks };
  const results = {
    played: result,
    replayed: context.can('inputs') ? await runner.play(replayed) : result,
  };
  return { context, runner, played, replayed, results, previous, hooks, costs, isFirst: !last };
}

/** Plays again without each read hook that fails, so that all of them are reported. */
async function inspectHooks(
  context: CheckContext,
  setup: TrialSetup,
  stopAt: number,
): Promise<TrialResult | undefined> {
  const hooks = context.readHooks;
  const inspect = { hooks, lastTick: stopAt };
  const result = await context.runner.play({ setup, stopAt, inspect }, 1);
  const { fault } = result.record;
  // The game itself may fail here because a read hook changed it, which a check will say.
  if (!fault || ['tick', 'bot', 'status', 'invariants'].includes(fault.hook)) return result;
  context.failed(result);
  return context.readHooks.length < hooks.length ? inspectHooks(context, setup, stopAt) : undefined;
}
