// Checks whether a scenario's seeds give more than one run.
import { isDeepStrictEqual } from 'node:util';
import type { Baseline } from './baseline.js';
import type { Diagnosis } from './diagnosis.js';
import { diverge } from './mismatch.js';
import { type Trial, type TrialResult, wasStopped } from './trial-runner.js';

/** A game that only tosses one coin gives the same run on this many more seeds once in 65,000 times. */
const OTHER_SEEDS = 16;
/** Where time runs out, fewer seeds than this are too few for a fault. */
const FEWEST_ALIKE = 9;

export class IgnoredSeedCheck {
  /** Each scenario maps to its first run and the count of seeds that gave the same, or to null once one has not. */
  private readonly runs = new Map<
    string,
    { trial: Trial; result: TrialResult; alike: number } | null
  >();

  async add({ runner, played, results }: Baseline): Promise<void> {
    const { scenario, seed } = played.setup;
    const known = this.runs.get(scenario);
    // A run that was cut short gives way to a longer one, since the seed may matter only later.
    const isLonger = known && wasStopped(known.result) && !wasStopped(results.played);
    const isNew = known === undefined || isLonger;
    if (isNew) this.runs.set(scenario, { trial: played, result: results.played, alike: 1 });
    const first = this.runs.get(scenario);
    if (!first) return;
    // These lie far from the seeds in a row that come next, so that none counts twice.
    const others = Array.from(
      { length: OTHER_SEEDS },
      (_, at) => ((seed + 1_000_003 * (at + 1)) % 2 ** 31) + 1,
    );
    for (const other of isNew ? others : [seed]) {
      if (runner.overLimit || (runner.isOverBudget && first.alike > 2)) return;
      if (wasStopped(first.result) && first.alike > 2) return;
      const setup = { ...played.setup, seed: other };
      const result = await runner.play({ ...first.trial, setup });
      if (
        diverge(first.result, result) ||
        !isDeepStrictEqual(first.result.inputLog, result.inputLog)
      ) {
        this.runs.set(scenario, null);
        return;
      }
      first.alike++;
    }
  }

  conclude(): { fault?: Diagnosis; unchecked: string[] } {
    const alike = [...this.runs.values()].flatMap((first) => first ?? []);
    const ignoring = alike.find((it) => !wasStopped(it.result) && it.alike >= FEWEST_ALIKE);
    if (ignoring) {
      const { scenario, seed } = ignoring.trial.setup;
      const fix = ignoring.result.record.oneWay
        ? 'Pass `seed` in the command, or read it from RUNBACK_SETUP, and report what it changes.'
        : 'Use `seed` in create(), or `random` in the bot.';
      const advice = `All ${ignoring.alike} seeds tried gave one run. ${fix}`;
      return { fault: { kind: 'seed_ignored', scenario, seed, advice }, unchecked: [] };
    }
    const unchecked = alike
      .filter((it) => it.alike > 1)
      .map(
        ({ alike, result: { record } }) =>
          `Whether the seed matters in ${record.scenario}: ${alike} seeds gave one run as far as tick ${record.ticks}.`,
      );
    return { unchecked };
  }
}
