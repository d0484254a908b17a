import { isDeepStrictEqual } from 'node:util';
import { usageError, type Warning } from '../../errors.js';
import type { ComparedSide, ComparisonRecord } from '../../formats/comparison-record.js';
import { isForeign, isImportedPlan } from '../../formats/imported.js';
import type { Measure } from '../../formats/measure.js';
import type { PlanRecord } from '../../formats/plan-record.js';
import { type RunRecord, SCHEMA } from '../../formats/run-record.js';
import { seedOrder, seedTest } from '../../game/sample.js';
import { type Job, type JobOptions, runJob } from '../../schedule/job.js';
import { newComparisonId } from '../../store/ids.js';
import { type Results, readResults } from '../../store/results.js';
import { chooseMeasure } from '../summary/choose-measure.js';
import { SameRuns } from '../summary/same-runs.js';
import { type JudgeOptions, type Judging, judgingOf } from './compare.js';
import { ComparisonTally } from './comparison-tally.js';
import { RegressionTally } from './regression-tally.js';

export interface ComparePlansOptions extends JobOptions, JudgeOptions {
  a: string;
  b: string;
}

/** Compares two finished plans: in pairs if they share seeds, and else as two groups. */
export function comparePlans(options: ComparePlansOptions): Promise<ComparisonRecord> {
  return runJob(options, async (job) => {
    const plans = readResults(job.store, (results): [PlanRecord, PlanRecord] => [
      results.findPlan(options.a),
      results.findPlan(options.b),
    ]);
    const judging = judgingOf(options, await measureOfPlans(job, plans, options.by));
    const comparison = readResults(job.store, (results) => comparisonOf(results, plans, judging));
    for (const warning of comparison.warnings) job.warn(warning);
    job.store.create();
    job.store.append('comparisons', comparison);
    return comparison;
  });
}

async function measureOfPlans(
  job: Job,
  plans: [PlanRecord, PlanRecord],
  by: string | undefined,
): Promise<Measure> {
  const someRun = (holds: (run: RunRecord) => unknown) =>
    readResults(job.store, (results) => {
      for (const { id } of plans) for (const run of results.runsOf(id)) if (holds(run)) return true;
      return false;
    });
  const score = (plans[1].score ?? plans[0].score)?.measure;
  // A killed plan's line has no metrics yet, and a sweep's cell may have a score that is no metric.
  const summed = plans.every(({ state }) => state !== 'running');
  const measure =
    by === undefined && score
      ? score
      : await chooseMeasure(by, {
          score: score?.kind === 'metric' ? score : undefined,
          isEndless: () => someRun(({ lasted }) => lasted),
          metrics: async () =>
            summed ? [...new Set(plans.flatMap(({ metrics }) => Object.keys(metrics)))] : undefined,
        });
  if (measure.kind !== 'finding') return measure;
  const [ofA, ofB] = plans.map(({ scan }) => scan?.settings);
  if (ofA && isDeepStrictEqual(ofA, ofB)) return measure;
  throw usageError(
    `To compare by ${measure.name}, both plans must have been played with --motion, and with the same thresholds.`,
  );
}

function comparisonOf(
  results: Results,
  [a, b]: [PlanRecord, PlanRecord],
  judging: Judging,
): ComparisonRecord {
  if (a.id === b.id) throw usageError(`Both plans are ${a.id}. Name two different ones.`);
  const live = [a, b].find(({ id }) => results.isLive(id));
  if (live) throw usageError(`${live.id} is still running. Compare it once it has finished.`);
  const slotsOf = (plan: PlanRecord) => countableBySlot(results, plan, [a, b]);
  const [slotsA, slotsB] = [a, b].map(
    (plan) => new Map(Array.from(slotsOf(plan), ([slot, { seed }]) => [slot, seed])),
  ) as [Map<string, number>, Map<string, number>];
  const empty = [a, b].find((plan) => (plan === a ? slotsA : slotsB).size === 0);
  if (empty) throw usageError(`${empty.id} has no finished run to compare.`);
  const shared = new Map([...slotsA].filter(([slot]) => slotsB.has(slot)));
  // Different samples share a few seeds by chance, and pairing those would leave out all the rest.
  if (a.sample !== b.sample && 2 * shared.size < Math.min(slotsA.size, slotsB.size)) shared.clear();
  const method = shared.size > 0 ? 'paired' : 'unpaired';
  const tally = new ComparisonTally([sideOf(a), sideOf(b)], { ...judging, method }, [
    seedUseOf(results, a),
    seedUseOf(results, b),
  ]);
  if (method === 'paired') {
    const paired = function* (plan: PlanRecord) {
      for (const [slot, run] of slotsOf(plan)) if (shared.has(slot)) yield run;
    };
    const partners = paired(b);
    for (const run of paired(a)) tally.addPair(run, partners.next().value as RunRecord);
  } else {
    for (const run of countable(results, a)) tally.addUnpaired(0, run);
    for (const run of countable(results, b)) tally.addUnpaired(1, run);
  }
  // A fault or a symptom counts although its run has no partner, or lies past an interruption.
  const faults = new RegressionTally();
  for (const run of results.runsOf(a.id)) faults.add(0, run);
  for (const run of results.runsOf(b.id)) faults.add(1, run);
  const evidence = tally.summarize(true, faults);
  return {
    schema: SCHEMA,
    id: newComparisonId(),
    state: 'completed',
    game: b.game,
    scenario: b.scenario,
    method,
    ...judging,
    tests: 1,
    ...evidence,
    node: process.version,
    ...(b.sample !== undefined && a.sample === b.sample
      ? { seed: b.seed, sample: b.sample }
      : { seed: shared.values().next().value ?? b.seed }),
    total: evidence.pairs,
    concurrent: 0,
    keep: 'none',
    ticksPerSecond: b.ticksPerSecond,
    played: 0,
    reused: evidence.a.finished + evidence.b.finished,
    warnings: [
      ...warningsOf(a, b, [slotsA.size, slotsB.size], shared.size),
      ...tally.seedWarnings(),
    ],
    pid: process.pid,
    startedAt: new Date().toISOString(),
    durationMs: 0,
  };
}

/**
 * Gives the runs in seed order. An interrupted plan is cut to its complete prefix, since past that
 * it holds the runs that were quick to end. Another harness's seeds have no order to cut by.
 */
function* countable(results: Results, plan: PlanRecord): Generator<RunRecord> {
  const counts =
    plan.state === 'completed' || isForeign(plan)
      ? () => true
      : seedTest({ ...plan, total: prefixOf(results, plan) });
  for (const run of results.runsOf(plan.id)) {
    if (run.verdict !== 'aborted' && counts(run.seed)) yield run;
  }
}

/** Counts a plan's finished seeds, up to the first that has not finished. */
function prefixOf(results: Results, plan: PlanRecord): number {
  const finished = new Set<number>();
  for (const { seed, verdict } of results.runsOf(plan.id)) {
    if (verdict !== 'aborted') finished.add(seed);
  }
  const { seedAt } = seedOrder(plan);
  let length = 0;
  while (finished.has(seedAt(length))) length++;
  return length;
}

/**
 * Runs in the same slot make a pair. An imported plan may repeat a seed, whose nth runs then pair,
 * or mix scenarios, which never pair with each other. A run with no seed has a slot of its own.
 */
export function* countableBySlot(results: Results, plan: PlanRecord, both: PlanRecord[]) {
  const pooled = both.some((it) => isImportedPlan(it) && it.imported.scenarios.length > 1);
  let [last, nth] = ['', 0];
  for (const run of countable(results, plan)) {
    const setup = JSON.stringify([run.seed || plan.id, pooled && run.scenario]);
    [last, nth] = [setup, setup === last ? nth + 1 : 0];
    yield [setup + nth, run] as const;
  }
}

/** A plan that was killed or imported has no warning of its own, so its records are tested. */
function seedUseOf(results: Results, plan: PlanRecord): { allSame: boolean } {
  if (plan.state !== 'running' && !isImportedPlan(plan)) {
    return { allSame: plan.warnings.some(({ code }) => code === 'seed_ignored') };
  }
  const same = new SameRuns();
  for (const run of countable(results, plan)) same.add(run);
  return same;
}

function sideOf(plan: PlanRecord): ComparedSide {
  const { id, game, build, options, limits, milestones, isolate, origin, scan } = plan;
  const setup = { game, build, options, limits, milestones, isolate, origin, scan };
  return { label: `plan ${id}`, ...setup, planId: id, ...(isForeign(plan) && { imported: true }) };
}

function warningsOf(
  a: PlanRecord,
  b: PlanRecord,
  sizes: [number, number],
  shared: number,
): Warning[] {
  const leftOut = sizes[0] + sizes[1] - 2 * shared;
  const found = {
    other_scenario:
      (a.game !== b.game || a.scenario !== b.scenario) &&
      `A played ${a.game} ${a.scenario}, and B played ${b.game} ${b.scenario}.`,
    plan_unfinished:
      [a, b].some(({ state }) => state !== 'completed') &&
      ([a, b].some((plan) => plan.state !== 'completed' && isForeign(plan))
        ? 'A plan was cut short, and the runs that it lacks may be the slow ones.'
        : 'A plan was interrupted, so only its runs up to the first missing seed count.'),
    seeds_left_out:
      shared > 0 &&
      leftOut > 0 &&
      (isForeign(a) || isForeign(b)
        ? `Runs with no partner on the same seed and scenario are left out: ${leftOut}.`
        : `${leftOut} runs are on seeds that only one plan has, and are left out.`),
    uneven_sizes:
      shared === 0 &&
      Math.max(...sizes) >= 2 * Math.min(...sizes) &&
      `The plans have ${sizes[0]} and ${sizes[1]} runs. With sizes so unlike, the p of a rare metric is too small.`,
  };
  return Object.entries(found).flatMap(([code, message]) => (message ? { code, message } : []));
}
