// Follows one long run to its end. The usual checks play a seed some 15 times, one after another.
// These play it once, and then about four times over, on both workers at once.

import { type PerturbableCall, variantCount } from '../../runtimes/node/doctor/perturbations.js';
import { addMismatch } from './add-fault.js';
import { inapplicableChecks } from './applicability.js';
import { type Baseline, compareWith } from './baseline.js';
import { intervalFor } from './budget.js';
import type { CheckName } from './coverage.js';
import { checkReadHooks, unwatched } from './fault-checks.js';
import { findHarmfulLoad } from './load-check.js';
import { findMismatch, type Mismatch } from './mismatch.js';
import { bothSides, GRACE_MS, type Trial, unlessOutOfTime, wasStopped } from './trial-runner.js';
import { CHECK_OF_CALL, findWarnings } from './warning-checks.js';

/** The first trial leaves time to replay it and to load along it, if it ends. */
const FIRST_PLAY_SHARE = 0.44;
/** The trials may go this far past the budget, for a run that ended and for one that did not. */
const OVERTIME_MS = { ended: GRACE_MS * 0.75, unended: GRACE_MS * 0.25 };
/** With no budget, a run that is still going after this long is taken to be endless. */
const LONGEST_PLAY_MS = 30_000;
const MOST_TICKS = 2_000_000;
/** The trials after the first take about this many times as long as it did. */
const LATER_PLAYS = 2.4;
/** Hashing, the read hooks and loading may each add this share to a trial's time. */
const OVERHEAD_SHARE = 0.1;
/** From this many to twice as many loads begin on fresh modules. */
const FEWEST_LOADS = 4;

/** One trial serves several checks at once, since there is time for few. */
interface CombinedTrial {
  checks: CheckName[];
  trial: Trial;
  /** It agreed with the first trial up to this tick. */
  reached: number;
}

/** Gives the baseline of the whole run. `short` has passed every check as far as it was played. */
export async function checkLongRun(short: Baseline): Promise<Baseline | undefined> {
  const { runner, context, costs, played } = short;
  const { setup } = played;
  const { leftMs } = runner;
  const overtimeMs = Math.min(OVERTIME_MS.ended, leftMs / 3);
  const ms = leftMs === Infinity ? LONGEST_PLAY_MS : (leftMs + overtimeMs) * FIRST_PLAY_SHARE;
  if (ms < 2 * costs.longestPlayMs) return undefined;
  const every = intervalOf(short, costs.hashMs);
  const trial: Trial = { ...played, stateHashes: every, stopAt: MOST_TICKS };
  const canLoad = context.coverage.applies('save_incomplete');
  const [first, second] = await runner.playBoth(
    { ...trial, timeLimit: { ms, every }, saves: canLoad ? { count: FEWEST_LOADS, every } : [] },
    // The second trial gets a little longer, so that it ends if the first does.
    { ...trial, timeLimit: { ms: ms * 1.15, every } },
  );
  if (context.failed(first) || context.failed(second)) return undefined;
  const { ticks, durationMs } = first.record;
  const ended = !wasStopped(first);
  context.coverage.noteRun(setup, ticks, ended);
  const endMs = runner.deadlineMs + OVERTIME_MS[ended ? 'ended' : 'unended'];
  const affordable = Math.max(0, endMs - performance.now()) / (LATER_PLAYS * durationMs);
  const last = ended || affordable >= 1 ? ticks : every * Math.floor((ticks * affordable) / every);
  const whole: Baseline = {
    ...short,
    played: { ...trial, stopAt: ended ? MOST_TICKS : ticks },
    replayed: { ...trial, log: first.inputLog, stopAt: last },
    // The first combined trial shows that a replay gives the same.
    results: { played: first, replayed: first },
    costs: { ...costs, hooksEvery: intervalOf(short, costs.hooksMs) },
    isFirst: false,
  };
  const unseeded = findMismatch('unseeded', [whole.played, whole.played], [first, second]);
  if (unseeded) {
    await addMismatch(whole, unseeded);
    return undefined;
  }
  const repeated = Math.min(ticks, second.record.ticks);
  context.coverage.noteCheck('unseeded', setup, repeated);
  if (context.game.isolate) context.coverage.noteCheck('module_state', setup, repeated);
  await playCombined(whole, endMs);
  return whole;
}

const intervalOf = ({ costs }: Baseline, eachMs: number) =>
  intervalFor(1, eachMs, costs.tickMs * OVERHEAD_SHARE);

function combined(checks: CheckName[], trial: Trial): CombinedTrial {
  return { checks, trial, reached: trial.from?.tick ?? 0 };
}

/** The trials that find most come first, since time may run out. */
function planTrials(whole: Baseline): CombinedTrial[] {
  const { replayed, played, previous, hooks, costs, context } = whole;
  const { stopAt } = replayed;
  const callHooks = { hooks, every: costs.hooksEvery };
  const inspect = { hooks, share: OVERHEAD_SHARE, lastTick: stopAt };
  // One trial perturbs every kind of call, for each variant.
  const all = [...CHECK_OF_CALL.keys()];
  const perturbed = Array.from({ length: Math.max(...all.map(variantCount)) }, (_, variant) => {
    const calls = all.filter((call) => variant < variantCount(call));
    const perturbation = { calls, variant, from: 0 };
    return combined(checksOf(calls), { ...replayed, intercept: { perturbation } });
  });
  const afterAnother = combined(['module_state'], { ...played, stopAt, after: [previous] });
  return [
    combined(['bot_changes_world', 'observer_changes_world'], unwatched(replayed)),
    ...loadTrials(whole, intervalOf(whole, (costs.hashMs + costs.loadMs) / 2), ['save_incomplete']),
    combined(['observer_changes_world', 'hook_failed'], { ...replayed, callHooks, inspect }),
    ...(context.game.isolate ? perturbed : perturbed.toSpliced(1, 0, afterAnother)),
  ];
}

const checksOf = (calls: PerturbableCall[]) => calls.flatMap((it) => CHECK_OF_CALL.get(it) ?? []);

/** Each load is played as far as the next one's save, and reloads on its way. */
function loadTrials({ replayed, results }: Baseline, every: number, checks: CheckName[]) {
  const { stopAt: end = 0, setup } = replayed;
  const saves = Object.entries(results.played.saves ?? {})
    .map(([tick, state]) => ({ tick: Number(tick), state }))
    .filter(({ tick }) => tick < end);
  return saves.map((from, index) => {
    const stopAt = saves[index + 1]?.tick ?? end;
    const reload = { every, first: from.tick + 1 + (setup.seed % every), last: stopAt };
    return combined(checks, { ...replayed, from, reload, stopAt });
  });
}

async function playCombined(whole: Baseline, endMs: number): Promise<void> {
  const { runner, context, results, replayed } = whole;
  const inapplicable = inapplicableChecks(context.game);
  const planned = planTrials(whole).filter((it) =>
    it.checks.some((check) => !inapplicable.has(check)),
  );
  const checks = new Set(planned.flatMap((it) => it.checks));
  // These come last, since they may take any time.
  const heavy = context.heavy ? loadTrials(whole, 1, []) : [];
  const order = [...planned, ...heavy];
  const waiting = [...order];
  const mismatches = new Map<CombinedTrial, Mismatch>();
  /** The whole run makes these calls. They are known once a perturbed trial has reached its end. */
  let made: Partial<Record<PerturbableCall, number>> | undefined;
  const mayGoOn = () => waiting.length > 0 && !runner.overLimit && performance.now() < endMs;

  /** Drops the calls that have had a warning or are never made, and says whether any is left. */
  function dropSettledCalls(it: CombinedTrial): boolean {
    const { perturbation } = it.trial.intercept ?? {};
    if (!perturbation) return true;
    const isOpen = (call: PerturbableCall) => !context.hasWarnedOf(call) && (!made || made[call]);
    perturbation.calls = perturbation.calls.filter(isOpen);
    it.checks = checksOf(perturbation.calls);
    return it.checks.length > 0;
  }

  async function playUntilMismatch(side: 0 | 1): Promise<void> {
    while (mayGoOn() && mismatches.size === 0) {
      const it = waiting.shift() as CombinedTrial;
      if (!dropSettledCalls(it)) continue;
      const ms = endMs - performance.now();
      const timeLimit = ms < Infinity ? { ms, every: replayed.stateHashes } : undefined;
      const result = await runner.play({ ...it.trial, timeLimit }, side);
      context.hookNotes.add(results.played, result);
      const [kind = 'save_incomplete'] = it.checks;
      const found = findMismatch(kind, [replayed, it.trial], [results.played, result]);
      if (found) mismatches.set(it, found);
      else it.reached = result.record.ticks;
      if (!result.intercept || found || it.reached !== replayed.stopAt) continue;
      context.hookNotes.addUnseen(result.intercept.unseen);
      made ??= result.intercept.counts;
      planned.forEach(dropSettledCalls);
    }
  }

  try {
    while (mayGoOn() && !context.hasFault) {
      mismatches.clear();
      await bothSides(playUntilMismatch);
      for (const it of order) {
        const found = mismatches.get(it);
        if (!found || context.hasFault || !(await explain(whole, found))) continue;
        dropSettledCalls(it);
        waiting.unshift(it);
      }
    }
  } finally {
    const isShort = ({ trial, reached }: CombinedTrial) => reached < (trial.stopAt ?? 0);
    for (const { reached } of heavy.filter(isShort)) context.noteHeavyStop(reached);
    for (const check of checks) {
      const short = planned.filter((it) => it.checks.includes(check) && isShort(it));
      const tick = Math.min(replayed.stopAt ?? 0, ...short.map((it) => it.reached));
      context.coverage.noteCheck(check, replayed.setup, tick);
    }
  }
}

/**
 * Names the cause with the usual checks, on the run as far as the mismatch. Gives true if that
 * settled one of the trial's perturbed calls, so that the others are worth another trial.
 */
async function explain(whole: Baseline, found: Mismatch): Promise<boolean> {
  const { context } = whole;
  const { kind, trials, results, range } = found;
  // The call of `tick` that follows may be the one that fails.
  const through = range[1] + (results[1].record.fault ? 1 : 0);
  const { stateHashes: every = 1, stopAt: last = Infinity, setup } = whole.replayed;
  const stopAt = Math.min(every * Math.ceil(through / every), last);
  const baseline = { ...whole, replayed: { ...whole.replayed, stopAt } };
  const calls = trials[1].intercept?.perturbation?.calls;
  if (calls) {
    const unnamed = `Which of ${calls.join(', ')} changes seed ${setup.seed} by tick ${range[1]}.`;
    context.unchecked.add(unnamed);
    await findWarnings(baseline);
    return calls.some((call) => context.hasWarnedOf(call)) && context.unchecked.delete(unnamed);
  }
  const isBot = kind === 'bot_changes_world';
  const usual = isBot || trials[1].after ? { ...whole.played, stopAt } : baseline.replayed;
  const other = isBot ? baseline.replayed : { ...trials[1], stopAt };
  const rough: Mismatch = { ...found, trials: [usual, other] };
  await addMismatch(baseline, (await unlessOutOfTime(refine(baseline, rough))) ?? rough);
  return false;
}

/** A combined trial changes several things at once. This finds the one that matters. */
async function refine(baseline: Baseline, rough: Mismatch): Promise<Mismatch | undefined> {
  if (rough.kind === 'save_incomplete') return findHarmfulLoad(baseline, rough);
  if (rough.kind === 'module_state' || rough.results[1].record.fault?.hook === 'save') return rough;
  const byBot =
    rough.kind === 'bot_changes_world' &&
    (await compareWith(baseline, rough.kind, 'played', baseline.replayed));
  return byBot ? { ...byBot, trials: rough.trials } : checkReadHooks(baseline);
}
