import { usageError, type Warning } from '../errors.js';
import { type RunRecord, SCHEMA } from '../play/record.js';
import type { Thresholds } from '../stats/pairs.js';
import type { ComparisonRecord, Contender } from '../store/comparison-record.js';
import { newComparisonId } from '../store/ids.js';
import type { PlanRecord } from '../store/plan-record.js';
import { type Results, readResults } from '../store/results.js';
import { checkThresholds } from './compare.js';
import { Ledger } from './evidence.js';
import { isLive } from './history.js';
import { type JobOptions, runJob } from './job.js';

export interface ComparePlansOptions extends JobOptions, Partial<Thresholds> {
  a: string;
  b: string;
}

/** Compares two finished plans: in pairs if they share seeds, and else as two groups. */
export function comparePlans(options: ComparePlansOptions): Promise<ComparisonRecord> {
  return runJob(options, async (job) => {
    const thresholds = checkThresholds(options);
    const comparison = readResults(job.store, (results) =>
      weigh(results, [results.findPlan(options.a), results.findPlan(options.b)], thresholds),
    );
    for (const warning of comparison.warnings) job.warn(warning);
    job.store.create();
    job.store.append('comparisons', comparison);
    return comparison;
  });
}

function weigh(
  results: Results,
  [a, b]: [PlanRecord, PlanRecord],
  thresholds: Thresholds,
): ComparisonRecord {
  if (a.id === b.id) throw usageError(`Both plans are ${a.id}. Name two different ones.`);
  const live = [a, b].find(isLive);
  if (live) throw usageError(`${live.id} is still running. Compare it once it has finished.`);
  const [seedsA, seedsB] = [a, b].map(
    (plan) => new Set(Array.from(countable(results, plan), ({ seed }) => seed)),
  ) as [Set<number>, Set<number>];
  const empty = [a, b].find((plan) => (plan === a ? seedsA : seedsB).size === 0);
  if (empty) throw usageError(`${empty.id} has no finished run to compare.`);
  const shared = new Set([...seedsA].filter((seed) => seedsB.has(seed)));
  const method = shared.size > 0 ? 'paired' : 'unpaired';
  const ledger = new Ledger([contenderOf(a), contenderOf(b)], method, thresholds);
  if (method === 'paired') {
    const partners = countable(results, b, shared);
    for (const run of countable(results, a, shared))
      ledger.addPair(run, partners.next().value as RunRecord);
  } else {
    for (const run of countable(results, a)) ledger.add(0, run);
    for (const run of countable(results, b)) ledger.add(1, run);
  }
  const evidence = ledger.summarize(true);
  return {
    schema: SCHEMA,
    id: newComparisonId(),
    state: 'completed',
    game: b.game,
    scenario: b.scenario,
    method,
    ...thresholds,
    tests: 1,
    ...evidence,
    node: process.version,
    seed: shared.values().next().value ?? b.seed,
    total: evidence.pairs,
    concurrent: 0,
    keep: 'none',
    ticksPerSecond: b.ticksPerSecond,
    played: 0,
    reused: evidence.a.finished + evidence.b.finished,
    warnings: doubts(a, b, [seedsA.size, seedsB.size], shared.size),
    pid: process.pid,
    startedAt: new Date().toISOString(),
    durationMs: 0,
  };
}

/**
 * In seed order. An interrupted plan is cut to its complete prefix, since past that it holds the
 * runs that were quick to end.
 */
export function* countable(
  results: Results,
  plan: PlanRecord,
  only?: Set<number>,
): Generator<RunRecord> {
  let next = plan.seed;
  for (const run of results.runsOf(plan.id)) {
    const finished = run.verdict !== 'aborted';
    if (plan.state !== 'completed' && (run.seed !== next++ || !finished)) return;
    if (finished && (only?.has(run.seed) ?? true)) yield run;
  }
}

function contenderOf({
  id,
  game,
  build,
  options,
  limits,
  milestones,
  isolate,
}: PlanRecord): Contender {
  return { label: `plan ${id}`, game, build, options, limits, milestones, isolate, planId: id };
}

function doubts(a: PlanRecord, b: PlanRecord, sizes: [number, number], shared: number): Warning[] {
  const leftOut = sizes[0] + sizes[1] - 2 * shared;
  const found = {
    other_scenario:
      (a.game !== b.game || a.scenario !== b.scenario) &&
      `A played ${a.game} ${a.scenario}, and B played ${b.game} ${b.scenario}.`,
    plan_unfinished:
      [a, b].some(({ state }) => state !== 'completed') &&
      'A plan was interrupted, so only its runs up to the first missing seed count.',
    seeds_left_out:
      shared > 0 &&
      leftOut > 0 &&
      `${leftOut} runs are on seeds that only one plan has, and are left out.`,
    uneven_sizes:
      shared === 0 &&
      Math.max(...sizes) >= 2 * Math.min(...sizes) &&
      `The plans have ${sizes[0]} and ${sizes[1]} runs. With sizes so unlike, the p of a rare metric is too small.`,
    seed_ignored:
      [a, b].some(({ warnings }) => warnings.some(({ code }) => code === 'seed_ignored')) &&
      'A plan gave the same run on every seed, so its runs are one result, and the test does not hold.',
  };
  return Object.entries(found).flatMap(([code, message]) => (message ? { code, message } : []));
}
