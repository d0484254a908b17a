// Takes one seed after another through every check, and keeps the first case of each cause.

import { addMismatch } from './add-fault.js';
import { inapplicableChecks } from './applicability.js';
import { type Baseline, playBaseline } from './baseline.js';
import type { BrowserCheck } from './browser-check.js';
import { divideBudget } from './budget.js';
import type { CheckContext } from './check-context.js';
import type { CheckName } from './coverage.js';
import { FAULT_CHECKS } from './fault-checks.js';
import { IgnoredSeedCheck } from './ignored-seed.js';
import { checkLongRun } from './long-run.js';
import { findSimilarSeeds } from './similar-seeds.js';
import { type Trial, type TrialSetup, unlessOutOfTime, wasStopped } from './trial-runner.js';
import { findWarnings } from './warning-checks.js';

/** After this many seeds in a row on which the game faults, more would say nothing new. */
const MOST_FAILURES = 8;

export class SeedChecker {
  /** Each scenario maps to its first seed, as far as that was followed. */
  readonly firsts = new Map<string, Baseline>();
  readonly shares: ReturnType<typeof divideBudget>;
  readonly ignoredSeed = new IgnoredSeedCheck();
  /** In these scenarios there was no time to be sure of `similar_seeds`. */
  readonly undecided: string[] = [];
  private readonly context: CheckContext;
  private readonly browser: BrowserCheck | undefined;
  private lastPlayed: Trial | undefined;
  private failuresInARow = 0;

  constructor(context: CheckContext, budgetMs: number, browser: BrowserCheck | undefined) {
    this.context = context;
    this.shares = divideBudget(budgetMs);
    this.browser = browser;
  }

  get gaveUp(): boolean {
    const { runner, known } = this.context;
    if (known('broken_client')) return true;
    return runner.overLimit !== undefined || this.failuresInARow >= MOST_FAILURES;
  }

  async check(setup: TrialSetup): Promise<void> {
    const { context } = this;
    const finished = await unlessOutOfTime(this.runChecks(setup).then(() => true));
    if (!finished) context.coverage.ranOutOfTime = true;
    context.failed(context.runner.overLimit);
    if (this.gaveUp) context.unchecked.add('Further seeds, until the fault above is mended.');
  }

  private async runChecks(setup: TrialSetup): Promise<void> {
    const { context, shares, lastPlayed } = this;
    const { runner } = context;
    const playMs = lastPlayed ? shares.laterPlayMs : shares.firstPlayMs;
    const baseline = await playBaseline(context, setup, playMs, lastPlayed);
    this.failuresInARow = baseline ? 0 : this.failuresInARow + 1;
    if (!baseline) {
      if (!runner.overLimit) context.unchecked.add('The seeds on which the game faults.');
      return;
    }
    this.lastPlayed = baseline.played;
    if (await checkRun(baseline)) await this.checkSeeding(baseline);
    await this.browser?.check(baseline);
    if (!baseline.isFirst || !wasStopped(baseline.results.played)) return;
    // A fault is to be mended first, since the rest of the run would only show it again.
    const whole = !context.hasFault && !runner.overLimit && (await checkLongRun(baseline));
    if (!whole || context.hasFault || runner.isOverBudget) return;
    this.firsts.set(setup.scenario, whole);
    await this.ignoredSeed.add(whole);
    await this.browser?.check(whole);
  }

  private async checkSeeding(baseline: Baseline): Promise<void> {
    const { context, firsts, shares } = this;
    const { runner, coverage } = context;
    const { setup } = baseline.played;
    await this.ignoredSeed.add(baseline);
    coverage.noteCheck('seed_ignored', setup, 0);
    if (firsts.has(setup.scenario)) return;
    firsts.set(setup.scenario, baseline);
    if (runner.overLimit || context.known('similar_seeds')) return;
    const startMs = performance.now();
    const isDue = firsts.size === 1 || (shares.similarSeedsMs > 0 && !runner.isOverBudget);
    const found = isDue && (await findSimilarSeeds(runner, setup, shares.similarSeedsMs));
    shares.similarSeedsMs -= performance.now() - startMs;
    if (isDue) coverage.noteCheck('similar_seeds', setup, 0);
    if (!isDue || found === 'undecided') this.undecided.push(setup.scenario);
    else if (found) context.warnings.push(found);
  }
}

/** Gives false if the baseline is of no use to the checks that are left. */
async function checkRun(baseline: Baseline): Promise<boolean> {
  const { runner, context } = baseline;
  const { setup, stopAt = 0 } = baseline.replayed;
  const ran = (check: CheckName) => context.coverage.noteCheck(check, setup, stopAt);
  for (const [kind, check] of FAULT_CHECKS) {
    if (runner.overLimit || (runner.isOverBudget && !baseline.isFirst)) return false;
    if (!isDue(kind, baseline)) continue;
    const mismatch = await check(baseline);
    if (!mismatch) {
      ran(kind);
      // With fresh modules, `module_state` can only lie on a built-in, where `unseeded` finds it.
      if (kind === 'unseeded' && context.game.isolate) ran('module_state');
      continue;
    }
    if (context.known(kind) || runner.overLimit) return false;
    const sharedBuiltIns = !runner.alwaysNewProcess;
    const found = await addMismatch(baseline, mismatch);
    if (found.kind === 'unseeded' || (sharedBuiltIns && runner.alwaysNewProcess)) return false;
  }
  await findWarnings(baseline, ran);
  return !runner.overLimit;
}

function isDue(kind: CheckName, { context, replayed }: Baseline): boolean {
  // Every seed is checked for `unseeded`, since that would pass for any other fault.
  if (kind === 'unseeded') return true;
  if (context.known(kind) || inapplicableChecks(context.game).has(kind)) return false;
  if (kind === 'module_state') return !context.game.isolate;
  const isChangedBy = (hook: string) => context.known('observer_changes_world', hook);
  const isSkewed = isChangedBy('save') || (replayed.sampleMetrics && isChangedBy('metrics'));
  return kind !== 'save_incomplete' || (context.coverage.applies(kind) && !isSkewed);
}
